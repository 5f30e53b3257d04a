import { isDeepStrictEqual } from 'node:util';
import { seatReviewers } from '@secondkey/authority';
import { type ActionClaims, Emergency, limits, type Statement } from '@secondkey/protocol';
import type { Objection } from './authority.ts';
import type { Roster } from './roster.ts';

const keyOf = (action: string, by: string) => `${action} ${by}`;

/** Emergency votes, and the reviews that they owe. A person casts each, so there are few. */
export class Emergencies {
  readonly #votes: { seq: number; action: string; tenant: string | null; by: string; at: number }[] = [];
  readonly #latest = new Map<string, { seq: number; emergency: Emergency }>();

  get latest(): Emergency[] {
    return Array.from(this.#latest.values(), ({ emergency }) => emergency);
  }

  addRevision(seq: number, { subject, tenant, claims: { vote } }: Statement<ActionClaims>): void {
    if (vote?.emergency)
      this.#votes.push({ seq, action: subject, tenant, by: vote.id, at: Date.parse(vote.at) });
  }

  addRecord(seq: number, { claims }: Statement<Emergency>): void {
    const key = keyOf(claims.action, claims.by);
    if (claims.revision > (this.#latest.get(key)?.emergency.revision ?? 0))
      this.#latest.set(key, { seq, emergency: Emergency.parse(claims) });
  }

  /** Only a whole log shows that a review never came. */
  *objections(roster: Roster, isWhole: boolean): Generator<Objection> {
    const latest = isWhole ? this.latest : [];
    for (const { seq, action, tenant, by, at } of this.#votes) {
      if (!this.#latest.has(keyOf(action, by)))
        yield {
          seq,
          cause: `no review is owed for the emergency approval of ${by} (${action})`,
          incomplete: true,
        };
      const late = latest.find(
        (each) => each.tenant === tenant && each.by === by && each.action !== action && wasOverdue(each, at),
      );
      if (late)
        yield { seq, cause: `${by} still owed the review of ${late.action} (${action})`, incomplete: true };
    }
    for (const { seq, emergency } of this.#latest.values()) {
      const { action, tenant, seats, reviews, status } = emergency;
      const isSound =
        isDeepStrictEqual(seats, seatReviewers(emergency, reviews)) &&
        (status === 'reviewed') === seats.every(({ filledBy }) => filledBy);
      const held = reviews.map((review) => roster.held(tenant, review, review.at));
      if (!isSound || !held.every(Boolean)) {
        const cause = `its review is not by people in the skipped seats (${action})`;
        yield { seq, cause, incomplete: isSound && !held.includes(false) };
      }
    }
  }
}

function wasOverdue({ dueAt, status, reviews }: Emergency, at: number): boolean {
  const reviewedAt = status === 'reviewed' ? Date.parse(reviews.at(-1)?.at ?? '') : Infinity;
  return Date.parse(dueAt) <= at && at + limits.clockSkewMsMax < reviewedAt;
}
