import { Action, Name, type Principal, SpotCheck, Status, ToolName } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import { z } from 'zod';
import { withHoldUp } from '../reviews/hold-ups.ts';
import { inviteeOf } from '../reviews/inbox.sql.ts';
import type { Parts } from '../parts.ts';
import { noSuchAction } from '../core/refusal.rules.ts';
import { canSee } from '../core/audience.rules.ts';
import type { ActionState } from '../core/state.rules.ts';
import { withEmergencyReviews } from '../emergencies/showing.ts';
import { sortKey } from './actions.sql.ts';
import { answerBytes } from '../load/admission.ts';
import { type Api, PageLimit, Period, pageOf, problemFor, route } from '../core/api.ts';
import { WaitQuery, waitFor } from './waiting.ts';

/** Any text that could be an id. One that names no action is a 404, whatever its shape. */
export const ActionParams = z.object({
  id: z.string().regex(/^[A-Za-z0-9][\w-]{0,127}$/, 'expected an action id'),
});

export const ListQuery = z.strictObject({
  status: z
    .string()
    .transform((list) => list.split(','))
    .pipe(z.array(Status))
    .optional()
    .describe('One status, or several with commas between.'),
  tool: ToolName.optional(),
  agent: Name.optional(),
  spotCheck: SpotCheck.shape.status.optional(),
  emergency: z
    .enum(['any', 'flagged'])
    .optional()
    .describe('Approved in an emergency, or also flagged for it.'),
  q: z
    .string()
    .trim()
    .max(200)
    .regex(/^\P{Cc}*$/u, 'holds a control character')
    .optional()
    .describe(
      'Words, whole names and amounts, and phrases in quotes, in the call, its reasons or its comments. Or an id.',
    ),
  ...Period.shape,
  decidedBy: Name.optional().describe('Someone who voted on it, covered it, cancelled it or resolved it.'),
  runId: z.string().max(4096).optional(),
  observed: z.enum(['ask', 'block']).optional().describe('A verdict that was observed and not enforced.'),
  observedRule: z.string().max(128).optional().describe('The rule that gave one, as `/v1/stats` names it.'),
  awaiting: z
    .literal('me')
    .optional()
    .describe('Only what the caller could help to approve, soonest deadline first.'),
  order: z.literal('marks').optional().describe('Puts the calls that left marks first, as for a whole run.'),
  cursor: z
    .string()
    .regex(/^\d{1,15}(\.\d{1,15})?$/, 'pass nextCursor as it was given')
    .optional(),
  limit: PageLimit,
});

export async function readAction({ reads }: Parts, caller: Principal, id: string): Promise<ActionState> {
  const state = await reads.action(id);
  if (!state || !canSee(caller, state.action)) throw problemFor(noSuchAction);
  return state;
}

export function actionRoutes(api: Api, parts: Parts): void {
  const { reads } = parts;

  route(api, 'GET /actions/:id', {
    operationId: 'getAction',
    summary: 'Read an action, or wait for it to settle',
    params: ActionParams,
    querystring: WaitQuery,
    response: { 200: Action },
    handler: async ({ caller, params: { id }, query }, reply) =>
      withHoldUp(
        parts,
        await waitFor(parts, reply, id, query, async () =>
          withEmergencyReviews(caller, await readAction(parts, caller, id)),
        ),
      ),
  });

  route(api, 'GET /actions', {
    operationId: 'listActions',
    summary: 'List actions, newest first',
    querystring: ListQuery,
    response: { 200: pageOf(Action) },
    config: { answerBytes: answerBytes.page },
    async handler({ caller, query }) {
      if (query.order && query.awaiting)
        throw new Problem(400, 'invalid_request', 'order cannot go with awaiting, which has its own.');
      const awaiting = query.awaiting && (await inviteeOf(parts, caller));
      const filter = { ...query, awaiting, after: query.cursor?.split('.').map(Number) };
      const { items, last } = await reads.actions(caller, filter);
      return {
        items: items.map((state) => withEmergencyReviews(caller, state)),
        nextCursor: last ? sortKey(last, filter).join('.') : null,
      };
    },
  });
}
