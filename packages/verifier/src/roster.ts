import {
  defaultTenant,
  type kinds,
  mayEnrol,
  rolesAt,
  type Statement,
  type Voter,
} from '@secondkey/protocol';
import type { z } from 'zod';

/** Two copies' clocks may differ, so only a change well before a vote tells against it. */
const clockSkewMsMax = 5000;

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

  /**
   * Whether the voter was then an enabled person with those roles and that passkey, as they had been from the revision
   * `since`. Undefined if the log has not said.
   */
  held(tenant: string | null, voter: Voter, time: string, since = voter.standing): boolean | undefined {
    for (let revision = Math.min(since, voter.standing); revision <= voter.standing; revision++) {
      const principal = this.at(tenant, voter.id, revision);
      if (!principal) return undefined;
      const { kind, disabled, roles } = principal;
      if (kind !== 'person' || disabled || !voter.roles.every((role) => roles.includes(role))) return false;
    }
    const standing = this.at(tenant, voter.id, voter.standing);
    if (!standing) return undefined;
    const unended = rolesAt(standing, Date.parse(time));
    const changedAt = this.at(tenant, voter.id, voter.standing + 1)?.at ?? Infinity;
    return (
      changedAt >= Date.parse(time) - clockSkewMsMax &&
      voter.roles.every((role) => unended.includes(role)) &&
      (!voter.passkey || standing.passkeys.some(({ id }) => id === voter.passkey))
    );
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
