import { backoffMs, pause, persist } from '@secondkey/async';
import type { Policy, Tool } from '@secondkey/policy-file';
import { type Pin, questions, unproven } from '@secondkey/protocol';
import { ClockSkew, faultLogger, type ServiceContext } from '@secondkey/runtime';
import type { Arrival } from './arrival.ts';
import type { Callers } from './callers.ts';
import { createConclude } from './conclude.ts';
import { withFate } from './follow-up.ts';
import { doubtAbout } from './proof.ts';
import {
  type Commit,
  openGrant,
  type Exchange,
  type Granted,
  interrupted,
  mayHaveActed,
  maySend,
  repeatWindowMs,
  type Run,
  unsent,
  withAttempt,
} from './rules.ts';
import type { Store } from './store.ts';

/** A run that has waited this many times in a row waits in the database, and makes room for others. */
const waitsInMemoryMax = 7;
const claimAgainMs = 1000;
const deferMsMax = 5000;
const retryMsFirst = 250;
const retryMsMax = 60_000;

/** Why an executor cannot make a call that is otherwise free to run. */
export type Deferral = 'clock_skew' | 'policy_differs' | 'grant_expired';

/** Whether this copy may use a grant now. A `doubt` names no argument. */
type Clearance = { tool: Tool } | { deferral: Deferral } | { doubt: string };

/** Takes a run as far as it can go now: claim, store the attempt, call, store what came of it. */
export function createCarryOut(
  context: ServiceContext,
  store: Store,
  callers: Callers,
  currentPolicy: () => Policy,
  onDefer: (run: Run, why: Deferral) => void = () => {},
  currentPins: () => readonly Pin[] | undefined = () => undefined,
) {
  const { trust, log, stopping } = context;
  const onClaimFault = faultLogger(log, 'got no usable answer to a claim; asking again');
  const onStoreFault = faultLogger(log, 'could not store what came of a call; trying again');
  const onFateFault = faultLogger(log, 'could not ask a database what became of a commit; asking again');

  const conclude = createConclude(context, store, callers, currentPolicy);

  async function claim(run: Run, policyDiffers: boolean) {
    const { payload, nonce, round, toolChanged } = run;
    const query = {
      id: payload.id,
      nonce,
      round: round + 1,
      called: mayHaveActed(run),
      toolChanged,
      policyDiffers,
    };
    try {
      const answer = await context.ask(questions.claim, query);
      if (answer.outcome !== 'granted') return answer;
      const granted = openGrant(run, answer.grant, trust);
      if (typeof granted === 'string') throw new Error(`the grant for ${query.id} does not hold: ${granted}`);
      return { outcome: answer.outcome, ...granted };
    } catch (error) {
      if (error instanceof ClockSkew) {
        await context.ask(questions.reportSkew, { id: query.id }).catch(onClaimFault);
        return { outcome: 'wait', code: 'clock_skew' } as const;
      }
      onClaimFault(error);
      return { outcome: 'wait', code: 'no_answer' } as const;
    }
  }

  function clear(run: Run, granted: Granted, policy: Policy): Clearance {
    const tool = policy.tool(run.payload.tool);
    if (tool?.hash !== run.seal.toolHash) return { deferral: 'policy_differs' };
    // This copy was down or frozen, or its clock has jumped.
    if (Date.now() >= Date.parse(granted.grant.expiresAt)) return { deferral: 'grant_expired' };
    const pins = currentPins();
    const doubt = pins && doubtAbout(run, granted, { policy, tool, pins, now: Date.now() });
    return doubt ? { doubt } : { tool: granted.isRead ? { ...tool, risk: 'read' } : tool };
  }

  /** Gives the run with this attempt in it, or nothing if another copy has taken the run over. */
  async function attempt(
    run: Run,
    tool: Tool,
    { grant, rowsMax }: Granted,
    keep: Store['save'],
  ): Promise<Run | undefined> {
    const at = Date.now();
    const send = await callers.prepare(tool, run.payload, rowsMax);
    // The next claim says so, and ends the action as blocked.
    if (send === 'changed') return { ...run, toolChanged: true };
    const windowMs = repeatWindowMs(tool.terms);
    function ended(exchange: Exchange): Run {
      const { fault } = exchange;
      if (fault)
        log.warn(
          { action: run.payload.id, tool: run.payload.tool, fault },
          'could not make sense of a call or its answer',
        );
      return withAttempt(run, at, exchange, windowMs);
    }
    if (typeof send !== 'function') return ended(send);

    const save = (underWay: Exchange) => keep(withAttempt(run, at, underWay, windowMs));
    // A transaction has no effect before its commit, and that is stored first.
    if (!(await save(tool.run.kind === 'postgres' ? unsent('interrupted') : interrupted))) return undefined;
    const startBy = Math.min(Date.parse(grant.expiresAt), run.attempts.at(-1)?.repeatUntil ?? Infinity);
    return ended(await send(run.payload, startBy, run.trace, save));
  }

  async function settle(run: Run): Promise<void> {
    // Stored before the first look, so that any copy can follow it.
    if (run.job) return store.release(run, run.job.waitMs);
    if (run.commit) return store.release(run, 0);
    const askedMs = (run.attempts.at(-1)?.notBefore ?? 0) - Date.now();
    const retryMs = Math.max(askedMs, backoffMs(run.attempts.length - 1, retryMsFirst, retryMsMax));
    return maySend(run, Date.now() + retryMs) ? store.release(run, retryMs) : conclude(run);
  }

  /** What the tool said exists only here, so it outlasts a database outage. */
  const settleSurely = (run: Run) => persist(() => settle(run), context.closed, onStoreFault);

  /** Asks for as long as the action is open, so even an `unknown` one is settled once the database is back. */
  async function askAbout(run: Run, commit: Commit): Promise<void> {
    const fate = await callers
      .fateOf(currentPolicy().tool(run.payload.tool), commit)
      .catch((error: unknown) => {
        onFateFault(error);
        return 'in progress' as const;
      });
    if (fate !== 'in progress') return settle(withFate(run, commit, fate));
    const { looks } = commit;
    await store.release(
      { ...run, commit: { ...commit, looks: looks + 1 } },
      backoffMs(looks, retryMsFirst, deferMsMax),
    );
  }

  /** Lets go of the run at once, since another copy may be in step. */
  function defer(run: Run, why: Deferral): Promise<void> {
    const { deferrals = 0 } = run;
    onDefer(run, why);
    return store.release(
      { ...run, deferrals: deferrals + 1 },
      backoffMs(deferrals, retryMsFirst, deferMsMax),
    );
  }

  /** The tool that a run calls next: its own, and then its check's. */
  function nextTool(run: Run): Tool | undefined {
    const policy = currentPolicy();
    const tool = policy.tool(run.payload.tool);
    return maySend(run, Date.now()) ? tool : tool?.check && policy.tool(tool.check.tool);
  }

  async function carryOut(taken: Run): Promise<void> {
    if (taken.commit) return askAbout(taken, taken.commit);
    let run = taken;
    const sessionKey = await callers.homeElsewhere(nextTool(run), run.payload);
    if (sessionKey) return store.handOver(run, sessionKey);
    if (!maySend(run, Date.now())) return conclude(run);

    for (let waits = 0; waits < waitsInMemoryMax && !stopping.aborted; waits++) {
      const policy = currentPolicy();
      const isSealed = policy.tool(run.payload.tool)?.hash === run.seal.toolHash;
      // Claimed even so: if the policy service has dropped the sealed tool too, that ends the action.
      const answer = await claim(run, !isSealed);
      if (answer.outcome === 'refused') {
        await (answer.held || mayHaveActed(run) ? conclude(run) : store.finish(run));
        return;
      }
      if (answer.outcome === 'wait') {
        if (answer.code === 'clock_skew' || answer.code === 'policy_differs') return defer(run, answer.code);
        await pause(backoffMs(waits, 20, claimAgainMs), stopping);
        continue;
      }
      run = { ...run, round: answer.grant.round };
      const cleared = clear(run, answer, policy);
      if ('deferral' in cleared) return defer(run, cleared.deferral);
      if ('doubt' in cleared) {
        log.error(
          { action: run.payload.id, tool: run.payload.tool },
          `did not send a granted call: ${cleared.doubt}`,
        );
        // One of the two files may be a moment behind the other.
        if (answer.policyVersion !== policy.version) return defer(run, 'policy_differs');
        return conclude(withAttempt(run, Date.now(), unsent(unproven), null));
      }
      const tried = await attempt(run, cleared.tool, answer, store.save);
      return tried && settleSurely(tried);
    }
    await store.release(run, stopping.aborted ? 0 : claimAgainMs);
  }

  /** Uses the grant that a run came with. If anything is in the way, the run claims again like any other. */
  async function carryOutGranted(run: Run, arrival: Arrival): Promise<void> {
    const claimAgain = async () => ((await arrival.add()) ? carryOut(run) : undefined);
    const granted = openGrant(run, arrival.grant, trust);
    if (typeof granted === 'string') return claimAgain();
    const cleared = clear(run, granted, currentPolicy());
    if (!('tool' in cleared) || (await callers.homeElsewhere(cleared.tool, run.payload))) return claimAgain();
    const tried = await attempt(run, cleared.tool, granted, arrival.save);
    // An attempt that never got ready has stored nothing.
    if (tried && (await arrival.add())) await settleSurely(tried);
  }

  return (run: Run, arrival?: Arrival) => (arrival ? carryOutGranted(run, arrival) : carryOut(run));
}
