// Asking policy before a proposal's first commit, which saves a commit and two trips through the topics.
import {
  type Call,
  hashPayload,
  kinds,
  openRecord,
  type Principal,
  questions,
  randomHex,
  type Trace,
} from '@secondkey/protocol';
import { faultLogger, type ServiceContext } from '@secondkey/runtime';
import { LRUCache } from 'lru-cache';
import { Refused } from '../core/refusal.rules.ts';
import type { Feed } from '../events/feed.ts';
import type { Reads } from '../reads.ts';
import { rowsForVerdict } from '../remembered/remembering.ts';
import type { DirectVerdict } from './direct.rules.ts';

/** Nothing is stored meanwhile, so the agent is not kept waiting for long. */
const answerMsMax = 1000;
/** After no answer, a tool's calls go by the topic for this long, so that a slow source is not asked twice for each. */
const restMs = 5000;
/** How long a call that must not be stored unjudged waits for its verdict. */
const screenMsMax = 4000;

export type JudgeDirectly = (
  agent: Principal,
  id: string,
  call: Call,
  trace?: Trace | null,
) => Promise<DirectVerdict | undefined>;

export type Screen = (...call: Parameters<JudgeDirectly>) => Promise<DirectVerdict | Refused | undefined>;

const notJudged = new Refused(
  'not_judged',
  'A call of this tool may hold a secret, so it is not stored until policy has judged it, and policy has not answered. Propose it again.',
);

export function createDirectVerdicts(
  context: ServiceContext,
  reads: Pick<Reads, 'memory' | 'action'>,
  feed: Pick<Feed, 'position'>,
  random = randomHex,
): { judgeDirectly: JudgeDirectly; screen: Screen } {
  const onFault = faultLogger(context.log, 'got no direct answer from policy');
  const restingUntil = new LRUCache<string, number>({ max: 256 });
  const asked = new LRUCache<string, true>({ max: 4096 });
  const screened = new LRUCache<string, { until: number; withholds: Promise<boolean> }>({ max: 1024 });

  function within<Answer>(ms: number, asking: Promise<Answer>): Promise<Answer | undefined> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => resolve(undefined), ms);
      void asking.then(resolve, onFault).then(() => {
        clearTimeout(timer);
        resolve(undefined);
      });
    });
  }

  async function ask(...[{ tenant, id: agent, owner }, id, call, trace]: Parameters<JudgeDirectly>) {
    const payload = { id, salt: random(), tenant, agent, ...(owner && { owner }), ...call };
    const { position } = feed;
    const answer = await context.ask(questions.judge, { payload, trace });
    if (!answer) return undefined;

    const opened = openRecord(answer, kinds.verdict, context.trust);
    if (!opened.ok) throw new Error(`its answer is not to be believed: ${opened.reason}`);
    const {
      record: { statement },
      data: evaluation,
      statement: { claims, time },
    } = opened;
    if (evaluation.payloadHash !== hashPayload(payload))
      throw new Error('its answer is about another payload');
    const recheck = claims.fresh && { evaluation, statement, time, position };
    return {
      salt: payload.salt,
      statement,
      evaluation,
      recheck,
      remembered: await rowsForVerdict(reads, tenant, evaluation),
    };
  }

  /** While policy is silent, its last answer stands. */
  function withholds(name: string): Promise<boolean> {
    const last = screened.get(name);
    if (last && Date.now() < last.until) return last.withholds;
    const answer = within(answerMsMax, context.ask(questions.tools, { name })).then((tools) =>
      tools ? tools.some((tool) => tool.withholds) : (last?.withholds ?? false),
    );
    screened.set(name, { until: Date.now() + restMs, withholds: answer });
    return answer;
  }

  return {
    /** Whenever it gives nothing, policy can read the proposal from the topic. */
    async judgeDirectly(agent, id, call, trace) {
      // An agent may poll by proposing again.
      if (asked.get(id) || Date.now() < (restingUntil.get(call.tool) ?? 0)) return undefined;
      asked.set(id, true);
      const verdict = await within(answerMsMax, ask(agent, id, call, trace));
      if (!verdict) restingUntil.set(call.tool, Date.now() + restMs);
      return verdict;
    },

    /** Nothing can be taken back from a topic, so a call that a rule may withhold never goes that way unjudged. */
    async screen(agent, id, call, trace) {
      if (agent.kind !== 'agent' || !(await withholds(call.tool)) || (await reads.action(id)))
        return undefined;
      return (await within(screenMsMax, ask(agent, id, call, trace))) ?? notJudged;
    },
  };
}
