import type { Emergency } from '@secondkey/protocol';
import { fillSeats } from './seats.ts';

/** The skipped seats as these reviews fill them: a different person in each of a rule's, as with votes. */
export function seatReviewers(
  { seats, voters }: Emergency,
  reviews: Emergency['reviews'],
): Emergency['seats'] {
  const asks = [...new Set(seats.map(({ rule }) => rule))].map((rule) => ({
    rule,
    seats: seats.filter((seat) => seat.rule === rule).map(({ roles }) => roles),
  }));
  return fillSeats(
    asks,
    reviews.filter(({ id }) => !voters.includes(id)),
  );
}
