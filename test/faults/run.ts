import { setTimeout } from 'node:timers/promises';
import { drawErrand } from './errands.ts';
import { type Evidence, gather, type Strike } from './evidence.ts';
import { type Fault, faultKinds, inflict } from './faults.ts';
import { Load } from './load.ts';
import type { Rig } from './rig.ts';

const errandsPerSecond = 35;
/** Nearly a minute of load, so that no single fault brings it to a stop. */
const underWayMax = 2000;
/** An action is stuck if nothing has ended for this long. A repeated call can wait for a minute. */
const stuckAfterMs = 150_000;

export interface Plan {
  seed: number;
  actions: number;
  faults: Fault[];
}

/**
 * Faults fall due at even steps of the load, and overlap unless they have one target. The load goes on
 * until the last of them is over.
 */
export async function runFaults(rig: Rig, plan: Plan, report: (line: string) => void): Promise<Evidence> {
  const load = new Load(rig.env);
  await load.open();
  const began = Date.now();
  const strikes: Strike[] = [];
  const latest = new Map<string, Promise<unknown>>();
  let [due, over] = [0, 0];
  let failure: unknown;

  function queue(fault: Fault): void {
    const onStrike = () => {
      strikes.push({ ...fault, at: Date.now(), underWay: load.underWay });
      const what = faultKinds[fault.kind] + (fault.forMs ? ` for ${Math.round(fault.forMs / 1000)} s` : '');
      const state = `${load.traces.length} proposed, ${load.underWay} under way`;
      report(
        `${Math.round((Date.now() - began) / 1000)} s, fault ${strikes.length}: ${fault.target}, ${what} (${state})`,
      );
    };
    const earlier = latest.get(fault.target);
    const strike = async () => {
      await earlier;
      await inflict(rig, fault, onStrike);
      over++;
    };
    latest.set(
      fault.target,
      strike().catch((error) => (failure = error)),
    );
  }

  /** False if the load has come to a stop with more than `count` under way. */
  async function downTo(count: number): Promise<boolean> {
    let [seen, since] = [load.underWay, Date.now()];
    while (load.underWay > count && Date.now() - since < stuckAfterMs) {
      await setTimeout(50);
      if (load.underWay !== seen) [seen, since] = [load.underWay, Date.now()];
    }
    return load.underWay <= count;
  }

  try {
    const { seed, actions, faults } = plan;
    for (let index = 0, nextAt = began; index < actions || over < faults.length; index++) {
      if (failure) throw failure;
      if (!(await downTo(underWayMax))) break;
      // It makes up for a late timer, but not for a long wait.
      nextAt = Math.max(nextAt + 1000 / errandsPerSecond, Date.now() - 1000);
      if (nextAt > Date.now()) await setTimeout(nextAt - Date.now());
      load.start(drawErrand(seed, index));
      while (due < faults.length && index >= (actions * (due + 1)) / (faults.length + 1))
        queue(faults[due++]);
    }
    report(`Waiting for ${load.underWay} actions to end`);
    await downTo(0);
  } finally {
    await load.stop();
  }
  await rig.ready();
  report('Reading the ledger, the actions and the log');
  return { traces: load.traces, strikes, ...(await gather(rig)) };
}
