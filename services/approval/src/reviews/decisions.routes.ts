import { Action, editId, JsonObjectSchema, limits } from '@secondkey/protocol';
import { z } from 'zod';
import { ActionParams } from '../actions/actions.routes.ts';
import { cancel, resolve } from '../actions/close.rules.ts';
import { waitForVerdict } from '../actions/waiting.ts';
import { type Api, route, unlessRefused } from '../core/api.ts';
import { refusalStatus, Refused } from '../core/refusal.rules.ts';
import { answerBytes } from '../load/admission.ts';
import type { Parts } from '../parts.ts';
import { makeChange } from '../people/changing.ts';
import { AssertionBody } from '../people/passkeys.routes.ts';
import { voteOf } from './voting.ts';

const comment = z.string().max(limits.commentLengthMax).optional();
const payloadHash = z.string().max(128).describe('The hash of the payload that the voter saw.');

const assertion = AssertionBody.optional();

const Ballot = z.discriminatedUnion('decision', [
  z
    .strictObject({
      decision: z.literal('approve'),
      payloadHash,
      comment,
      assertion,
      remember: z
        .boolean()
        .optional()
        .describe("Lets it stand for later calls, as the action's `rememberable` says."),
      emergency: z
        .boolean()
        .optional()
        .describe(
          'Stands for the empty seats of each rule that allows it. The comment must give the reason.',
        ),
    })
    .refine(
      ({ remember, emergency }) => !(remember && emergency),
      'an emergency approval cannot be remembered',
    ),
  z.strictObject({ decision: z.literal('reject'), payloadHash, comment, assertion }),
  z.strictObject({
    decision: z.literal('edit'),
    payloadHash,
    comment,
    assertion,
    args: JsonObjectSchema.describe('All of the new arguments. An edit cannot change the tool.'),
  }),
]);

const votesMax = 200;
const votesAtOnce = 8;

const Votes = z.strictObject({
  votes: z
    .array(
      z.strictObject({
        ...ActionParams.shape,
        decision: z.enum(['approve', 'reject']),
        payloadHash,
        comment,
      }),
    )
    .min(1)
    .max(votesMax),
});

const Voted = z.union([
  z.object({ id: z.string(), action: Action }),
  z.object({ id: z.string(), problem: z.object({ status: z.int(), code: z.string(), detail: z.string() }) }),
]);

const answerFull = new Refused('too_large', 'The answer was full, so this vote was not cast. Send it again.');

/** What people, and an agent that changes its mind, do to an action. */
export function decisionRoutes(api: Api, parts: Parts): void {
  const onAction = { params: ActionParams, response: { 200: Action } };

  route(api, 'POST /actions/:id/votes', {
    ...onAction,
    operationId: 'vote',
    summary: 'Approve, reject or edit. An edit answers with the new action',
    body: Ballot,
    async handler({ caller, commit, params: { id }, body }, reply) {
      const cast = async () => unlessRefused(await commit(await voteOf(parts, caller, id, body))).action;
      if (body.decision === 'edit') return waitForVerdict(parts, reply, editId(id), cast);
      const action = await cast();
      return action.runBy === 'approval' && action.status === 'approved' ? makeChange(parts, action) : action;
    },
  });

  route(api, 'POST /votes', {
    operationId: 'voteMany',
    summary: 'Approve or reject several actions. Each vote counts or is refused by itself',
    body: Votes,
    response: { 200: z.object({ items: z.array(Voted) }) },
    config: { answerBytes: answerBytes.page },
    async handler({ caller, commit, body: { votes } }) {
      let bytes = 0;
      async function cast({ id, ...ballot }: (typeof votes)[number]): Promise<z.infer<typeof Voted>> {
        const result =
          bytes > answerBytes.page
            ? answerFull
            : await commit(await voteOf(parts, caller, id, { ...ballot, isOneOfMany: true }));
        if (result instanceof Refused)
          return {
            id,
            problem: { status: refusalStatus[result.code], code: result.code, detail: result.message },
          };
        bytes += JSON.stringify(result.action).length;
        return { id, action: result.action };
      }

      const items: z.infer<typeof Voted>[] = [];
      while (items.length < votes.length)
        items.push(...(await Promise.all(votes.slice(items.length, items.length + votesAtOnce).map(cast))));
      return { items };
    },
  });

  route(api, 'POST /actions/:id/cancel', {
    ...onAction,
    operationId: 'cancel',
    summary: 'Cancel an action that has not been claimed',
    body: z.strictObject({ comment }).nullish(),
    handler: async ({ caller, commit, params, body }) =>
      unlessRefused(await commit(cancel(caller, params.id, body?.comment))).action,
  });

  route(api, 'POST /actions/:id/resolution', {
    ...onAction,
    operationId: 'resolve',
    summary: 'Say whether an unknown call took effect',
    body: z.strictObject({ outcome: z.enum(['executed', 'failed']), comment }),
    handler: async ({ caller, commit, params, body }) =>
      unlessRefused(await commit(resolve(caller, params.id, body))).action,
  });
}
