import { kinds } from '@secondkey/protocol';
import { arrivalOf } from '../../services/executor/src/arrival.ts';
import { createCarryOut } from '../../services/executor/src/carry-out.ts';
import { newRun, sealIn } from '../../services/executor/src/rules.ts';
import { leaseMs } from '../../services/executor/src/store.ts';
import { between, hex, pick, sleep } from './clock.ts';
import { ignoreOutage, Outage } from './network.ts';
import { editions } from './policy.ts';

const policyLagMs = 1000;
const sessionMs = 6000;
const never = new Promise(() => {});

/** Two copies of the real `createCarryOut` over one table in memory. Each can be frozen or killed at any step. */
export function startExecutors(stage, approval, judge, shop) {
  const { network, spawn, reached, contextOf, receive, reviewersFile } = stage;
  const rows = new Map();
  const claims = new Map();
  const edition = () =>
    judge.reigns.findLast(({ from }) => from <= Date.now() - policyLagMs)?.edition ?? editions[0];

  const add = (run, row) =>
    network.commit('executor', () => {
      const { id } = run.payload;
      if (rows.has(id)) return false;
      if (run.attempts.length > 0) reached.add('a run was stored with its attempt');
      claims.delete(id);
      rows.set(id, { doc: JSON.stringify(run), ...row });
      return true;
    });

  function startCopy(slot) {
    const copy = { working: new Set(), frozenUntil: 0, dead: false };

    async function awake() {
      while (Date.now() < copy.frozenUntil) await sleep(copy.frozenUntil - Date.now());
      if (copy.dead) await never;
    }

    /** Stands on both sides of every effect. */
    async function step() {
      await sleep(between(1, 20));
      await awake();
      if (network.strikes('executor frozen', 0.006)) copy.frozenUntil = Date.now() + between(3000, 25_000);
      if (network.strikes('executor killed', 0.004)) {
        copy.dead = true;
        copies[slot] = startCopy(slot);
      }
      await awake();
    }

    async function stepped(effect) {
      await step();
      const result = await effect();
      await step();
      return result;
    }

    const change = (run, row, receipt) =>
      stepped(() =>
        network.commit('executor', () => {
          const { id } = run.payload;
          if (rows.get(id).holder !== copy) {
            reached.add('a copy had lost its run');
            return false;
          }
          rows.set(id, { doc: JSON.stringify(run), ...row() });
          if (receipt) network.publish(receipt);
          return true;
        }),
      );

    const store = {
      add: (run) => stepped(() => add(run, { holder: copy, due: Date.now() + leaseMs })),
      save: (run) => change(run, () => ({ holder: copy, due: Date.now() + leaseMs })),
      release: (run, dueMs) => change(run, () => ({ due: Date.now() + dueMs })),
      finish: (run, receipt) => change(run, () => ({ due: Infinity, doc: null }), receipt),
      addLateReceipt: (receipt) => stepped(() => network.commit('executor', () => network.publish(receipt))),
    };
    const callers = {
      homeElsewhere: async () => undefined,
      async prepare(tool) {
        const { path } = editions.find(({ policy }) => policy.tool('refund').hash === tool.hash) ?? {};
        return (payload, startBy) => stepped(() => shop.send(payload, path, startBy));
      },
    };
    const context = contextOf('executor', async (_claim, query) => {
      const answer = await stepped(() => network.ask(() => approval.claim('executor', query)));
      if (answer.outcome === 'wait') reached.add(`wait: ${answer.limit ?? answer.code}`);
      return answer;
    });
    /** A copy that has lost its run may be shown the grant of its successor's repeat, which it rightly refuses. */
    function warn(about, message) {
      const id = /^the grant for (\w+) does not hold: facts_supplied$/.exec(about.err?.message)?.[1];
      if (!id || rows.get(id).holder === copy) context.log.warn(about, message);
    }
    const carryOut = createCarryOut(
      { ...context, log: { ...context.log, warn } },
      store,
      callers,
      () => edition().policy,
      undefined,
      reviewersFile.read,
    );

    function work(run, arrival) {
      const { id } = run.payload;
      if (copy.working.has(id)) return;
      copy.working.add(id);
      spawn(async () => {
        await carryOut(run, arrival).catch(ignoreOutage);
        copy.working.delete(id);
      });
    }

    copy.take = (id) => {
      const row = Object.assign(rows.get(id), { holder: copy, due: Date.now() + leaseMs });
      work(JSON.parse(row.doc));
    };

    /** As with a consumer group, the record goes to another copy if this one is silent for long. */
    copy.arrive = (run, grant) => {
      const arrival = arrivalOf(store, run, grant);
      work(run, arrival);
      return Promise.race([arrival.added, sleep(sessionMs).then(() => Promise.reject(new Outage()))]);
    };

    spawn(async () => {
      for (;;) {
        await sleep(between(250, leaseMs / 4));
        await awake();
        for (const [id, row] of rows) {
          if (!copy.working.has(id) && row.due <= Date.now()) copy.take(id);
          else if (copy.working.has(id) && row.holder === copy) row.due = Date.now() + leaseMs;
        }
      }
    });
    return copy;
  }

  const copies = [startCopy(0), startCopy(1)];

  receive(
    kinds.action,
    async ({ data: action, record, statement: { claims: revision } }) => {
      if (action.runBy !== 'executor' || rows.has(action.id)) return;
      const { payloadHash, grant } = revision;
      const nonce = (grant && claims.get(action.id)) ?? hex();
      const run = newRun(action, payloadHash, sealIn(revision), nonce, grant?.round);
      if (grant) await pick(copies).arrive(run, record.statement);
      else if (add(run, { due: Date.now() })) pick(copies).take(action.id);
    },
    sealIn,
  );

  return {
    /** It never declines for being behind or frozen, so that many grants come too late. */
    claimAhead: ({ id, tool }) =>
      network.commit('executor', () => {
        const toolHash = edition().policy.tool(tool)?.hash;
        if (!toolHash || claims.has(id) || rows.has(id)) return null;
        claims.set(id, hex());
        return { nonce: claims.get(id), toolHash };
      }),
    isIdle: () => [...rows.values()].every(({ doc }) => doc === null),
  };
}
