import { isDebtOf, isOverdue, isRightlyReviewed, satisfies, withStoredSkips } from '@secondkey/authority';
import { type Ask, Emergency, limits, type Statement, type Voter } from '@secondkey/protocol';
import { type Objection, recheckIn, unapproved, verdictIn } from './authority.ts';
import type { Roster } from './roster.ts';
import { type History, inOrder, type Step } from './steps.ts';

interface Declaration {
  seq: number;
  action: string;
  tenant: string | null;
  vote: Voter;
  asks: Ask[];
  earlier: Voter[];
  /** Whether the log lacks a revision before the vote. */
  incomplete: boolean;
}

const isUnnamed = ({ emergency, skips }: Voter) => emergency && !skips;
const keyOf = (action: string, by: string) => `${action} ${by}`;

/** Emergency votes, and the reviews that they owe. A person casts each, so there are few. */
export class Emergencies {
  readonly #votes: Declaration[] = [];
  /** The histories with an emergency vote that names no seats. */
  readonly #unnamed: Step[][] = [];
  readonly #latest = new Map<string, { seq: number; emergency: Emergency }>();

  get latest(): Emergency[] {
    return Array.from(this.#latest.values(), ({ emergency }) => emergency);
  }

  addHistory({ steps }: History): void {
    if (!steps.some(({ statement }) => statement.claims.vote?.emergency)) return;
    const ordered = inOrder(steps);
    const asks = verdictIn(ordered)?.asks ?? [];
    const earlier: Voter[] = [];
    let revisions = 0;
    for (const { seq, statement, follows } of ordered) {
      if (!follows) revisions++;
      const { subject: action, tenant, claims } = statement;
      const { vote } = claims;
      const incomplete = claims.revision > revisions;
      if (vote?.emergency)
        this.#votes.push({ seq, action, tenant, vote, asks, earlier: [...earlier], incomplete });
      if (vote) earlier.push(vote);
    }
    if (earlier.some(isUnnamed)) this.#unnamed.push(ordered);
  }

  /** The second release held a vote without `skips` to as many seats as it owed, so leaving them out gains nothing. */
  #overreachIn(ordered: Step[]): Step | undefined {
    const verdict = verdictIn(ordered);
    const action = ordered[0]?.statement.subject ?? '';
    const votes = ordered.flatMap(({ statement }) => statement.claims.vote ?? []);
    const last = new Map(votes.map((vote) => [vote.id, vote]));
    const debts = [...new Set(votes.filter(isUnnamed).map(({ id }) => this.#latest.get(keyOf(action, id))))];
    if (!verdict || debts.includes(undefined)) return undefined;
    const rules = debts.flatMap((debt) => debt?.emergency.seats.map(({ rule }) => rule) ?? []);
    return ordered.find((step) => {
      const { time, claims } = step.statement;
      const recheck = recheckIn(step);
      if (!claims.grant || !recheck) return false;
      const asCast = claims.grant.voters.map((voter) => ({ ...voter, skips: last.get(voter.id)?.skips }));
      const voters = withStoredSkips(verdict.asks, asCast, rules);
      return ![verdict, recheck].every((demand) => satisfies(action, demand, voters, Date.parse(time)));
    });
  }

  addRecord(seq: number, { claims }: Statement<Emergency>): void {
    const key = keyOf(claims.action, claims.by);
    if (claims.revision > (this.#latest.get(key)?.emergency.revision ?? 0))
      this.#latest.set(key, { seq, emergency: Emergency.parse(claims) });
  }

  /** Only a whole log shows that a review never came. */
  *objections(roster: Roster, isWhole: boolean): Generator<Objection> {
    const latest = isWhole ? this.latest : [];
    for (const { seq, action, tenant, vote } of this.#votes) {
      const [by, at] = [vote.id, Date.parse(vote.at)];
      if (!this.#latest.has(keyOf(action, by)))
        yield {
          seq,
          cause: `no review is owed for the emergency approval of ${by} (${action})`,
          incomplete: true,
        };
      const late = latest.find(
        (each) =>
          each.tenant === tenant &&
          each.by === by &&
          each.action !== action &&
          isOverdue(each, at, limits.clockSkewMsMax),
      );
      if (late)
        yield { seq, cause: `${by} still owed the review of ${late.action} (${action})`, incomplete: true };
    }
    const misowed = new Set<string>();
    for (const { seq, emergency } of this.#latest.values()) {
      const { action, tenant, by, seats, reviews } = emergency;
      // Someone whose vote has lapsed can declare again.
      const own = this.#votes.filter((each) => each.action === action && each.vote.id === by);
      const isOwed = own.some(({ vote, asks, earlier }) => isDebtOf(emergency, vote, asks, earlier));
      if (seats.length === 0 || (own.length > 0 && !isOwed)) {
        misowed.add(action);
        yield {
          seq,
          cause: `the review that ${by} owes is not what its vote skipped (${action})`,
          incomplete: own.some(({ incomplete }) => incomplete),
        };
      }
      const isSound = isRightlyReviewed(emergency);
      const held = reviews.map((review) => roster.bearsOut(tenant, review, review.at));
      if (!isSound || !held.every(Boolean)) {
        const cause = `its review is not by people in the skipped seats (${action})`;
        yield { seq, cause, incomplete: isSound && !held.includes(false) };
      }
    }
    for (const { seq, statement } of this.#unnamed.flatMap((each) => this.#overreachIn(each) ?? []))
      if (!misowed.has(statement.subject)) yield { seq, cause: `${unapproved} (${statement.subject})` };
  }
}
