// What the routes share that speak an agent's own protocol, as clients of this process's API with the agent's token.
import { isIPv6 } from 'node:net';
import { Problem } from '@secondkey/runtime';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Parts } from '../parts.ts';
import { type Auth, unauthenticated } from '../sign-in/auth.ts';
import { admitTo } from '../load/admission.ts';

/** What a small call counts for while it is held. */
export const heldCallBytes = 4096;

export function admitAgents(http: FastifyInstance, { capacity }: Parts, auth: Auth): void {
  const admit = admitTo(http, capacity, 'mcp_bytes');
  http.addHook('onRequest', async (request, reply) => {
    reply.header('cache-control', 'no-store');
    const path = request.routeOptions.url;
    const { origin, authorization } = request.headers;
    if (origin !== undefined && origin !== auth.origin() && !auth.settings.corsOrigins.includes(origin)) {
      throw new Problem(403, 'cross_site', `Pages of this origin cannot use ${path}.`);
    }
    // With this header there, the console's cookie is never looked at.
    if (authorization === undefined) throw unauthenticated("Send an agent's token as Authorization: Bearer.");
    const { principal: caller } = await auth.authenticate(request);
    if (caller.kind !== 'agent')
      throw new Problem(403, 'forbidden', `${path} takes an agent's token, not a person's.`);
    request.caller = caller;
    await admit(caller, request, reply);
  });
}

/** `signal` aborts when the agent has gone. */
export function relayFor(request: FastifyRequest, reply: FastifyReply) {
  const gone = new AbortController();
  reply.raw.once('close', () => gone.abort());
  const token = request.headers.authorization?.replace(/^Bearer +/i, '') ?? '';
  return { url: ownUrl(request), token, signal: gone.signal };
}

/** From the socket and never from a header, since the agent's token is sent there. */
function ownUrl({ socket: { localAddress = '', localPort } }: FastifyRequest): string {
  return `http://${isIPv6(localAddress) ? `[${localAddress}]` : localAddress}:${localPort}`;
}
