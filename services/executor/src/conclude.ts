import { type Check, checkCall, type Policy, type Tool } from '@secondkey/policy-file';
import { kinds, limits, questions, ReceiptClaims, sha256, signRecord } from '@secondkey/protocol';
import { faultLogger, type ServiceContext } from '@secondkey/runtime';
import type { Callers } from './callers.ts';
import { mayCheck, withCheckError, withFinding, withLook, withoutFinding } from './follow-up.ts';
import { type Exchange, effectOf, type Job, type Run, receiptFor } from './rules.ts';
import type { Store } from './store.ts';

const askAgainMs = 1000;

/** What one read of a check has given. A `fault` is for the log, so it quotes no value. */
type Finding = { found?: Exchange; fault?: string; isPolicyError?: boolean };

/** Takes a run that will not be sent again to its receipt. From here on the tool is only ever read. */
export function createConclude(
  context: ServiceContext,
  store: Store,
  callers: Callers,
  currentPolicy: () => Policy,
) {
  const { author, log } = context;
  const onAskFault = faultLogger(log, 'could not ask whether an action has ended; asking again');
  const warn = ({ payload }: Run, fault: string, message: string) =>
    log.warn({ action: payload.id, tool: payload.tool, fault }, message);

  function signReceipt(run: Run) {
    const { id: subject, tenant } = run.payload;
    const data = receiptFor(run);
    const claims = ReceiptClaims.parse(data);
    return signRecord(author, kinds.receipt, { subject, tenant, at: Date.now(), data, claims });
  }

  async function find(check: Check, { payload, trace, checking }: Run): Promise<Finding> {
    const call = checkCall(currentPolicy(), check, payload);
    if ('error' in call) return { fault: `check.args: ${call.fault}`, isPolicyError: true };
    // Under the action's own key, a tool could replay an earlier answer.
    const read = {
      ...call.payload,
      id: `chk_${sha256(`${payload.id} ${checking?.looks ?? 0}`).slice(0, 32)}`,
    };
    const send = await callers.prepare(call.tool, read);
    if (send === 'changed') return { fault: `the definition of ${check.tool} has changed` };
    const answer = typeof send === 'function' ? await send(read, Date.now() + limits.grantMs, trace) : send;
    if (answer.httpStatus === 404) return {};
    if (effectOf(answer) !== 'yes' || answer.truncated)
      return {
        fault: `${check.tool} gave ${answer.fault ?? answer.error ?? answer.httpStatus ?? 'a cut answer'}`,
      };
    const isFound = check.isFound(payload, answer.result);
    if ('error' in isFound) return { fault: `check.foundWhen: ${isFound.fault}`, isPolicyError: true };
    return isFound.value ? { found: answer } : {};
  }

  async function follow(run: Run, job: Job, tool: Tool | undefined): Promise<Run> {
    const look = (tool && (await callers.look(tool, job, run))) ?? { state: 'missing' };
    for (const fault of look.faults ?? [])
      if (!job.faults?.includes(fault)) warn(run, fault, 'a condition on a job gave an error');
    return withLook(run, job, look, Date.now());
  }

  /** False once the run has been dropped or put off. Nothing is sent for an action that has ended. */
  async function mayRead(run: Run): Promise<boolean> {
    const hasEnded = await context.ask(questions.hasEnded, { id: run.payload.id }).catch(onAskFault);
    if (hasEnded === false) return true;
    await (hasEnded ? store.finish(run) : store.release(run, askAgainMs));
    return false;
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
      if (!(await mayRead(run))) return;
      run = await follow(run, run.job, tool);
      if (run.job) return store.release(run, run.job.waitMs);
    }
    if (receiptFor(run).outcome !== 'unknown') return finish(run);

    const check = mayCheck(run) ? tool?.check : undefined;
    if (check && !(await mayRead(run))) return;
    const { found, fault, isPolicyError } = check ? await find(check, run) : ({} as Finding);
    if (found) return finish(withFinding(run, found));
    if (fault && fault !== run.checking?.fault)
      warn(run, fault, 'could not check whether a call took effect');
    // The agent hears at once that the outcome is unknown, and only once.
    const receipt = run.checking ? undefined : signReceipt(isPolicyError ? withCheckError(run) : run);
    const next = check && withoutFinding(run, check.withinMs, Date.now(), fault);
    await (next ? store.release(next.run, next.waitMs, receipt) : store.finish(run, receipt));
  };
}
