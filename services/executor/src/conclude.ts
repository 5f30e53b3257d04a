import { type Check, checkCall, type Policy } from '@secondkey/policy-file';
import { kinds, limits, ReceiptClaims, sha256, signRecord } from '@secondkey/protocol';
import { faultLogger, type ServiceContext } from '@secondkey/runtime';
import type { Callers } from './callers.ts';
import { withFinding, withLook, withoutFinding } from './follow-up.ts';
import { type Exchange, effectOf, type Run, receiptFor } from './rules.ts';
import type { Store } from './store.ts';

/** Takes a run that will not be sent again to its receipt. From here on the tool is only ever read. */
export function createConclude(
  { author, log }: ServiceContext,
  store: Store,
  callers: Callers,
  currentPolicy: () => Policy,
) {
  const onCheckFault = faultLogger(log, 'could not check whether a call took effect');

  function signReceipt(run: Run) {
    const { id: subject, tenant } = run.payload;
    const data = receiptFor(run);
    const claims = ReceiptClaims.parse(data);
    return signRecord(author, kinds.receipt, { subject, tenant, at: Date.now(), data, claims });
  }

  async function find(check: Check, { payload, trace, checking }: Run): Promise<Exchange | undefined> {
    function fail(why: string): undefined {
      onCheckFault(new Error(`${payload.id} (${payload.tool}): ${why}`));
    }
    const call = checkCall(currentPolicy(), check, payload);
    // The cause could quote an argument.
    if ('error' in call) return fail(`${check.tool} cannot take the check's arguments`);
    // Under the action's own key, a tool could replay an earlier answer.
    const read = {
      ...call.payload,
      id: `chk_${sha256(`${payload.id} ${checking?.looks ?? 0}`).slice(0, 32)}`,
    };
    const send = await callers.prepare(call.tool, read);
    if (send === 'changed') return fail(`the definition of ${check.tool} has changed`);
    const answer = typeof send === 'function' ? await send(read, Date.now() + limits.grantMs, trace) : send;
    if (effectOf(answer) === 'yes') return check.isFound(payload, answer.result) ? answer : undefined;
    return answer.httpStatus === 404
      ? undefined
      : fail(`${check.tool} gave ${answer.error ?? answer.httpStatus}`);
  }

  async function finish(run: Run): Promise<void> {
    const receipt = signReceipt(run);
    if (await store.finish(run, receipt)) return;
    // Another copy may be repeating the call, so only a success is still news.
    if (receiptFor(run).outcome === 'executed') await store.addLateReceipt(receipt);
  }

  return async function conclude(given: Run): Promise<void> {
    const tool = currentPolicy().tool(given.payload.tool);
    let run = given;
    if (run.job) {
      const look = tool && (await callers.look(tool, run.job, run));
      run = withLook(run, run.job, look ?? { state: 'missing' }, Date.now());
      if (run.job) return store.release(run, run.job.waitMs);
    }
    if (receiptFor(run).outcome !== 'unknown') return finish(run);

    const found = tool?.check && (await find(tool.check, run));
    if (found) return finish(withFinding(run, found));
    // The agent hears at once that the outcome is unknown, and only once.
    const receipt = run.checking ? undefined : signReceipt(run);
    const next = tool?.check && withoutFinding(run, tool.check.withinMs, Date.now());
    await (next ? store.release(next.run, next.waitMs, receipt) : store.finish(run, receipt));
  };
}
