import { watchPolicy } from '@secondkey/runtime/policy';
import { hashPayload, kinds, questions, randomHex } from '@secondkey/protocol';
import { faultLogger, type Service, watchReviewers } from '@secondkey/runtime';
import { Counter } from 'prom-client';
import { arrivalOf, behindMs, isLate } from './arrival.ts';
import { createCallers } from './callers.ts';
import { createCarryOut } from './carry-out.ts';
import { deferralReporter } from './deferrals.ts';
import { bearsOnRun, newRun, type Run, sealIn } from './rules.ts';
import { createStore, leaseMs, migrations } from './store.ts';
import { Workload } from './workload.ts';

const takeEveryMs = 250;

export const executor: Service = {
  name: 'executor',
  migrations,

  start(context) {
    const { log, stopping } = context;
    const policy = watchPolicy(context, 'run');
    const store = createStore(context);
    const callers = createCallers(context.env, { homes: store.homes, log });
    const carryOut = createCarryOut(
      context,
      store,
      callers,
      () => policy.current(),
      deferralReporter(context),
      watchReviewers(context),
    );
    const workload = new Workload();
    const onFault = faultLogger(log, 'dropped a run, which will be taken up again');
    const duplicates = new Counter({
      name: 'secondkey_duplicate_executions_total',
      help: 'Approvals that were delivered again, and not run again',
      registers: [context.metrics],
    });
    const begin = (run: Run, bytes: number) => workload.start(run, bytes, () => carryOut(run).catch(onFault));
    let behindUntil = 0;

    context.answer(questions.claimAhead, async ({ id, ...caller }) => {
      const tool = policy.current().tool(caller.tool);
      const isKeepingUp = context.isReceiving() && Date.now() >= behindUntil;
      if (!tool || !isKeepingUp || stopping.aborted || !workload.hasRoomFor(caller)) return null;
      const nonce = await store.claims.make(id);
      return nonce ? { nonce, toolHash: tool.hash } : null;
    });
    context.every('forget unused claims', 3_600_000, () => store.claims.forgetUnused());

    context.receive(
      'decisions',
      kinds.action,
      async ({ data: action, record, statement: { subject, claims, time } }) => {
        const isBehind = isLate(time, Date.now());
        if (isBehind) behindUntil = Date.now() + behindMs;
        const { payloadHash, grant } = claims;
        const seal = sealIn(claims);
        if (action.runBy !== 'executor') return;
        // A seal that comes after this is stored, refused at its claim, and emptied then.
        if (!seal) return store.drop(subject);
        if (action.id !== subject || hashPayload(action) !== payloadHash) {
          return log.error({ action: subject }, 'ignored an approval whose seal is for another payload');
        }
        // Without its stored claim, a run that was granted ahead has a nonce that no grant is for.
        const nonce = (grant && (await store.claims.nonceOf(subject))) ?? randomHex();
        const run = newRun(action, payloadHash, seal, nonce, grant?.round);
        const startsNow = workload.hasRoomFor(action) && !stopping.aborted;
        const arrival = grant && startsNow && !isBehind ? arrivalOf(store, run, record.statement) : undefined;
        const added = arrival?.added ?? store.add(run, startsNow);
        // The room is taken before the row is stored, or a whole batch would find the same room free.
        if (startsNow) {
          workload.start(run, record.body.length, () =>
            (arrival
              ? carryOut(run, arrival)
              : added.then((isNew) => (isNew ? carryOut(run) : undefined))
            ).catch(onFault),
          );
        }
        if (!(await added)) duplicates.inc();
      },
      ({ claims }) => bearsOnRun(claims),
    );

    context.every('take up waiting runs', takeEveryMs, async () => {
      while (!stopping.aborted && workload.room.count > 0) {
        const { count, bytes } = workload.room;
        const runs = await store.take(count, bytes, workload.ids, workload.fullLanes);
        for (const run of runs) begin(run, JSON.stringify(run).length);
        if (runs.length === 0) return;
      }
    });

    // Not a task of `every`, which ends when shutdown begins: calls in progress keep their leases to the end.
    const renewal = setInterval(() => {
      if (workload.ids.length > 0) store.renew(workload.ids).catch(onFault);
    }, leaseMs / 4).unref();
    context.onStop(async () => {
      await workload.finished();
      clearInterval(renewal);
      await callers.close();
    });
  },
};

/** Lets `mcp import` see a server's tools exactly as the executor will. */
export const loadMcp = () => import('./mcp/connection.ts');

export { dropRuns } from './recovery.ts';
