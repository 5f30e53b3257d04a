import { limits, type Remembrance, type Revocation, type Statement, type Voter } from '@secondkey/protocol';
import type { Objection } from './authority.ts';
import { fingerprint, SpillMap } from './spill-map.ts';
import type { Step } from './steps.ts';

/** A place in the approval service's one order of changes, with its time and its entry. */
type Moment = [position: number, at: number, seq: number];

const cast = 'cast';

/** What ties the uses of a remembered approval to its vote and its end, which are about other subjects and in any order. */
export class Remembrances {
  /** A fingerprint of each one's terms, and `cast` or the first entry that used it. */
  readonly #terms = new SpillMap();
  readonly #uses = new SpillMap();
  /** When each was last used, and when it was revoked. */
  readonly #moments = new SpillMap();

  addStep({ seq, statement: { subject, tenant, time, claims } }: Step): Objection | undefined {
    const { agent, vote, remembers = [], seal, grant, position = Infinity } = claims;
    const print = (
      action: string,
      { id, roles, standing, at, via }: Voter,
      { key, max, expiresAt }: Remembrance,
    ) => fingerprint(24, tenant, agent, action, { id, roles, standing, at, via }, key, max, expiresAt);

    for (const terms of remembers) {
      const objection = vote && this.#agree(terms.id, print(subject, vote, terms), seq, true);
      if (objection) return objection;
    }
    for (const voter of seal?.voters ?? []) {
      if (!voter.remembered) continue;
      const { id, action, use } = voter.remembered;
      const objection = this.#agree(id, print(action, voter, voter.remembered), seq, false);
      if (objection) return objection;
      const user = this.#uses.get(`${id} ${use}`);
      if (user && user !== subject)
        return { seq, cause: `it repeats use ${use} of ${id}, which is so used more often than it says` };
      this.#uses.set(`${id} ${use}`, subject);
    }
    for (const { remembered } of (seal ?? grant)?.voters ?? []) {
      const objection = remembered && this.#note(remembered.id, 'used', [position, Date.parse(time), seq]);
      if (objection) return objection;
    }
    return undefined;
  }

  addRevocation(seq: number, { subject, time, claims }: Statement<Revocation>): Objection | undefined {
    return this.#note(subject, 'revoked', [claims.position, Date.parse(time), seq]);
  }

  objections(): Objection[] {
    return [...this.#terms.values()].flatMap((value) => {
      const [, state] = value.split(' ');
      return state === cast
        ? []
        : { seq: Number(state), cause: 'it uses a remembered approval that nobody gave', incomplete: true };
    });
  }

  #agree(id: string, print: string, seq: number, isVote: boolean): Objection | undefined {
    const [known = print, state = String(seq)] = this.#terms.get(id)?.split(' ') ?? [];
    if (known !== print) {
      const user = isVote && state !== cast ? Number(state) : seq;
      return { seq: user, cause: `it uses ${id} for another agent, or on other terms than it was given` };
    }
    this.#terms.set(id, `${print} ${isVote ? cast : state}`);
    return undefined;
  }

  #read(id: string, what: string): Moment | undefined {
    return this.#moments.get(`${id} ${what}`)?.split(' ').map(Number) as Moment | undefined;
  }

  /** Keeps the last use and the first revocation. */
  #note(id: string, what: 'used' | 'revoked', moment: Moment): Objection | undefined {
    const known = this.#read(id, what) ?? moment;
    const keep = what === 'used' ? Math.max : Math.min;
    const seq =
      keep(known[0], moment[0]) === moment[0] || keep(known[1], moment[1]) !== known[1]
        ? moment[2]
        : known[2];
    this.#moments.set(`${id} ${what}`, [keep(known[0], moment[0]), keep(known[1], moment[1]), seq].join(' '));

    const [used, revoked] = [this.#read(id, 'used'), this.#read(id, 'revoked')];
    const isLate = used && revoked && (used[0] > revoked[0] || used[1] > revoked[1] + limits.clockSkewMsMax);
    return isLate ? { seq: used[2], cause: `it uses ${id} after that was revoked` } : undefined;
  }
}
