import { type Emergency, isFlagged, ShownEmergency } from '@secondkey/protocol';
import { z } from 'zod';
import { Finding } from '../oversight/reviewing.routes.ts';
import type { Parts } from '../parts.ts';
import { declarersOf, isOwed, reviewEmergency } from './emergency.rules.ts';
import { owedBy, show } from './showing.ts';
import { ActionParams, readAction } from '../actions/actions.routes.ts';
import { type Api, requirePerson, route, unlessRefused } from '../core/api.ts';

const response = { 200: z.object({ items: z.array(ShownEmergency) }) };

export function emergencyRoutes(api: Api, parts: Parts): void {
  const { reads } = parts;

  route(api, 'GET /emergencies', {
    operationId: 'listEmergencies',
    summary: 'The emergency approvals that await a review, newest first',
    querystring: z
      .strictObject({
        action: ActionParams.shape.id.optional().describe("All of one action's instead."),
        flagged: z.literal('true').optional().describe('All that any seat has flagged instead.'),
        awaiting: z
          .literal('me')
          .optional()
          .describe('Only those that the caller can review, soonest due first.'),
      })
      .refine((query) => Object.keys(query).length <= 1, 'give only one of action, flagged and awaiting'),
    response,
    async handler({ caller, query }) {
      const person = requirePerson(caller);
      if (query.awaiting) return { items: await owedBy(reads, person) };
      const isWanted = (emergency: Emergency) =>
        query.action ? emergency.action === query.action : (query.flagged ? isFlagged : isOwed)(emergency);
      return { items: await show(reads, person, (await reads.emergencies(person.tenant)).filter(isWanted)) };
    },
  });

  route(api, 'POST /actions/:id/emergency-review', {
    operationId: 'reviewEmergency',
    summary: 'Review an emergency approval, in a seat that it skipped',
    params: ActionParams,
    body: Finding,
    response,
    async handler({ caller, commit, params: { id }, body }) {
      const declarers = declarersOf(await readAction(parts, caller, id));
      const all = unlessRefused(await commit(reviewEmergency(caller, id, declarers, body)));
      return { items: await show(reads, caller, all) };
    },
  });
}
