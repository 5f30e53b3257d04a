// An emergency vote stands for seats that are empty. It names them, and exactly those seats then owe it a review.
import { type Ask, canonicalJson, type Emergency, type Skip, type Voter } from '@secondkey/protocol';
import { emergencyRoles, fillSeats } from './seats.ts';

/** The seats that an emergency vote would skip, after these earlier votes. */
export function skipsOf(asks: readonly Ask[], earlier: readonly Voter[], voter: Voter): Skip[] {
  return fillSeats(asks, [...earlier, { ...voter, skips: undefined }])
    .filter(({ skipped, filledBy }) => skipped && filledBy === voter.id)
    .map(({ rule, roles }) => ({ rule, roles }));
}

/**
 * The second release kept only the rule of each skipped seat, and not in the vote. This holds such a vote to that many
 * seats of each rule. They were skipped by the first voter who could.
 */
export function withStoredSkips(
  asks: readonly Ask[],
  voters: readonly Voter[],
  rules?: readonly string[],
): Voter[] {
  const unnamed = rules ? voters.filter(({ emergency, skips }) => emergency && !skips) : [];
  const skipperOf = (rule: string) => {
    const wanted = emergencyRoles(asks.filter((ask) => ask.rule === rule));
    return unnamed.find(({ roles }) => wanted.some((role) => roles.includes(role)));
  };
  const skipsBy = (voter: Voter) =>
    rules?.flatMap((rule) => (skipperOf(rule) === voter ? { rule, roles: [] } : []));
  return voters.map((voter) => (unnamed.includes(voter) ? { ...voter, skips: skipsBy(voter) } : voter));
}

/** Whether a debt is for exactly the seats of `asks` that its vote skipped. `earlier` are the votes cast before it. */
export function isDebtOf(
  { seats, voters, owner }: Pick<Emergency, 'seats' | 'voters' | 'owner'>,
  vote: Voter,
  asks: readonly Ask[],
  earlier: readonly Voter[],
): boolean {
  const counted = voters.slice(0, -1).flatMap((id) => earlier.findLast((voter) => voter.id === id) ?? []);
  const skips = vote.skips ?? skipsOf(asks, counted, vote);
  const print = ({ rule, roles }: Skip) => JSON.stringify([rule, roles]);
  const asked = fillSeats(asks, []).map(print);
  return (
    skips.length > 0 &&
    asks.every((ask) => ask.owner === owner) &&
    skips.every((skip) => asked.includes(print(skip))) &&
    skips.map(print).join() === seats.map(print).join() &&
    voters.includes(vote.id)
  );
}

/** The skipped seats as these reviews fill them: a different person in each of a rule's, as with votes. */
function seatReviewers(
  { seats, voters, owner }: Emergency,
  reviews: Emergency['reviews'],
): Emergency['seats'] {
  const asks = [...new Set(seats.map(({ rule }) => rule))].map((rule) => ({
    rule,
    owner,
    seats: seats.filter((seat) => seat.rule === rule).map(({ roles }) => roles),
  }));
  return fillSeats(
    asks,
    reviews.filter(({ id }) => !voters.includes(id)),
  );
}

/** Undefined unless the review fills one more seat. */
export function withReview(
  emergency: Emergency,
  review: Emergency['reviews'][number],
): Emergency | undefined {
  const reviews = [...emergency.reviews, review];
  const seats = seatReviewers(emergency, reviews);
  const open = (each: Emergency['seats']) => each.filter(({ filledBy }) => !filledBy).length;
  if (open(seats) === open(emergency.seats)) return undefined;
  return { ...emergency, reviews, seats, status: open(seats) > 0 ? emergency.status : 'reviewed' };
}

/** Whether its reviews fill its seats as it says, and it is `reviewed` only once they fill all. */
export function isRightlyReviewed(emergency: Emergency): boolean {
  const { seats, reviews, status } = emergency;
  return (
    canonicalJson(seats) === canonicalJson(seatReviewers(emergency, reviews)) &&
    (status === 'reviewed') === seats.every(({ filledBy }) => filledBy)
  );
}

/** Whether its review was late at that time, which bars its voter from another emergency. */
export function isOverdue({ dueAt, status, reviews }: Emergency, at: number, slackMs = 0): boolean {
  const reviewedAt = status === 'reviewed' ? Date.parse(reviews.at(-1)?.at ?? '') : Infinity;
  return Date.parse(dueAt) <= at && at + slackMs < reviewedAt;
}
