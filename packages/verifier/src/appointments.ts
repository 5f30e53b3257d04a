import { asksFor, gainsOf } from '@secondkey/authority';
import { type Change, type Statement } from '@secondkey/protocol';
import type { Objection } from './authority.ts';
import { isBefore, type Moment, momentOf } from './moment.ts';
import type { Roster } from './roster.ts';
import type { Step } from './steps.ts';

/** Checks that while SECONDKEY_TWO_ADMINS was on, a second admin approved all the power that anybody gave. */
export class Appointments {
  readonly #switches: (Moment & { isOn: boolean })[] = [];
  /** What the built-in tool did, by action. `change` is undefined once that is erased. */
  readonly #made = new Map<string, { revision: string; by: string; change: Change | undefined }>();

  get switches() {
    return this.#switches.map(({ seq, at, isOn }) => ({
      entry: seq,
      time: new Date(at).toISOString(),
      isOn,
    }));
  }

  addSetting(seq: number, statement: Statement<{ twoAdmins: boolean; position: number }>): void {
    this.#switches.push({ ...momentOf(seq, statement), isOn: statement.claims.twoAdmins });
    // A record can reach the log after one that was made later.
    this.#switches.sort((one, other) => Number(isBefore(other, one)) - Number(isBefore(one, other)));
  }

  addStep({ statement: { subject, claims }, change }: Step): void {
    if (!claims.changed) return;
    const { tenant, id, revision } = claims.changed;
    this.#made.set(subject, { revision: `${tenant}/${id}/${revision}`, by: claims.agent, change });
  }

  *objections(roster: Roster): Generator<Objection> {
    for (const after of roster) {
      const { seq, tenant, id, revision, by, approvedAs = '', at } = after;
      const before = roster.at(tenant, id, revision - 1);
      // The configuration and the identity provider are trusted to name people.
      if (by === null || (!before && revision > 1) || !this.#wasOn(after)) continue;
      const gains = gainsOf(before, after, at);
      const made = this.#made.get(approvedAs);
      const isApproved =
        made?.revision === `${tenant}/${id}/${revision}` &&
        made.by === by &&
        (!made.change ||
          (made.change.tenant === tenant && made.change.id === id && asksFor(made.change, gains)));
      if (Object.keys(gains).length > 0 && !isApproved)
        yield { seq, cause: `${id} was given power without a second admin`, incomplete: !made };
    }
  }

  #wasOn(moment: Moment): boolean {
    return this.#switches.some((on, index) => {
      const next = this.#switches[index + 1];
      return on.isOn && isBefore(on, moment) && (!next || isBefore(moment, next));
    });
  }
}
