import type { Principal, Statement, Voter } from '@secondkey/protocol';

/** Every revision of every principal, as the log tells them. */
export class Roster {
  readonly #revisions = new Map<string, Principal & { time: string }>();

  add({ claims, time }: Statement<Principal>): void {
    this.#revisions.set(`${claims.tenant}/${claims.id}/${claims.revision}`, { ...claims, time });
  }

  at(tenant: string | null, { id, standing }: Pick<Voter, 'id' | 'standing'>) {
    return this.#revisions.get(`${tenant}/${id}/${standing}`);
  }

  /** Whether the voter was an enabled person with those roles at that time. Undefined if the log has not said. */
  held(tenant: string | null, voter: Voter, time: string): boolean | undefined {
    const principal = this.at(tenant, voter);
    if (!principal) return undefined;
    const next = this.at(tenant, { ...voter, standing: voter.standing + 1 });
    // Two copies' clocks may differ, so only a change well before the vote tells against it.
    const outdated = next && Date.parse(next.time) < Date.parse(time) - clockSkewMsMax;
    const { kind, disabled, roles } = principal;
    return kind === 'person' && !disabled && !outdated && voter.roles.every((role) => roles.includes(role));
  }
}

const clockSkewMsMax = 5000;
