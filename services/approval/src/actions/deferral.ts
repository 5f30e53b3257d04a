import type { SignedRecord } from '@secondkey/protocol';
import { faultLogger, readOnScrape } from '@secondkey/runtime';
import { KiB, MiB } from '../load/capacity.ts';
import type { Floods } from '../load/floods.ts';
import type { Turn } from '../load/pacing.ts';
import type { Holder } from '../load/shares.ts';
import type { Parts } from '../parts.ts';
import { accountKey } from '../core/state.rules.ts';
import { createDeferredStore } from './deferral.sql.ts';

const agentBytesMax = 1024 * MiB;
const allBytesMax = 8 * agentBytesMax;
/** What a small record counts for, which bounds their number too. */
const recordBytesMin = 4 * KiB;
const pageBytes = 2 * MiB;
/** How often a copy looks for what another has left. */
const lookEveryMs = 2000;

/**
 * A partition is read in order, so the only way past one agent's flood is to put it somewhere. Its records
 * wait in the database, and `take` gets each of them, at least once, when its agent has a turn.
 */
export function createDeferral(
  { context, capacity, pacing }: Parts,
  floods: Floods,
  take: (record: SignedRecord, inTurn: Turn) => Promise<void>,
) {
  const { stopping } = context;
  const store = createDeferredStore(context.db);
  const onFault = faultLogger(context.log, 'could not take deferred proposals; trying again');
  const onDeferral = faultLogger(
    context.log,
    "deferring an agent's proposals, which come faster than its turns",
  );
  /** The agents whose records are being taken, and whether more have come since the last page. */
  const draining = new Map<string, boolean>();
  /** As last counted, plus what this copy has added since. */
  let stored = { all: 0, byAgent: new Map<string, number>() };
  let count = 0;

  /** Says whether there was one. */
  async function takePage(agent: Holder): Promise<boolean> {
    const hold = await capacity.shares.deferred_page_bytes.take(agent, pageBytes, stopping);
    if (!hold) return false;
    try {
      const page = await store.lease(agent, pageBytes);
      const outcomes = await Promise.allSettled(
        page.map(async ({ position, record }) => {
          const inTurn = await pacing.turn(agent, record.body.length, stopping);
          return inTurn ? take(record, inTurn).then(() => [position]) : [];
        }),
      );
      // One that failed comes again when its lease is over.
      for (const outcome of outcomes) if (outcome.status === 'rejected') onFault(outcome.reason);
      const taken = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : []));
      if (taken.length > 0) await store.remove(taken);
      return page.length > 0;
    } finally {
      hold.release();
    }
  }

  async function drain(agent: Holder): Promise<void> {
    const key = accountKey(agent.tenant, agent.id);
    const isUnderWay = draining.has(key);
    draining.set(key, true);
    if (isUnderWay) return;
    while (draining.get(key)) {
      await floods.lull(agent);
      draining.set(key, false);
      if (await takePage(agent).catch(onFault)) draining.set(key, true);
    }
    draining.delete(key);
  }

  function tally({ tenant, id }: Holder, bytes: number): void {
    const key = accountKey(tenant, id);
    stored.all += bytes;
    stored.byAgent.set(key, (stored.byAgent.get(key) ?? 0) + bytes);
  }

  context.every('take deferred proposals', lookEveryMs, async () => {
    const totals = await store.totals();
    stored = { all: 0, byAgent: new Map() };
    count = totals.reduce((sum, total) => sum + total.count, 0);
    for (const total of totals) {
      tally(total, total.bytes);
      void drain(total);
    }
  });
  readOnScrape(context.metrics, {
    name: 'secondkey_deferred_proposals',
    help: "Proposals from Kafka that wait for their agent's turn",
    read: () => [{ value: count }],
  });

  /** Says whether there was room. Once it has, the record cannot be lost. */
  return async function defer({ tenant, id }: Holder, record: SignedRecord): Promise<boolean> {
    const agent = { tenant, id };
    if (stored.all >= allBytesMax || (stored.byAgent.get(accountKey(tenant, id)) ?? 0) >= agentBytesMax)
      return false;
    const bytes = Math.max(record.body.length, recordBytesMin);
    tally(agent, bytes);
    await floods.during(agent, record.body.length, store.add({ ...agent, bytes, record }));
    onDeferral(new Error(`${tenant}/${id}`));
    void drain(agent);
    return true;
  };
}
