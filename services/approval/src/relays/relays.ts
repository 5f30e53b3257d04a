// What the routes share that speak an agent's own protocol, as clients of this process's API with the agent's token.
import { isIPv6 } from 'node:net';
import { finished } from 'node:stream';
import { Problem } from '@secondkey/runtime';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Parts } from '../parts.ts';
import { type Auth, unauthenticated } from '../sign-in/auth.ts';
import { challenge, createMcpSignIn, mcpPath } from '../sign-in/mcp-sign-in.ts';
import { admitTo } from '../load/admission.ts';

/** What a small call counts for while it is held. */
export const heldCallBytes = 4096;

declare module 'fastify' {
  interface FastifyInstance {
    /** For the links that a relay gives. */
    consoleUrl: () => string;
  }
  interface FastifyRequest {
    /** Set where a loan stands in for the provider's token. It throws once that token would be refused. */
    confirmSignIn?: () => Promise<unknown>;
  }
}

export function admitAgents(http: FastifyInstance, parts: Parts, auth: Auth): void {
  const admit = admitTo(http, parts.capacity, 'mcp_bytes');
  http.decorate('consoleUrl', auth.origin);
  http.decorateRequest('confirmSignIn');
  const agentSignedIn = createMcpSignIn(parts, auth);
  http.addHook('onError', async (request, reply, error) => {
    if (request.routeOptions.url === mcpPath && error instanceof Problem && error.status === 401)
      challenge(reply, auth, error.message);
  });
  http.addHook('onRequest', async (request, reply) => {
    reply.header('cache-control', 'no-store');
    const path = request.routeOptions.url;
    const { origin, authorization } = request.headers;
    if (origin !== undefined && origin !== auth.origin() && !auth.settings.corsOrigins.includes(origin)) {
      throw new Problem(403, 'cross_site', `Pages of this origin cannot use ${path}.`);
    }
    // With this header there, the console's cookie is never looked at.
    if (authorization === undefined) throw unauthenticated("Send an agent's token as Authorization: Bearer.");
    const agent = path === mcpPath ? await agentSignedIn(authorization) : undefined;
    if (agent) {
      // The provider's token goes no further than this.
      const { token, end } = auth.loans.lend(agent);
      request.headers.authorization = `Bearer ${token}`;
      request.confirmSignIn = () => agentSignedIn(authorization);
      finished(reply.raw, end);
    }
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
