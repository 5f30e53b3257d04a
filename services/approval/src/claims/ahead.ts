// Asking the executor for its claim before a call's first commit, which saves a commit on each side and a recheck.
import { setTimeout } from 'node:timers/promises';
import { questions } from '@secondkey/protocol';
import { faultLogger, type ServiceContext } from '@secondkey/runtime';
import { LRUCache } from 'lru-cache';
import type { JudgeDirectly } from '../actions/direct-verdicts.ts';
import type { DirectVerdict } from '../actions/direct.rules.ts';

const answerMsMax = 500;
/** After no answer, the executor is left to claim by itself for this long. */
const restMs = 2000;

const isForExecutor = ({ recheck, evaluation: { verdict, run } }: DirectVerdict) =>
  recheck !== undefined && verdict !== 'ask' && run?.by === 'executor';

/** Adds the executor's nonce to each verdict that lets it run a call, if it can start that call now. */
export function claimingAhead(context: ServiceContext, judge: JudgeDirectly): JudgeDirectly {
  const onFault = faultLogger(context.log, 'got no claim from the executor, which can still claim later');
  /** The tools whose last verdict was for the executor. Their next claim is asked for beside the verdict. */
  const likely = new LRUCache<string, boolean>({ max: 1024 });
  let restingUntil = 0;

  return async (agent, id, call, trace) => {
    async function claim() {
      // A grant that cannot reach the executor would leave its call `executing`, and past cancelling.
      if (!context.canAsk(questions.claimAhead) || !context.outbox.isFlowing || Date.now() < restingUntil)
        return null;
      const query = { id, tenant: agent.tenant, agent: agent.id, tool: call.tool };
      const answer = await Promise.race([
        context.ask(questions.claimAhead, query).catch(onFault),
        setTimeout(answerMsMax, undefined, { ref: false }),
      ]);
      if (answer === undefined) restingUntil = Date.now() + restMs;
      return answer;
    }

    const judging = judge(agent, id, call, trace);
    const early = likely.get(call.tool) ? claim() : undefined;
    const verdict = await judging;
    likely.set(call.tool, verdict !== undefined && isForExecutor(verdict));
    if (!verdict || !isForExecutor(verdict)) return verdict;
    const claimed = await (early ?? claim());
    return claimed?.toolHash === verdict.evaluation.toolHash
      ? { ...verdict, executorNonce: claimed.nonce }
      : verdict;
  };
}
