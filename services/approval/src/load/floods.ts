import { pause } from '@secondkey/async';
import { LRUCache } from 'lru-cache';
import { accountKey } from '../core/state.rules.ts';
import { MiB } from './capacity.ts';
import type { Holder } from './shares.ts';

const floodBytesMin = 2 * MiB;
/** Longer than the gap between two fetches. */
const overAfterMs = 250;
const waitMsMax = 2000;

/**
 * Knows whose records come from Kafka faster than they can be stored. Other agents' records lie behind those,
 * so to get past them comes before taking any, which costs several times as much.
 */
export function watchFloods(stopping: AbortSignal) {
  const storing = new Map<string, number>();
  const overAt = new LRUCache<string, number>({ max: 1024 });
  const keyOf = ({ tenant, id }: Holder) => accountKey(tenant, id);
  const isFlooding = (agent: Holder) =>
    (storing.get(keyOf(agent)) ?? 0) >= floodBytesMin || Date.now() < (overAt.get(keyOf(agent)) ?? 0);

  function count(key: string, change: number): void {
    const before = storing.get(key) ?? 0;
    const after = before + change;
    if (before >= floodBytesMin) overAt.set(key, Date.now() + overAfterMs);
    if (after > 0) storing.set(key, after);
    else storing.delete(key);
  }

  return {
    isFlooding,
    /** Counts these bytes until they are `stored`. */
    during(agent: Holder, bytes: number, stored: Promise<void>): Promise<void> {
      count(keyOf(agent), bytes);
      return stored.finally(() => count(keyOf(agent), -bytes));
    },
    /** Resolves when the agent's flood is over, or soon anyway, so that one without end still gets turns. */
    async lull(agent: Holder): Promise<void> {
      const end = Date.now() + waitMsMax;
      while (isFlooding(agent) && Date.now() < end && !stopping.aborted)
        await pause(overAfterMs / 5, stopping);
    },
  };
}

export type Floods = ReturnType<typeof watchFloods>;
