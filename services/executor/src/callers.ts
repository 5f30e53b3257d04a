import type { Env } from '@secondkey/config';
import { requestFor, type Tool } from '@secondkey/policy-file';
import type { Payload, Trace } from '@secondkey/protocol';
import { readAnswer } from './answer.ts';
import { createSender } from './http.ts';
import type { createMcp } from './mcp.ts';
import { type Exchange, unsent } from './rules.ts';

/** Makes one attempt, unless it cannot start before `startBy`. Never throws. */
type Send = (payload: Payload, startBy: number, trace?: Trace | null) => Promise<Exchange>;

export type Callers = ReturnType<typeof createCallers>;

/** The ways to reach a tool. */
export function createCallers(env: Env) {
  const sendHttp = createSender();
  // The MCP SDK is large, so it is loaded only for a policy that uses it.
  let mcp: Promise<ReturnType<typeof createMcp>> | undefined;

  return {
    /** Does all that can fail before anything is sent. */
    async prepare({ http, mcp: run }: Tool): Promise<Send | 'changed' | 'unreachable'> {
      if (run)
        return (await (mcp ??= import('./mcp.ts').then((loaded) => loaded.createMcp(env)))).prepare(run);
      if (!http) return 'unreachable';
      return async (payload, startBy, trace) => {
        const request = requestFor(http, payload, env);
        if ('error' in request) return unsent('body_error');
        const headers = { ...trace, ...request.headers, 'idempotency-key': payload.id };
        const exchange = await sendHttp({
          ...request,
          headers,
          timeoutMs: http.timeoutMs,
          idempotent: http.idempotentMs !== null,
          startBy,
        });
        return readAnswer(exchange, http.failedWhen, Date.now());
      };
    },
    close: async () => (await mcp)?.close(),
  };
}
