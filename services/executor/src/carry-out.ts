import { backoffMs, pause, persist } from '@secondkey/async';
import type { Policy } from '@secondkey/policy-file';
import { type Grant, kinds, questions, ReceiptClaims, signRecord } from '@secondkey/protocol';
import { faultLogger, type ServiceContext } from '@secondkey/runtime';
import type { Callers } from './callers.ts';
import {
  checkGrant,
  interrupted,
  mayHaveActed,
  maySend,
  type Run,
  receiptFor,
  unsent,
  withAttempt,
} from './rules.ts';
import type { Store } from './store.ts';

/** A run that has waited this many times in a row waits in the database, and makes room for others. */
const waitsInMemoryMax = 7;
const claimAgainMs = 1000;
const retryMsFirst = 250;
const retryMsMax = 60_000;

/** Takes a run as far as it can go now: claim, store the attempt, call, store what came of it. */
export function createCarryOut(
  context: ServiceContext,
  store: Store,
  callers: Callers,
  currentPolicy: () => Policy,
) {
  const { author, trust, log, stopping } = context;
  const onClaimFault = faultLogger(log, 'got no usable answer to a claim; asking again');
  const onStoreFault = faultLogger(log, 'could not store what came of a call; trying again');

  function signReceipt(run: Run) {
    const { id: subject, tenant } = run.payload;
    const data = receiptFor(run);
    const claims = ReceiptClaims.parse(data);
    return signRecord(author, kinds.receipt, { subject, tenant, at: Date.now(), data, claims });
  }

  async function claim(run: Run) {
    const { payload, nonce, round, toolChanged } = run;
    const query = { id: payload.id, nonce, round: round + 1, called: mayHaveActed(run), toolChanged };
    try {
      const answer = await context.ask(questions.claim, query);
      if (answer.outcome !== 'granted') return answer;
      const grant = checkGrant(run, answer.grant, trust);
      if (!grant) throw new Error(`the grant for ${query.id} does not hold`);
      return { outcome: answer.outcome, grant };
    } catch (error) {
      onClaimFault(error);
      return { outcome: 'wait' as const };
    }
  }

  /** Gives the run with this attempt in it, or nothing if another copy has taken the run over. */
  async function attempt(run: Run, grant: Grant): Promise<Run | undefined> {
    const at = Date.now();
    const tool = currentPolicy().tool(run.payload.tool);
    // The policy service has just vouched for the sealed definition, so this copy's file lags behind.
    if (tool?.hash !== run.seal.toolHash) return withAttempt(run, at, unsent('tool_differs'), null);
    const send = await callers.prepare(tool);
    // The next claim says so, and ends the action as blocked.
    if (send === 'changed') return { ...run, toolChanged: true };
    if (send === 'unreachable') return withAttempt(run, at, unsent(send), null);

    const { idempotentMs } = tool.terms;
    if (!(await store.save(withAttempt(run, at, interrupted, idempotentMs)))) return undefined;
    const startBy = Math.min(Date.parse(grant.expiresAt), run.attempts.at(-1)?.repeatUntil ?? Infinity);
    return withAttempt(run, at, await send(run.payload, startBy, run.trace), idempotentMs);
  }

  async function settle(run: Run): Promise<void> {
    const askedMs = (run.attempts.at(-1)?.notBefore ?? 0) - Date.now();
    const retryMs = Math.max(askedMs, backoffMs(run.attempts.length - 1, retryMsFirst, retryMsMax));
    if (maySend(run, Date.now() + retryMs)) return store.release(run, retryMs);

    const receipt = signReceipt(run);
    if (await store.finish(run, receipt)) return;
    // Another copy may be repeating the call, so only a success is still news.
    if (receiptFor(run).outcome === 'executed') await store.addLateReceipt(receipt);
  }

  return async function carryOut(taken: Run): Promise<void> {
    let run = taken;
    if (!maySend(run, Date.now())) return settle(run);

    for (let waits = 0; waits < waitsInMemoryMax && !stopping.aborted; waits++) {
      const answer = await claim(run);
      if (answer.outcome === 'refused') {
        const isOwed = answer.held || mayHaveActed(run);
        await store.finish(run, isOwed ? signReceipt(run) : undefined);
        return;
      }
      if (answer.outcome === 'wait') {
        await pause(backoffMs(waits, 20, claimAgainMs), stopping);
        continue;
      }
      run = { ...run, round: answer.grant.round };
      if (Date.now() < Date.parse(answer.grant.expiresAt)) {
        const tried = await attempt(run, answer.grant);
        // What the tool said exists only here, so it outlasts a database outage.
        return tried && persist(() => settle(tried), context.closed, onStoreFault);
      }
      // The grant ran out while this copy was down or frozen. It asks for another only if the run is still its own.
      if (!(await store.save(run))) return;
    }
    await store.release(run, stopping.aborted ? 0 : claimAgainMs);
  };
}
