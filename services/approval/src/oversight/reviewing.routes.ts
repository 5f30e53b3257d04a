import { isOnOwnBehalf } from '@secondkey/authority';
import {
  Action,
  editId,
  Evaluation,
  JsonObjectSchema,
  limits,
  Observing,
  payloadOf,
  personTag,
  questions,
  randomHex,
  ToolInfo,
  ToolName,
} from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import { z } from 'zod';
import { inviteeOf } from '../reviews/inbox.sql.ts';
import { owedBy } from '../emergencies/showing.ts';
import type { Parts } from '../parts.ts';
import { isReviewer, needsPasskey } from '../reviews/review.rules.ts';
import { spotCheck } from './spot-check.rules.ts';
import { accountKey } from '../core/state.rules.ts';
import { editBy } from '../reviews/vote.rules.ts';
import { Counts, Stats } from './stats.sql.ts';
import { ActionParams, readAction } from '../actions/actions.routes.ts';
import { type Api, requirePerson, route, unlessRefused } from '../core/api.ts';

/** What a person makes of a call that has already run. */
export const Finding = z.strictObject({
  decision: z.enum(['acknowledge', 'flag']),
  comment: z.string().max(limits.commentLengthMax).optional(),
});

const Preview = Evaluation.pick({
  verdict: true,
  code: true,
  reason: true,
  rules: true,
  observed: true,
  facts: true,
  summary: true,
  asks: true,
  analysis: true,
  editorMayApprove: true,
});

/** What a reviewer's frontend needs beside the actions themselves. */
export function reviewingRoutes(api: Api, parts: Parts): void {
  const { context, reads } = parts;

  route(api, 'GET /tools', {
    operationId: 'listTools',
    summary: 'The tools of the policy in force, or the one with this name',
    querystring: z.strictObject({ name: ToolName.optional() }),
    response: { 200: z.object({ items: z.array(ToolInfo) }) },
    handler: async ({ query }) => ({ items: await context.ask(questions.tools, query) }),
  });

  route(api, 'GET /observing', {
    operationId: 'observing',
    summary: 'What the policy in force observes and does not enforce',
    response: { 200: z.object({ observing: Observing.nullable() }) },
    async handler({ caller }) {
      requirePerson(caller);
      return { observing: await context.ask(questions.observing, {}) };
    },
  });

  route(api, 'POST /actions/:id/preview', {
    operationId: 'preview',
    summary: 'What policy would make of an edit. Changes nothing',
    params: ActionParams,
    body: z.strictObject({ args: JsonObjectSchema }),
    response: { 200: Preview },
    async handler(request) {
      await request.confirmCaller();
      const { caller, params, body } = request;
      const state = await readAction(parts, caller, params.id);
      const { action } = state;
      // A preview reads facts with the policy service's credentials, so it is for those who could edit.
      if (caller.kind !== 'person' || !isReviewer(caller, action))
        throw new Problem(403, 'not_a_reviewer', 'Only a reviewer of this action can preview an edit.');
      if (action.status !== 'pending')
        throw new Problem(409, 'not_pending', `This action is ${action.status}.`);

      const payload = { ...payloadOf(action), id: editId(action.id), salt: randomHex(), args: body.args };
      const answer = await parts.evaluate({ payload, edit: editBy(caller.id, action, null), facts: null });
      if (answer instanceof Error)
        throw new Problem(503, 'unavailable', 'The policy service cannot be reached.', 1);
      const preview = Preview.parse(answer.data);
      const isBarred =
        answer.data.barred.includes(personTag(payload.id, caller.id)) ||
        isOnOwnBehalf(await reads.account(accountKey(caller.tenant, caller.id)), state);
      const counts =
        !isBarred &&
        !needsPasskey(preview) &&
        (preview.verdict !== 'ask' ||
          isReviewer(caller, { ...preview, owner: action.owner, escalatedTo: [] }));
      return { ...preview, editorMayApprove: preview.editorMayApprove && counts };
    },
  });

  route(api, 'POST /actions/:id/spot-check', {
    operationId: 'spotCheck',
    summary: 'Acknowledge or flag a call that ran unreviewed',
    params: ActionParams,
    body: Finding,
    response: { 200: Action },
    handler: async ({ caller, commit, params, body }) =>
      unlessRefused(await commit(spotCheck(caller, params.id, body))).action,
  });

  route(api, 'GET /counts', {
    operationId: 'counts',
    summary: 'How much is waiting for the caller',
    response: {
      200: Counts.extend({ emergencyReviews: z.int().describe('Those that the caller can give.') }),
    },
    async handler({ caller }) {
      const person = requirePerson(caller);
      const [counts, owed] = await Promise.all([
        inviteeOf(parts, person).then((invitee) => reads.counts(person, invitee)),
        owedBy(reads, person),
      ]);
      return { ...counts, emergencyReviews: owed.length };
    },
  });

  route(api, 'GET /stats', {
    operationId: 'stats',
    summary: 'How reviews ended and how long they took, by tool, by rule and by UTC day',
    querystring: z.strictObject({ days: z.coerce.number().int().min(1).max(90).default(7) }),
    response: { 200: Stats },
    handler: ({ caller, query }) => reads.reviews(requirePerson(caller).tenant, query.days),
  });
}
