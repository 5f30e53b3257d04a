import type { Principal } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { type Api, requirePerson, route } from '../core/api.ts';
import { Refused } from '../core/refusal.rules.ts';
import { accountKey } from '../core/state.rules.ts';
import type { Parts } from '../parts.ts';
import { fateOf } from './fate.rules.ts';
import { createFates } from './fates.sql.ts';

const RequestId = z.string().regex(/^[0-9a-f]{32}$/);

const keyOf = ({ tenant, id }: Principal) => accountKey(tenant, id);

/** Keeps the fate of each change that a person sends with an id, for when its answer is lost on the way back. */
export function requestRoutes(api: Api, { context }: Parts): void {
  const fates = createFates(context.db);
  const running = new WeakMap<FastifyRequest, { id: string; committed: unknown[] }>();

  api.addHook('preHandler', async (request) => {
    const { caller, commit, method, headers } = request;
    if (method === 'GET' || caller.kind !== 'person' || !headers['secondkey-request']) return;
    const { data: id } = RequestId.safeParse(headers['secondkey-request']);
    if (!id) throw new Problem(400, 'invalid_request', 'Secondkey-Request must be 32 hexadecimal digits.');
    // A browser or a proxy may send a request again by itself.
    if (!(await fates.begin(keyOf(caller), id)))
      throw new Problem(409, 'request_spent', 'This request has arrived before, or was withdrawn.');
    const committed: unknown[] = [];
    running.set(request, { id, committed });
    request.commit = async (command) => {
      const result = await commit(command);
      if (!(result instanceof Refused)) committed.push(result);
      return result;
    };
  });

  api.addHook('onSend', async (request, { statusCode }, payload) => {
    const begun = running.get(request);
    if (!begun) return;
    running.delete(request);
    const body: unknown = typeof payload === 'string' && payload ? JSON.parse(payload) : undefined;
    const fate = fateOf(statusCode, body, begun.committed, request.url.startsWith('/v1/actions/'));
    // The answer itself may well arrive, so it is sent all the same.
    await fates
      .end(keyOf(request.caller), begun.id, fate)
      .catch((error: unknown) => request.log.warn({ err: error }, 'could not keep the fate of a request'));
  });

  route(api, 'POST /requests/:id/settle', {
    hide: true,
    params: z.object({ id: RequestId }),
    // An age, since the sender's clock may be wrong.
    body: z.strictObject({ ageMs: z.int().nonnegative() }),
    handler: ({ caller, params, body }) =>
      fates.settle(keyOf(requirePerson(caller)), params.id, Date.now() - body.ageMs),
  });
}
