import { readConfig } from '@secondkey/config';
import { Duration } from '@secondkey/protocol';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import { heldCallBytes, relayFor } from './relays.ts';

const Config = z.object({ SECONDKEY_MCP_HOLD: Duration.prefault('20s') });

export function serveMcp(http: FastifyInstance, { context }: Parts): void {
  const { SECONDKEY_MCP_HOLD: holdMs } = readConfig(Config, context.env);

  http.route({
    method: ['GET', 'POST', 'DELETE'],
    url: '/mcp',
    schema: { hide: true },
    config: { answerBytes: heldCallBytes },
    async handler(request, reply) {
      const { method, headers, body } = request;
      const { url, token, signal } = relayFor(request, reply);
      // Loaded on first use, so that a gate with no MCP agents does not carry the MCP SDK.
      const { answerHttp } = await import('@secondkey/mcp-gateway');
      const asked = new Request(`${url}/mcp`, {
        method,
        headers: Object.entries(headers).map(([name, value]) => [name, String(value)]),
        signal,
      });
      return answerHttp({ url, token, holdMs }, asked, body);
    },
  });
}
