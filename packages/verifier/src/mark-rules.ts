// Finds an `after` or `without` that should have tripped. Whatever is in doubt counts for the approval service.
import { afterKeys, hashesOf, leftKeys } from '@secondkey/authority';
import { limits, type MarksTest, type Tests } from '@secondkey/protocol';
import type { Objection } from './authority.ts';
import { isBefore, type Moment } from './moment.ts';
import type { Run } from './runs.ts';
import { SpillJsonList, SpillJsonMap } from './spill-json.ts';

const dayOf = ({ at }: Moment) => Math.floor(at / 86_400_000);

/** When something happened under each key. The first time of each day is enough to tell what had by a moment. */
class Times {
  readonly #times = new SpillJsonMap<Moment[]>();

  add(key: string, moment: Moment): void {
    const known = this.#times.take(key) ?? [];
    const sameDay = known.find((each) => dayOf(each) === dayOf(moment));
    const others = known.filter((each) => each !== sameDay);
    this.#times.put(key, [...others, sameDay && isBefore(sameDay, moment) ? sameDay : moment]);
  }

  of(key: string): Moment[] {
    return this.#times.get(key) ?? [];
  }
}

/** A rule that the approval service took not to have tripped. */
interface Passed {
  id: string;
  agent: string;
  ref: string;
  test: MarksTest;
  moment: Moment;
}

const agentOf = ({ tenant, agent }: Run) => `${tenant} ${agent}`;

export class MarkRules {
  /** By row and mark, the grants that left it. */
  readonly #left = new Times();
  /** By hash, when it began to count. By agent, when a call executed whose values can no longer be read. */
  readonly #confirmed = new Times();
  readonly #passed = new SpillJsonList<Passed>();

  /** Takes a call that was granted, with its verdict's tests if those can be read. */
  add(id: string, run: Run, tests: Tests | undefined): void {
    const { judged, tripped, claim, executed, marks } = run;
    if (executed && marks && (!tests || !run.markHashes)) this.#confirmed.add(agentOf(run), executed);
    if (!tests) return;
    this.#addMarks(run, tests);

    for (const { ref, test } of tests.history) {
      if (test.kind !== 'marks' || tripped.includes(ref)) continue;
      const passed = { id, agent: agentOf(run), ref, test };
      this.#passed.push({ ...passed, moment: judged });
      // The log has no body of a recheck, so its test is known only where it must be the verdict's.
      if (claim.hasSamePolicy && claim.passed.includes(ref) && (claim.hasSameFacts || !test.without))
        this.#passed.push({ ...passed, moment: claim.moment });
    }
  }

  #addMarks({ claim, executed, marks, markHashes = [] }: Run, { marking }: Tests): void {
    const leaves = marking?.leaves ?? [];
    const names = leaves.flatMap(({ name, awaitsResult }) => (awaitsResult && marks ? [] : name));
    for (const key of marking ? leftKeys(marking.scope) : [])
      for (const name of new Set([...names, ...(marks ?? [])]))
        this.#left.add(`${key} ${name}`, claim.moment);

    // What policy signed, where that is all. What came of a result is the approval service's word.
    const isSigned = claim.hasSamePolicy && !leaves.some(({ awaitsResult }) => awaitsResult);
    if (executed)
      for (const hash of isSigned ? hashesOf(leaves) : markHashes) this.#confirmed.add(hash, executed);
  }

  *objections(): Generator<Objection> {
    for (const passed of this.#passed) {
      const { id, ref, test, moment } = passed;
      if (!this.#hasEveryMark(passed) || (test.without && this.#mayHaveValues(passed))) continue;
      const cause = `it ran as if the rule ${ref} had not tripped (${id})`;
      // The call that gave a value may be logged later.
      yield { seq: moment.seq, cause, incomplete: test.without !== null };
    }
  }

  #hasEveryMark({ test: { scope, after }, moment }: Passed): boolean {
    const counts = (left: Moment) => isBefore(left, moment) && left.at + limits.marksKeptMs > moment.at;
    return after.every((name) =>
      afterKeys(scope).some((key) => this.#left.of(`${key} ${name}`).some(counts)),
    );
  }

  #mayHaveValues({ agent, test: { scope, without }, moment }: Passed): boolean {
    const wasConfirmed = (key: string) =>
      scope.run !== null && this.#confirmed.of(key).some((confirmed) => !isBefore(moment, confirmed));
    return wasConfirmed(agent) || (without ?? []).every(wasConfirmed);
  }
}
