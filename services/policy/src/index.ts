import { readConfig } from '@secondkey/config';
import { evaluate, factRequests, FactsUnavailable, type Policy, undoCall } from '@secondkey/policy-file';
import { watchPolicy } from '@secondkey/policy-watch';
import {
  Duration,
  type Evaluation,
  EvaluationClaims,
  type EvaluationQuery,
  type JsonObject,
  kinds,
  type Payload,
  payloadOf,
  questions,
  signRecord,
} from '@secondkey/protocol';
import { faultLogger, type Service } from '@secondkey/runtime';
import { z } from 'zod';
import { createFactsReader, FactsDelayed } from './facts.ts';
import { errorCounter } from './metrics.ts';
import { WaitingRoom } from './waiting-room.ts';

const Config = z.object({
  // A proposal expires after 15 minutes without a verdict, and would then not say why.
  SECONDKEY_FACTS_WAIT: Duration.refine((ms) => ms <= 600_000, 'expected at most 10m').prefault('60s'),
});

interface Grounds {
  current: Policy;
  facts: JsonObject | FactsUnavailable;
}

export const policy: Service = {
  name: 'policy',

  start(context) {
    const { author, env } = context;
    const room = new WaitingRoom(readConfig(Config, env).SECONDKEY_FACTS_WAIT, context.closed);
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

    async function gatherFacts(current: Policy, { payload, trace }: EvaluationQuery) {
      const requests = factRequests(current, payload, env);
      if (requests.length === 0) return {};
      const facts = await readFacts(requests, {
        tool: payload.tool,
        bytes: JSON.stringify(payload).length,
        trace,
      });
      if (facts instanceof FactsUnavailable) onFactsFault(new Error(`${payload.tool}: ${facts.reason}`));
      return facts;
    }

    /** A policy, and the facts that it asks for. */
    async function gather(query: EvaluationQuery): Promise<Grounds> {
      const current = await watch.latest();
      const facts = query.facts ?? (await gatherFacts(current, query));
      // The file may have changed while the facts were being read.
      return current === (await watch.latest()) ? { current, facts } : gather(query);
    }

    /** A first verdict stands, so a passing fault must not decide it. A recheck is simply asked for again. */
    async function gatherPatiently(query: EvaluationQuery): Promise<Grounds> {
      let grounds = await gather(query);
      if (!(grounds.facts instanceof FactsDelayed)) return grounds;
      const gaveUp = await room.retry(query.payload, async () => {
        grounds = await gather(query);
        return !(grounds.facts instanceof FactsDelayed);
      });
      return gaveUp
        ? { ...grounds, facts: new FactsUnavailable(`${grounds.facts.reason}, and ${gaveUp}`) }
        : grounds;
    }

    function judge({ payload, edit }: EvaluationQuery, { current, facts }: Grounds): Evaluation {
      const evaluation = evaluate(current, payload, edit, facts);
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
        const query = { payload, edit: action.edit, facts: null, trace: action.trace };
        const verdict = judge(query, await gatherPatiently(query));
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
      return signRecord(author, kinds.recheck, draft(query.payload, at, judge(query, await gather(query))));
    });
  },
};
