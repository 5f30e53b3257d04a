import { isIPv6 } from 'node:net';
import { readConfig } from '@secondkey/config';
import { Duration } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import { type Auth, unauthenticated } from '../sign-in/auth.ts';
import { admitTo } from './admission.ts';

const Config = z.object({ SECONDKEY_MCP_HOLD: Duration.prefault('20s') });
/** What a small call counts for while it is held. */
const heldCallBytes = 4096;

/** The MCP gateway, as a client of this process's own API with the agent's own token. */
export function serveMcp(http: FastifyInstance, { context, capacity }: Parts, auth: Auth): void {
  const { SECONDKEY_MCP_HOLD: holdMs } = readConfig(Config, context.env);

  const admit = admitTo(http, capacity, 'mcp_bytes');
  http.addHook('onRequest', async (request, reply) => {
    reply.header('cache-control', 'no-store');
    const { origin, authorization } = request.headers;
    if (origin !== undefined && origin !== auth.origin() && !auth.settings.corsOrigins.includes(origin)) {
      throw new Problem(403, 'cross_site', 'Pages of this origin cannot use /mcp.');
    }
    // With this header there, the console's cookie is never looked at.
    if (authorization === undefined) throw unauthenticated("Send an agent's token as Authorization: Bearer.");
    const { principal: caller } = await auth.authenticate(request);
    if (caller.kind !== 'agent')
      throw new Problem(403, 'forbidden', "/mcp takes an agent's token, not a person's.");
    await admit(caller, request, reply);
  });

  http.route({
    method: ['GET', 'POST', 'DELETE'],
    url: '/mcp',
    schema: { hide: true },
    config: { answerBytes: heldCallBytes },
    async handler(request, reply) {
      const { method, headers, body } = request;
      const gone = new AbortController();
      reply.raw.once('close', () => gone.abort());
      const url = ownUrl(request);
      const token = headers.authorization?.replace(/^Bearer +/i, '') ?? '';
      // Loaded on first use, so that a gate with no MCP agents does not carry the MCP SDK.
      const { answerHttp } = await import('@secondkey/mcp-gateway');
      const asked = new Request(`${url}/mcp`, {
        method,
        headers: Object.entries(headers).map(([name, value]) => [name, String(value)]),
        signal: gone.signal,
      });
      return answerHttp({ url, token, holdMs }, asked, body);
    },
  });
}

/** From the socket and never from a header, since the agent's token is sent there. */
function ownUrl({ socket: { localAddress = '', localPort } }: FastifyRequest): string {
  return `http://${isIPv6(localAddress) ? `[${localAddress}]` : localAddress}:${localPort}`;
}
