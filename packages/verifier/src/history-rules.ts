// Finds a rule about history that should have tripped. Whatever is in doubt counts for the approval service.
import { limits, type Tests } from '@secondkey/protocol';
import type { Objection } from './authority.ts';
import { MarkRules } from './mark-rules.ts';
import type { Run } from './runs.ts';
import { SpillJsonList, type SpillJsonMap } from './spill-json.ts';
import { SpillMap } from './spill-map.ts';

/** Past this many in their windows, further amounts are not counted. */
const drawsMax = 200_000;

interface Draw {
  run: Run['judged'];
  until: number;
  amount: bigint;
}

/** What the calls that ran have drawn on each limit. */
class Draws {
  readonly #limits = new Map<string, { total: bigint; draws: Draw[] }>();
  #count = 0;
  #sweptAt = 0;

  /** Whether those that surely counted at this moment come to more than `room`. */
  exceed(key: string, { at, position = 0 }: Run['judged'], room: bigint): boolean {
    const { total = 0n, draws = [] } = this.#limits.get(key) ?? {};
    if (total <= room) return false;
    const counted = draws.filter(
      ({ run, until }) => until > at && (run.position ?? Infinity) < position && run.at <= at,
    );
    return counted.reduce((sum, { amount }) => sum + amount, 0n) > room;
  }

  add(key: string, draw: Draw): void {
    const now = draw.run.at;
    this.#forget(key, now);
    if (this.#count >= drawsMax && now > this.#sweptAt + 60_000) {
      this.#sweptAt = now;
      for (const each of this.#limits.keys()) this.#forget(each, now);
    }
    if (this.#count >= drawsMax) return;
    const limit = this.#limits.get(key) ?? { total: 0n, draws: [] };
    limit.total += draw.amount;
    limit.draws.push(draw);
    this.#limits.set(key, limit);
    this.#count++;
  }

  #forget(key: string, now: number): void {
    const limit = this.#limits.get(key);
    while (limit?.draws[0] && limit.draws[0].until <= now) {
      limit.total -= limit.draws.shift()?.amount ?? 0n;
      this.#count--;
    }
    if (limit?.draws.length === 0) this.#limits.delete(key);
  }
}

export class HistoryRules {
  readonly #verdicts = new SpillJsonList<Tests & { id: string; hash: string }>();
  #hasRules = false;

  addVerdict(id: string, tests: Tests & { hash: string }): void {
    this.#hasRules ||= tests.history.length > 0;
    this.#verdicts.push({ ...tests, id });
  }

  /** The first call that ran as if a rule had not tripped. It empties `runs`. */
  objectionIn(runs: SpillJsonMap<Run>): Objection | undefined {
    if (!this.#hasRules) return undefined;
    const draws = new Draws();
    const markRules = new MarkRules();
    /** When a call with each `firstSeen` value was first granted. */
    const firstRuns = new SpillMap();
    const takenAsSeen = new SpillJsonList<Objection & { key: string; tenant: string; at: number }>();
    let first: Objection | undefined;
    const object = (objection: Objection) => objection.seq < (first?.seq ?? Infinity) && (first = objection);
    const noteRun = (key: string, { grants }: Run) =>
      firstRuns.set(
        key,
        `${Math.min(Number(firstRuns.get(key) ?? Infinity), ...grants.map(({ at }) => at))}`,
      );

    for (const { id, hash, ...tests } of this.#verdicts) {
      const { history, marks: firstSeen } = tests;
      const run = runs.take(id);
      if (!run) continue;
      if (run.testsHash !== hash) {
        runs.put(id, run);
        continue;
      }
      markRules.add(id, run, tests);
      const { judged, tenant } = run;
      for (const { ref, test } of history) {
        if (test.kind === 'marks') continue;
        const isTripped = run.tripped.includes(ref);
        const objection = { seq: judged.seq, cause: `it ran as if the rule ${ref} had not tripped (${id})` };
        if (test.kind === 'firstSeen') {
          if (!isTripped) takenAsSeen.push({ ...objection, key: test.key, tenant, at: judged.at });
          continue;
        }
        const amount = BigInt(test.amount);
        if (!isTripped && draws.exceed(test.key, judged, BigInt(test.max) - amount)) object(objection);
        if (run.isCounted) draws.add(test.key, { run: judged, until: judged.at + test.windowMs, amount });
      }
      // A call that took a value as seen does not vouch for that value.
      const taken = history.flatMap(({ ref, test }) =>
        run.tripped.includes(ref) || test.kind === 'marks' ? [] : test.key,
      );
      for (const key of firstSeen) if (!taken.includes(key)) noteRun(key, run);
    }
    // A call whose verdict cannot be read may have had any value.
    for (const [id, run] of runs) {
      if (!run.isUntested) noteRun(run.tenant, run);
      markRules.add(id, run, run.isUntested ? { history: [], marks: [] } : undefined);
    }
    for (const objection of markRules.objections()) object(objection);

    for (const { key, tenant, at, ...objection } of takenAsSeen) {
      const since = Math.min(...[key, tenant].map((each) => Number(firstRuns.get(each) ?? Infinity)));
      if (since > at + limits.clockSkewMsMax) object({ ...objection, incomplete: true });
    }
    return first;
  }
}
