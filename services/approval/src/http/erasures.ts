import { type Action, ActionId, Context, Name } from '@secondkey/protocol';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import { erase, personKey } from '../rules/erase.ts';
import { mayManage, notAnAdmin } from '../rules/principals.ts';
import { noSuchAction } from '../rules/refusal.ts';
import { type Api, problemFor, responses, unlessRefused } from './api.ts';

const countMax = 1000;

const Erasure = z.object({
  erased: z.array(ActionId),
  open: z.array(ActionId).describe("The person's actions that have not ended, and so were left."),
  more: z.boolean().describe('Whether to ask again for the rest.'),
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

  api.post(
    '/audit/erasures',
    {
      schema: {
        operationId: 'erase',
        summary:
          'Erase the content of an ended action and its edits, or of all that were on behalf of a person',
        querystring: z.strictObject({ tenant: Name.optional() }),
        body: z.union(
          [
            z.strictObject({ action: ActionId }),
            z.strictObject({ onBehalfOf: Context.shape.onBehalfOf.unwrap() }),
          ],
          'give either action or onBehalfOf',
        ),
        response: responses({ 200: Erasure }),
      },
    },
    async (request) => {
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
      const { ended, open } = await reads.onBehalfOf(tenant, personKey(body.onBehalfOf), countMax);
      const erased = await Promise.all(ended.map(({ id, bytes }) => eraseOne(id, bytes)));
      return { erased, open, more: erased.length === countMax };
    },
  );
}
