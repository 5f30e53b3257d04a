// Asking policy before a proposal's first commit, which saves a commit and two trips through the topics.
import {
  type Call,
  hashPayload,
  kinds,
  openRecord,
  openStatement,
  peekStatement,
  type Principal,
  questions,
  randomHex,
  Recent,
  type SignedRecord,
  type Trace,
} from '@secondkey/protocol';
import { faultLogger, type ServiceContext } from '@secondkey/runtime';
import type { Claims } from './claims.ts';
import type { Feed } from './feed.ts';
import { rowsForVerdict } from './remembering.ts';
import type { DirectVerdict } from './rules/direct.ts';
import type { Reads } from './store/reads.ts';

/** Nothing is stored meanwhile, so the agent is not kept waiting for long. */
const answerMsMax = 1000;
/** After no answer, a tool's calls go by the topic for this long, so that a slow source is not asked twice for each. */
const restMs = 5000;

export type JudgeDirectly = (
  agent: Principal,
  id: string,
  call: Call,
  trace?: Trace | null,
) => Promise<DirectVerdict | undefined>;

/** Whenever it gives nothing, the proposal is stored unjudged, and policy reads it from the topic. */
export function createDirectVerdicts(
  context: ServiceContext,
  reads: Pick<Reads, 'memory'>,
  feed: Pick<Feed, 'position'>,
  claims: Pick<Claims, 'offer'>,
  random = randomHex,
): JudgeDirectly {
  const onFault = faultLogger(context.log, 'got no direct verdict; proposals go by the topic');
  const restingUntil = new Recent<number>(256);
  const asked = new Recent<true>(4096);

  async function ask(...[{ tenant, id: agent }, id, call, trace]: Parameters<JudgeDirectly>) {
    const payload = { id, salt: random(), tenant, agent, ...call };
    const { position } = feed;
    const answer = await context.ask(questions.judge, { payload, trace });
    if (!answer) return undefined;

    const opened = openRecord(answer.verdict, kinds.verdict, context.trust);
    if (!opened.ok) throw new Error(`its answer is not to be believed: ${opened.reason}`);
    const {
      record,
      data: evaluation,
      statement: { bodyHash, time },
    } = opened;
    if (evaluation.payloadHash !== hashPayload(payload))
      throw new Error('its answer is about another payload');
    const { recheck: statement = '' } = answer;
    const isRecheck = openStatement(statement, kinds.recheck, context.trust)?.bodyHash === bodyHash;
    const recheck = isRecheck ? { evaluation, statement, time, position } : undefined;
    return {
      salt: payload.salt,
      record,
      evaluation,
      recheck,
      remembered: await rowsForVerdict(reads, tenant, evaluation),
    };
  }

  return async (agent, id, call, trace) => {
    // An agent may poll by proposing again.
    if (asked.get(id) || Date.now() < (restingUntil.get(call.tool) ?? 0)) return undefined;
    asked.set(id, true);
    const verdict = await new Promise<DirectVerdict | undefined>((resolve) => {
      const timer = setTimeout(() => resolve(undefined), answerMsMax);
      void ask(agent, id, call, trace)
        .then(resolve, onFault)
        .then(() => {
          clearTimeout(timer);
          resolve(undefined);
        });
    });
    if (!verdict) restingUntil.set(call.tool, Date.now() + restMs);
    else if (
      verdict.recheck &&
      verdict.evaluation.verdict !== 'ask' &&
      verdict.evaluation.run?.by === 'executor'
    )
      claims.offer(
        id,
        { tenant: agent.tenant, agent: agent.id, voters: [], resource: null },
        verdict.recheck,
      );
    return verdict;
  };
}

/** A direct verdict is committed with its action, and then goes back to the policy service to be published. */
export function relayVerdict(context: ServiceContext, record: SignedRecord): Promise<void> | undefined {
  if (peekStatement(record.statement)?.writer !== 'policy') return undefined;
  return context.ask(questions.publishVerdict, record).then(() => {});
}
