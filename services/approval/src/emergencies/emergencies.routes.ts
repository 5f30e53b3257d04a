import { Emergency } from '@secondkey/protocol';
import { z } from 'zod';
import { Finding } from '../oversight/reviewing.routes.ts';
import type { Parts } from '../parts.ts';
import { declarersOf, reviewEmergency } from './emergency.rules.ts';
import { ActionParams, readAction } from '../actions/actions.routes.ts';
import { type Api, requirePerson, route, unlessRefused } from '../core/api.ts';

const response = { 200: z.object({ items: z.array(Emergency) }) };

export function emergencyRoutes(api: Api, parts: Parts): void {
  route(api, 'GET /emergencies', {
    operationId: 'listEmergencies',
    summary: "The emergency approvals that await a review, newest first, or all of one action's",
    querystring: z.strictObject({ action: ActionParams.shape.id.optional() }),
    response,
    async handler({ caller, query }) {
      const all = await parts.reads.emergencies(requirePerson(caller).tenant);
      return {
        items: all.filter(({ action, status }) =>
          query.action ? action === query.action : status !== 'reviewed',
        ),
      };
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
      return { items: unlessRefused(await commit(reviewEmergency(caller, id, declarers, body))) };
    },
  });
}
