import { type Action, ActionId, Context, Name } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import { endedAt, erase, personKey } from './erase.rules.ts';
import { mayManage, notAnAdmin } from '../people/principals.rules.ts';
import { noSuchAction } from '../core/refusal.rules.ts';
import { type Api, moment, problemFor, route, unlessRefused } from '../core/api.ts';

const countMax = 1000;

const Erasure = z.object({
  erased: z.array(ActionId),
  open: z.array(ActionId).describe('Actions that have not ended, and so were left.'),
  more: z.boolean().describe('Whether to ask again for the rest.'),
  cursor: z.int().optional().describe('With `before`, what to send when asking again.'),
});

export function erasureRoutes(api: Api, { reads }: Parts): void {
  /** An action's edits hold its arguments too, so they go together. */
  async function withEdits(tenant: string, id: string): Promise<Action[]> {
    const read = async (each: string | null | undefined) =>
      each ? (await reads.action(each))?.action : undefined;
    const found = await read(id);
    if (found?.tenant !== tenant) throw problemFor(noSuchAction);
    const chain = [found];
    for (let next = await read(found.supersededBy); next; next = await read(next.supersededBy))
      chain.unshift(next);
    for (let next = await read(found.supersedes); next; next = await read(next.supersedes)) chain.push(next);
    return chain;
  }

  route(api, 'POST /audit/erasures', {
    operationId: 'erase',
    summary: "Erase the content of an ended action and its edits, of a person's, or of all before a time",
    querystring: z.strictObject({ tenant: Name.optional() }),
    body: z.union(
      [
        z.strictObject({ action: ActionId }),
        z.strictObject({ onBehalfOf: Context.shape.onBehalfOf.unwrap() }),
        z.strictObject({ before: moment(0), dryRun: z.boolean().optional(), cursor: z.int().optional() }),
      ],
      'give one of action, onBehalfOf and before, which is a date such as 2026-01-31 or a time',
    ),
    response: { 200: Erasure },
    async handler(request) {
      await request.confirmCaller();
      const { caller, commit, body } = request;
      const { tenant = caller.tenant } = request.query;
      if (!mayManage(caller, tenant)) throw problemFor(notAnAdmin);
      const eraseOne = async (id: string, bytes = 0) =>
        unlessRefused(await commit(erase(caller, tenant, id, bytes))).action.id;

      if ('action' in body) {
        const erased = [];
        // The latest comes first: it alone can be open, and then nothing is erased.
        for (const { id } of await withEdits(tenant, body.action)) erased.push(await eraseOne(id));
        return { erased, open: [], more: false };
      }
      if ('before' in body) {
        const { before, dryRun, cursor = 0 } = body;
        if (before > Date.now()) throw new Problem(400, 'invalid_request', 'before: that is in the future');
        const { items, more } = await reads.proposedBefore(tenant, before, cursor, countMax);
        const actions = items.map(({ action }) => action);
        const due = actions
          .filter((action) => !action.erasedAt && endedAt(action) < before)
          .map(({ id }) => id);
        if (!dryRun) await Promise.all(due.map((id) => eraseOne(id)));
        const open = actions.filter(({ final, createdAt }) => !final && Date.parse(createdAt) < before);
        return { erased: due, open: open.map(({ id }) => id), more, cursor: items.at(-1)?.created };
      }
      const { ended, open } = await reads.onBehalfOf(tenant, personKey(body.onBehalfOf), countMax);
      const erased = await Promise.all(ended.map(({ id, bytes }) => eraseOne(id, bytes)));
      return { erased, open, more: erased.length === countMax };
    },
  });
}
