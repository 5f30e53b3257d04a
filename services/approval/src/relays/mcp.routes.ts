import { readConfig } from '@secondkey/config';
import { Duration } from '@secondkey/protocol';
import { faultLogger, Problem } from '@secondkey/runtime';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { clientLeft } from '../load/admission.ts';
import type { Parts } from '../parts.ts';
import { createCancellations } from './cancellations.ts';
import { heldCallBytes, relayFor } from './relays.ts';

const Config = z.object({ SECONDKEY_MCP_HOLD: Duration.prefault('20s') });

const confirmEveryMs = 5000;

export function serveMcp(http: FastifyInstance, { context, capacity }: Parts): void {
  const { SECONDKEY_MCP_HOLD: holdMs } = readConfig(Config, context.env);
  const { stopping } = context;
  const onFault = faultLogger(context.log, 'could not cancel a call that its MCP client had stopped');
  let cancellationsOf: ReturnType<typeof createCancellations> | undefined;

  http.route({
    method: ['GET', 'POST', 'DELETE'],
    url: '/mcp',
    schema: { hide: true },
    config: { answerBytes: heldCallBytes },
    async handler(request, reply) {
      const { method, headers, body, caller, admission, confirmSignIn } = request;
      const { url, token, signal } = relayFor(request, reply);
      // Loaded on first use, so that a gate with no MCP agents does not carry the MCP SDK.
      const { answerHttp, isListening } = await import('@secondkey/mcp-gateway');
      cancellationsOf ??= createCancellations(context.db);
      if (isListening(method, body)) {
        if (admission.over.aborted) throw clientLeft;
        if (stopping.aborted) throw new Problem(503, 'unavailable', 'The gate is stopping.');
        const open = capacity.shares.streams.tryTake(caller, 1);
        if (!open) throw capacity.refuse(caller, 'streams');
        const end = () => void reply.raw.destroy();
        stopping.addEventListener('abort', end, { signal: admission.over });
        admission.over.addEventListener('abort', open.release);
        // The gateway ends the stream when its own token is refused, but a loan knows nothing of the provider's.
        if (confirmSignIn) {
          const confirming = setInterval(() => void confirmSignIn().catch(end), confirmEveryMs);
          admission.over.addEventListener('abort', () => clearInterval(confirming));
        }
        admission.giveBack();
      }
      const asked = new Request(`${url}/mcp`, {
        method,
        headers: Object.entries(headers).map(([name, value]) => [name, String(value)]),
        signal,
      });
      const cancellations = cancellationsOf(caller);
      const options = { url, token, holdMs, consoleUrl: http.consoleUrl(), cancellations, stopping, onFault };
      return answerHttp(options, asked, body);
    },
  });
}
