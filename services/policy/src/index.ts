import { readConfig } from '@secondkey/config';
import {
  bindFacts,
  evaluate,
  FactsUnavailable,
  planFacts,
  type Policy,
  planLook,
  resultMarks,
  undoCall,
} from '@secondkey/policy-file';
import {
  directClaims,
  Duration,
  EvaluationClaims,
  type EvaluationQuery,
  type JsonObject,
  kinds,
  type Payload,
  payloadOf,
  questions,
  signRecord,
} from '@secondkey/protocol';
import { counterIn, faultLogger, type Service } from '@secondkey/runtime';
import { z } from 'zod';
import { watchAndAnnounce } from './announce.ts';
import { createFactsReader, FactsDelayed } from './facts.ts';
import { WaitingRoom } from './waiting-room.ts';

export { createFactsReader };

const Config = z.object({
  // A proposal expires after 15 minutes without a verdict, and would then not say why.
  SECONDKEY_FACTS_WAIT: Duration.refine((ms) => ms <= 600_000, 'expected at most 10m').prefault('60s'),
});

const errorCodes = [{ code: 'condition_error' }, { code: 'facts_unavailable' }];
const errorsMetric = {
  name: 'secondkey_policy_errors_total',
  help: 'Verdicts, rechecks and previews in which a condition failed or facts could not be read',
  labelNames: ['code'],
};

interface Grounds {
  current: Policy;
  facts: JsonObject | FactsUnavailable;
}

export const policy: Service = {
  name: 'policy',

  start(context) {
    const { author, env } = context;
    const room = new WaitingRoom(readConfig(Config, env).SECONDKEY_FACTS_WAIT, context.closed);
    const readFacts = createFactsReader(env);
    const errors = counterIn(context.metrics, errorsMetric, errorCodes);
    const onFactsFault = faultLogger(context.log, 'facts are unavailable');

    /** A reason can quote an argument, so it stays with the action. */
    const logFaults = ({ id, tool }: Payload, faults = ["see the action's reason"]) =>
      context.log.warn({ action: id, tool, faults }, 'an expression of the policy gave an error');

    const watch = watchAndAnnounce(context);

    async function gatherFacts(current: Policy, { payload, trace }: EvaluationQuery) {
      const plans = planFacts(current, payload, env);
      if (plans.length === 0) return {};
      const facts = await readFacts(plans, {
        call: `${payload.id} ${current.version}`,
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

    /** Facts that only observed rules would read are not worth holding a call up for. */
    const mustWait = ({ payload, edit }: EvaluationQuery, { current, facts }: Grounds) =>
      facts instanceof FactsDelayed &&
      (!current.tool(payload.tool)?.isObserved ||
        evaluate(current, payload, edit, facts, Date.now()).code === 'facts_unavailable');

    /** A first verdict stands, so a passing fault must not decide it. A recheck is simply asked for again. */
    async function gatherPatiently(query: EvaluationQuery): Promise<Grounds> {
      let grounds = await gather(query);
      if (!(grounds.facts instanceof FactsDelayed && mustWait(query, grounds))) return grounds;
      const gaveUp = await room.retry(query.payload, async () => {
        grounds = await gather(query);
        return !mustWait(query, grounds);
      });
      return gaveUp
        ? { ...grounds, facts: new FactsUnavailable(`${grounds.facts.reason}, and ${gaveUp}`) }
        : grounds;
    }

    /** The record's time is the policy's `now`. */
    function judge({ payload, edit, seen }: EvaluationQuery, { current, facts }: Grounds, at: number) {
      const data = bindFacts(current, payload, evaluate(current, payload, edit, facts, at), seen);
      for (const labels of errorCodes)
        if (labels.code === (data.code ?? data.observed?.code)) errors.inc(labels);
      if (data.faults || data.code === 'condition_error') logFaults(payload, data.faults);
      return { subject: payload.id, tenant: payload.tenant, at, data, claims: EvaluationClaims.parse(data) };
    }

    context.receive(
      'decisions',
      kinds.action,
      async ({ data: action }) => {
        const { edit, seen, trace } = action;
        const query = { payload: payloadOf(action), edit, facts: null, seen, trace };
        const verdict = judge(query, await gatherPatiently(query), Date.now());
        await context.publish(signRecord(author, kinds.verdict, { id: action.id, ...verdict }));
      },
      ({ claims }) => claims.status === 'proposed' && !claims.direct,
    );

    context.answer(questions.judge, async (asked) => {
      const query = { ...asked, edit: null, facts: null };
      // Dated before its facts are read, as it may serve as the recheck too.
      const at = Date.now();
      const grounds = await gather(query);
      if (mustWait(query, grounds)) return null;
      const draft = judge(query, grounds, at);
      const claims = directClaims(asked.payload.salt, draft.data);
      return signRecord(author, kinds.verdict, { ...draft, id: draft.subject, claims });
    });

    context.answer(questions.tools, async ({ name }) => {
      const current = await watch.latest();
      return (name === undefined ? current.names : [name]).flatMap((each) => {
        const tool = current.tool(each);
        if (!tool) return [];
        const { description = null, args = null, risk, terms, run, repeats } = tool;
        const server = run.kind === 'mcp' ? run.server.name : null;
        const withholds = tool.rules.some((rule) => rule.withholds) || undefined;
        const material = run.kind === 'mcp' ? run.definition.material : undefined;
        const leavesMarks = Boolean(tool.marks?.length) || undefined;
        const runBy = terms.by;
        return [
          { name: each, description, risk, args, runBy, server, material, repeats, leavesMarks, withholds },
        ];
      });
    });

    context.answer(questions.observing, async () => (await watch.latest()).observing ?? null);

    context.answer(questions.look, async (call) => planLook(await watch.latest(), call));

    context.answer(questions.marks, async (query) => {
      const { marks, faults } = resultMarks(await watch.latest(), query);
      if (faults.length > 0) logFaults(query.payload, faults);
      return marks;
    });

    context.answer(questions.undo, async ({ payload, result }) =>
      undoCall(await watch.latest(), payload, result, (fault) => logFaults(payload, [fault])),
    );

    context.answer(questions.evaluate, async (query) => {
      // Dated before its facts are read, so that it never looks fresher than they are.
      const at = Math.min(Date.now(), query.facts && query.asOf ? Date.parse(query.asOf) : Infinity);
      const grounds = await gather(query);
      // An approval service that does not say what reviewers saw would grant a call whose facts have moved.
      if (query.seen === undefined && !query.facts && grounds.current.tool(query.payload.tool)?.facts.length)
        grounds.facts = new FactsUnavailable(
          'the approval service must be upgraded, as the policy service was',
        );
      const draft = judge(query, grounds, at);
      if (query.facts) draft.claims.repeat = true;
      return signRecord(author, kinds.recheck, draft);
    });
  },
};
