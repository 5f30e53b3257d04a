import { isInForce } from '@secondkey/authority';
import { Remembered, Name, type Principal } from '@secondkey/protocol';
import { z } from 'zod';
import { type Api, PageLimit, pageOf, route, unlessRefused } from '../core/api.ts';
import { canSee } from '../core/audience.rules.ts';
import { accountKey, type Kept } from '../core/state.rules.ts';
import type { Parts } from '../parts.ts';
import { mayRevoke, revoke } from './remembered.rules.ts';

const placeOf = ({ voter, id }: Kept) => `${voter.at} ${id}`;

export function rememberedRoutes(api: Api, { reads }: Parts): void {
  /** The words come from the action, so that erasing it erases them. */
  async function describe(caller: Principal, kept: Kept): Promise<Remembered> {
    const { id, key, rule, agent, action, voter, expiresAt, max, used } = kept;
    const approved = (await reads.action(action))?.action;
    const offer = approved?.rememberable?.find((one) => one.key === key);
    const { reason = '', by = null, value = null, each } = offer ?? {};
    const call = caller.kind === 'person' && {
      summary: approved?.summary ?? approved?.tool,
      runId: approved?.context.runId,
    };
    const words = { reason, by, value, each, ...call };
    const vote = { action, voter: voter.id, at: voter.at };
    return {
      id,
      tenant: caller.tenant,
      agent,
      rule,
      ...words,
      ...vote,
      expiresAt,
      max,
      used,
      mayRevoke: mayRevoke(caller, kept),
    };
  }

  route(api, 'GET /remembered', {
    operationId: 'listRemembered',
    summary: 'List the remembered approvals in force, newest first',
    querystring: z.strictObject({ cursor: z.string().max(100).optional(), limit: PageLimit }),
    response: { 200: pageOf(Remembered) },
    async handler({ caller, query: { cursor, limit } }) {
      const { tenant } = caller;
      const isShown = (kept: Kept) =>
        canSee(caller, { ...kept, tenant, asks: [kept], escalatedTo: [], edit: null });
      const kept = (await reads.memories(tenant))
        .flatMap(({ approvals }) => approvals)
        .filter((each) => isShown(each) && (!cursor || placeOf(each) < cursor));
      const voters = await Promise.all(kept.map(({ voter }) => reads.account(accountKey(tenant, voter.id))));
      const inForce = kept
        .filter((each, index) => isInForce(each, voters[index], Date.now()))
        .sort((one, other) => (placeOf(one) < placeOf(other) ? 1 : -1));
      const page = inForce.slice(0, limit);
      const last = inForce.length > limit ? page.at(-1) : undefined;
      return {
        items: await Promise.all(page.map((each) => describe(caller, each))),
        nextCursor: last ? placeOf(last) : null,
      };
    },
  });

  route(api, 'DELETE /remembered/:id', {
    operationId: 'revoke',
    summary: 'End a remembered approval at once',
    params: z.object({ id: Name }),
    response: { 204: z.null() },
    handler: async ({ caller, commit, params }, reply) =>
      reply.status(204).send(unlessRefused(await commit(revoke(caller, params.id)))),
  });
}
