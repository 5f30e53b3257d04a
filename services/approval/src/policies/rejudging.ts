// Brings the pending calls under the policy in force. What is left to do is in their rows, so any replica can go on.
import {
  type Evaluation,
  type EvaluationClaims,
  type Opened,
  payloadOf,
  randomHex,
} from '@secondkey/protocol';
import type { Parts } from '../parts.ts';
import { inForce } from './enactment.rules.ts';
import { type Outdated, takeTurn } from './policies.sql.ts';
import { rejudge, type Rejudged } from './rejudge.rules.ts';

/** An eighth of the connections that policy opens to one facts source, so that new calls keep the rest. */
const atOnce = 8;
/** It is paced like one agent of a tenant of its own, so that large calls do not go to policy together. */
const rejudger = { tenant: '', id: 'rejudging' };
/** A flood of small calls can leave no room for a large one, and the calls behind it must not wait for that. */
const shareWaitMsMax = 5000;
const restMsMin = 1000;
const restMsMax = 30_000;

/** Judges one call again. `unanswered` means that policy could not be asked. */
export async function judgeAgain(
  { commit, evaluate, reads }: Pick<Parts, 'commit' | 'evaluate' | 'reads'>,
  { id, bytes }: Pick<Outdated, 'id' | 'bytes'>,
): Promise<Rejudged | 'unanswered'> {
  const action = (await reads.action(id))?.action;
  if (action?.status !== 'pending') return 'done';
  const { edit, facts, evaluatedAt, trace } = action;
  const query = { payload: payloadOf(action), edit, seen: facts, trace };

  const settle = ({ data, record }: Opened<Evaluation, EvaluationClaims>, isFresh: boolean) =>
    commit(rejudge(id, { evaluation: data, statement: record.statement, isFresh }, bytes));

  // With the facts and the time of its verdict, only the change can make a difference.
  const asThen = await evaluate({ ...query, facts, asOf: evaluatedAt });
  if (asThen instanceof Error) return 'unanswered';
  const result = await settle(asThen, false);
  if (result !== 'touched') return result;

  const fresh = await evaluate({ ...query, facts: null });
  if (fresh instanceof Error) return 'unanswered';
  return fresh.data.policyVersion === asThen.data.policyVersion ? settle(fresh, true) : 'postponed';
}

/** Gives the task that goes once through the outdated calls, soonest deadline first. */
export function createRejudging(parts: Parts): () => Promise<void> {
  const { context, pacing, reads } = parts;
  const holder = randomHex();
  const versionInForce = async () => (await reads.rulesInForce(inForce))?.version;
  let rest = { version: '', ms: 0, until: 0 };

  async function inTurn(call: Outdated): Promise<Rejudged | 'unanswered'> {
    const share = await pacing.share(rejudger, call.bytes, AbortSignal.timeout(shareWaitMsMax));
    return share ? judgeAgain(parts, call).finally(share.release) : 'postponed';
  }

  /** Says whether any call has to be tried again. */
  async function pass(version: string): Promise<boolean> {
    let isLeft = false;
    for (let after: Outdated | undefined; !context.stopping.aborted; ) {
      const calls = await reads.outdated(version, after, atOnce);
      if (calls.length === 0 || version !== (await versionInForce())) break;
      if (!(await takeTurn(context.db, 'rejudging', holder))) break;
      const results = await Promise.all(calls.map(inTurn));
      if (results.every((result) => result === 'unanswered')) return true;
      isLeft ||= results.some((result) => result !== 'done');
      after = calls.at(-1);
    }
    return isLeft;
  }

  return async () => {
    const version = await versionInForce();
    if (!version || (version === rest.version && Date.now() < rest.until)) return;
    const isLeft = await pass(version);
    const lastMs = version === rest.version ? rest.ms : 0;
    const ms = isLeft ? Math.min(Math.max(2 * lastMs, restMsMin), restMsMax) : 0;
    rest = { version, ms, until: Date.now() + ms };
    if (isLeft)
      context.log.warn(
        { version, againInMs: ms },
        'some pending calls are not yet judged by the policy in force, for want of room, its answer or their facts',
      );
  };
}
