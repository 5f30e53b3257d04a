import { pause } from '@secondkey/async';
import { evaluate, factRequests, FactsUnavailable, type Policy, undoCall } from '@secondkey/policy-file';
import { watchPolicy } from '@secondkey/policy-watch';
import {
  type Evaluation,
  EvaluationClaims,
  type EvaluationQuery,
  kinds,
  type Payload,
  payloadOf,
  questions,
  signRecord,
} from '@secondkey/protocol';
import { faultLogger, type Service } from '@secondkey/runtime';
import { createFactsReader } from './facts.ts';
import { errorCounter } from './metrics.ts';

/** A first verdict stands, so a passing fault should not decide it. A recheck is simply asked for again. */
const verdictRetriesMs = [100, 400];
/** A source that is slow to fail is not tried again. */
const retryWindowMs = 3000;

export const policy: Service = {
  name: 'policy',

  start(context) {
    const { author, env, stopping } = context;
    const readFacts = createFactsReader();
    const countError = errorCounter(context.metrics);
    const onFactsFault = faultLogger(context.log, 'facts are unavailable');

    const watch = watchPolicy(context, 'facts', ({ version, text, lock }) =>
      context.publish(
        signRecord(author, kinds.policy, {
          id: version,
          subject: version,
          tenant: null,
          at: Date.now(),
          data: { text, lock },
          claims: { version },
        }),
      ),
    );

    async function gatherFacts(
      current: Policy,
      { payload, trace }: EvaluationQuery,
      retriesMs: readonly number[],
    ) {
      const requests = factRequests(current, payload, env);
      if (requests.length === 0) return {};
      const asker = { tool: payload.tool, bytes: JSON.stringify(payload).length, trace };
      const retryUntil = Date.now() + retryWindowMs;
      let facts = await readFacts(requests, asker);
      for (const delayMs of retriesMs) {
        if (!(facts instanceof FactsUnavailable) || Date.now() > retryUntil) break;
        await pause(delayMs, stopping);
        facts = await readFacts(requests, asker);
      }
      if (facts instanceof FactsUnavailable) onFactsFault(new Error(`${payload.tool}: ${facts.reason}`));
      return facts;
    }

    async function judge(query: EvaluationQuery, retriesMs: readonly number[]): Promise<Evaluation> {
      const current = await watch.latest();
      const facts = query.facts ?? (await gatherFacts(current, query, retriesMs));
      // The file may have changed while the facts were being read.
      if (current !== (await watch.latest())) return judge(query, retriesMs);
      const evaluation = evaluate(current, query.payload, query.edit, facts);
      countError(evaluation);
      return evaluation;
    }

    const draft = ({ id, tenant }: Payload, at: number, data: Evaluation) => ({
      subject: id,
      tenant,
      at,
      data,
      claims: EvaluationClaims.parse(data),
    });

    context.receive(
      'decisions',
      kinds.action,
      async ({ data: action }) => {
        const payload = payloadOf(action);
        const verdict = await judge(
          { payload, edit: action.edit, facts: null, trace: action.trace },
          verdictRetriesMs,
        );
        await context.publish(
          signRecord(author, kinds.verdict, { id: action.id, ...draft(payload, Date.now(), verdict) }),
        );
      },
      ({ claims }) => claims.status === 'proposed',
    );

    context.answer(questions.tools, async ({ name }) => {
      const current = await watch.latest();
      return (name === undefined ? current.names : [name]).flatMap((each) => {
        const tool = current.tool(each);
        if (!tool) return [];
        const { description = null, args = null, risk, terms, mcp } = tool;
        return [{ name: each, description, risk, args, runBy: terms.by, server: mcp?.server.name ?? null }];
      });
    });

    context.answer(questions.undo, async ({ payload, result }) =>
      undoCall(await watch.latest(), payload, result),
    );

    context.answer(questions.evaluate, async (query) => {
      // Dated before its facts are read, so that it never looks fresher than they are.
      const at = Date.now();
      return signRecord(author, kinds.recheck, draft(query.payload, at, await judge(query, [])));
    });
  },
};
