import { ActionId, actionId } from '@secondkey/protocol';
import { z } from 'zod';
import { type Api, route, unlessRefused } from '../core/api.ts';
import type { Parts } from '../parts.ts';
import { ActionParams } from './actions.routes.ts';
import { noteDelivery } from './outcome.rules.ts';

export function seriesRoutes(api: Api, { context, reads }: Parts): void {
  route(api, 'GET /series/:name', {
    operationId: 'getSeries',
    summary: 'How far the caller has got in the idempotency keys NAME.1, NAME.2 and so on',
    params: z.object({
      name: z.string().regex(/^[\w-]{1,128}$/, 'use up to 128 letters, digits, _ and -'),
    }),
    response: {
      200: z.object({
        length: z.int(),
        lastId: ActionId.nullable(),
        isDelivered: z.boolean().describe('Whether the last one, or its edit, has had a delivery.'),
      }),
    },
    async handler({ caller: { tenant, id: agent }, params: { name } }) {
      const idAt = (place: number) =>
        actionId({ ...context.trust, tenant, agent, idempotencyKey: `${name}.${place}` });
      const length = await lengthOf(async (place) => (await reads.action(idAt(place))) !== undefined);
      let last = await reads.action(idAt(length));
      while (last?.action.supersededBy) last = await reads.action(last.action.supersededBy);
      return { length, lastId: length > 0 ? idAt(length) : null, isDelivered: last?.isDelivered ?? false };
    },
  });

  route(api, 'POST /actions/:id/delivery', {
    operationId: 'noteDelivery',
    summary: "Notes that the agent has had the action's outcome, which its series then shows",
    params: ActionParams,
    response: { 200: z.object({ id: ActionId }) },
    async handler({ caller, params: { id }, commit }) {
      unlessRefused(await commit(noteDelivery(caller, id)));
      return { id };
    },
  });
}

/** Doubles and then halves, so that a read which is polled for months stays quick. */
async function lengthOf(isTaken: (place: number) => Promise<boolean>): Promise<number> {
  let [taken, free] = [0, 1];
  while (await isTaken(free)) [taken, free] = [free, free * 2];
  while (free - taken > 1) {
    const middle = (taken + free) / 2;
    if (await isTaken(middle)) taken = middle;
    else free = middle;
  }
  return taken;
}
