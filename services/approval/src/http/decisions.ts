import { Action, editId, JsonObjectSchema, limits } from '@secondkey/protocol';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import { memoriesForVote } from '../remembering.ts';
import { cancel, resolve } from '../rules/close.ts';
import { vote } from '../rules/vote.ts';
import { ActionParams } from './actions.ts';
import { type Api, responses, unlessRefused } from './api.ts';
import { AssertionBody } from './passkeys.ts';
import { waitForVerdict } from './waiting.ts';

const comment = z.string().max(limits.commentLengthMax).optional();
const payloadHash = z.string().max(128).describe('The hash of the payload that the voter saw.');

const assertion = AssertionBody.optional();

const Ballot = z.discriminatedUnion('decision', [
  z.strictObject({
    decision: z.literal('approve'),
    payloadHash,
    comment,
    assertion,
    remember: z
      .boolean()
      .optional()
      .describe("Lets it stand for later calls, as the action's `rememberable` says."),
  }),
  z.strictObject({ decision: z.literal('reject'), payloadHash, comment, assertion }),
  z.strictObject({
    decision: z.literal('edit'),
    payloadHash,
    comment,
    assertion,
    args: JsonObjectSchema.describe('All of the new arguments. An edit cannot change the tool.'),
  }),
]);

/** What people, and an agent that changes its mind, do to an action. */
export function decisionRoutes(api: Api, parts: Parts): void {
  const onAction = { params: ActionParams, response: responses({ 200: Action }) };

  api.post(
    '/actions/:id/votes',
    {
      schema: {
        ...onAction,
        operationId: 'vote',
        summary: 'Approve, reject or edit. An edit answers with the new action',
        body: Ballot,
      },
    },
    async ({ caller, commit, params: { id }, body }, reply) => {
      const remembers = body.decision === 'approve' && body.remember;
      const rememberIn = remembers ? await memoriesForVote(parts.reads, caller, id) : undefined;
      const cast = async () => unlessRefused(await commit(vote(caller, id, { ...body, rememberIn }))).action;
      return body.decision === 'edit' ? waitForVerdict(parts, reply, editId(id), cast) : cast();
    },
  );

  api.post(
    '/actions/:id/cancel',
    {
      schema: {
        ...onAction,
        operationId: 'cancel',
        summary: 'Cancel an action that has not been claimed',
        body: z.strictObject({ comment }).nullish(),
      },
    },
    async ({ caller, commit, params, body }) =>
      unlessRefused(await commit(cancel(caller, params.id, body?.comment))).action,
  );

  api.post(
    '/actions/:id/resolution',
    {
      schema: {
        ...onAction,
        operationId: 'resolve',
        summary: 'Say whether an unknown call took effect',
        body: z.strictObject({ outcome: z.enum(['executed', 'failed']), comment }),
      },
    },
    async ({ caller, commit, params, body }) =>
      unlessRefused(await commit(resolve(caller, params.id, body))).action,
  );
}
