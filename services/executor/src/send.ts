import type { Env } from '@secondkey/config';
import { connections, decompress } from '@secondkey/outbound';
import type { HttpRequest } from '@secondkey/policy-file';
import { limits } from '@secondkey/protocol';
import type { Dispatcher } from 'undici';
import { toResult } from './result.ts';
import type { Exchange } from './rules.ts';

interface HttpCall extends HttpRequest {
  timeoutMs: number;
  idempotent: boolean;
  /** The grant's end. A request that has no connection by then is not sent. */
  startBy: number;
}

export interface HttpExchange extends Exchange {
  /** Of the answer, by lowercase name. */
  headers: Record<string, string | string[] | undefined>;
}

/** Names the cause in a receipt. The HTTP client's own messages quote addresses from the environment. */
const stop = (code: string) => Object.assign(new Error(code), { code });

/** Sends a request once, follows no redirect and never throws. */
export function createSender(env: Env): (call: HttpCall) => Promise<HttpExchange> {
  const timeouts = { connectTimeout: limits.grantMs, headersTimeout: 0, bodyTimeout: 0 };
  const pooled = connections(env, timeouts);
  // A server may close an idle connection just as it is reused, which would make a sound call `unknown`.
  const fresh = connections(env, { ...timeouts, pipelining: 0 });

  return ({ method, url, headers, body, tls, timeoutMs, idempotent, startBy }) =>
    new Promise((resolve) => {
      const chunks: Buffer[] = [];
      let bytes = 0;
      let httpStatus: number | null = null;
      let answerHeaders: HttpExchange['headers'] = {};
      let timer: NodeJS.Timeout | undefined;

      function end(fault: string | null): void {
        clearTimeout(timer);
        const received = Buffer.concat(chunks, Math.min(bytes, limits.responseBytesMax));
        const answer = decompress(received, answerHeaders['content-encoding']);
        const error = fault ?? (typeof answer === 'string' ? answer : null);
        const truncated = httpStatus !== null && error !== null;
        const result =
          typeof answer === 'string' ? null : toResult(answer, answerHeaders['content-type'], truncated);
        resolve({ sent: timer !== undefined, httpStatus, headers: answerHeaders, error, truncated, result });
      }

      const handler: Dispatcher.DispatchHandler = {
        // Called with the connection open, just before the first byte is written.
        onRequestStart(controller) {
          if (timer) return controller.abort(stop('reset'));
          if (Date.now() >= startBy) return controller.abort(stop('grant_expired'));
          timer = setTimeout(() => controller.abort(stop('timeout')), timeoutMs);
        },
        onResponseStart(_controller, status, received) {
          if (status < 200) return;
          httpStatus = status;
          answerHeaders = received;
        },
        onResponseData(controller, chunk) {
          chunks.push(chunk);
          bytes += chunk.length;
          if (bytes > limits.responseBytesMax) controller.abort(stop('too_large'));
        },
        onResponseEnd: () => end(null),
        onResponseError: (_controller, error: NodeJS.ErrnoException) => end(error.code ?? error.name),
      };
      const { origin, pathname, search } = new URL(url);
      const request = { origin, path: pathname + search, method, headers, body, idempotent: false };
      (idempotent ? pooled : fresh)(tls).dispatch(request, handler);
    });
}
