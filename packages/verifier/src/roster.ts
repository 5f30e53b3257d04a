import { stillHeld } from '@secondkey/authority';
import { defaultTenant, type kinds, limits, mayEnrol, type Statement, type Voter } from '@secondkey/protocol';
import type { z } from 'zod';
import { isBefore, type Moment } from './moment.ts';

type Claims = z.infer<typeof kinds.principal.claims>;
type Standing = Claims & { seq: number; at: number };

/** Every revision of every principal, as the log tells them. */
export class Roster {
  readonly #revisions = new Map<string, Standing>();

  /** False for a revision that the log already has. */
  add(seq: number, { claims, time }: Statement<Claims>): boolean {
    if (this.at(claims.tenant, claims.id, claims.revision)) return false;
    this.#revisions.set(`${claims.tenant}/${claims.id}/${claims.revision}`, {
      ...claims,
      seq,
      at: Date.parse(time),
    });
    return true;
  }

  [Symbol.iterator](): Iterator<Standing> {
    return this.#revisions.values();
  }

  at(tenant: string | null, id: string, revision: number): Standing | undefined {
    return this.#revisions.get(`${tenant}/${id}/${revision}`);
  }

  /** The principal as it was at that moment, as far as the log has said. */
  before(tenant: string | null, id: string, moment: Moment): Standing | undefined {
    let last: Standing | undefined;
    for (
      let next = this.at(tenant, id, 1);
      next && isBefore(next, moment);
      next = this.at(tenant, id, next.revision + 1)
    )
      last = next;
    return last;
  }

  /**
   * Whether the voter was then an enabled person with those roles and that passkey, as they had been from the revision
   * `since`. Undefined if the log has not said.
   */
  bearsOut(tenant: string | null, voter: Voter, time: string, since = voter.standing): boolean | undefined {
    const at = Date.parse(time);
    for (let revision = Math.min(since, voter.standing); revision <= voter.standing; revision++) {
      const principal = this.at(tenant, voter.id, revision);
      if (!principal) return undefined;
      // Cover may have been renewed since an earlier revision, and the passkey may be missing from one.
      const isLast = revision === voter.standing;
      const held = stillHeld(voter, { account: { principal, at: isLast ? at : -Infinity } });
      if (held?.roles.length !== voter.roles.length || (isLast && held.passkey !== voter.passkey))
        return false;
    }
    // Two copies' clocks may differ, so only a change well before a vote tells against it.
    return (this.at(tenant, voter.id, voter.standing + 1)?.at ?? Infinity) >= at - limits.clockSkewMsMax;
  }

  /** Revisions that have none before them, and passkeys that nobody had the right to add. */
  objections(): { seq: number; cause: string; incomplete?: boolean }[] {
    return [...this.#revisions.values()].flatMap((after) => {
      const { tenant, id, revision, seq } = after;
      const before = this.at(tenant, id, revision - 1);
      if (!before && revision > 1)
        return [{ seq, cause: `revision ${revision - 1} of ${id} is missing`, incomplete: true }];
      return isRightlyEnrolled(before, after)
        ? []
        : [{ seq, cause: `a passkey of ${id} was added without authority` }];
    });
  }
}

function isRightlyEnrolled(before: Standing | undefined, after: Standing): boolean {
  const known = new Set(before?.passkeys.map((passkey) => JSON.stringify(passkey)));
  const [added, ...more] = after.passkeys.filter((passkey) => !known.has(JSON.stringify(passkey)));
  if (after.passkeyPermit?.by === after.id && after.tenant === defaultTenant) return false;
  if ((before?.hasEnrolled || added) && !after.hasEnrolled) return false;
  return (
    !added ||
    (more.length === 0 && before !== undefined && mayEnrol(before, added, after.endorsement, after.at))
  );
}
