import { JsonError, limits, parseJson } from '@secondkey/protocol';
import { Agent, type Dispatcher } from 'undici';
import type { Exchange } from './rules.ts';

interface HttpCall {
  method: string;
  url: string;
  headers: Record<string, string>;
  body: string | undefined;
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
export function createSender(): (call: HttpCall) => Promise<HttpExchange> {
  const timeouts = { connectTimeout: limits.grantMs, headersTimeout: 0, bodyTimeout: 0 };
  const pooled = new Agent(timeouts);
  // A server may close an idle connection just as it is reused, which would make a sound call `unknown`.
  const fresh = new Agent({ ...timeouts, pipelining: 0 });

  return ({ method, url, headers, body, timeoutMs, idempotent, startBy }) =>
    new Promise((resolve) => {
      const chunks: Buffer[] = [];
      let bytes = 0;
      let httpStatus: number | null = null;
      let answerHeaders: HttpExchange['headers'] = {};
      let timer: NodeJS.Timeout | undefined;

      function end(error: string | null): void {
        clearTimeout(timer);
        const answer = Buffer.concat(chunks, Math.min(bytes, limits.responseBytesMax));
        const truncated = httpStatus !== null && error !== null;
        const sent = timer !== undefined;
        resolve({ sent, httpStatus, headers: answerHeaders, error, truncated, result: toResult(answer) });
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
      (idempotent ? pooled : fresh).dispatch(request, handler);
    });
}

/** JSON if it parses unchanged, else text, so that any answer can be stored and signed. */
export function toResult(answer: Buffer): unknown {
  if (answer.length === 0) return null;
  const text = new TextDecoder().decode(answer);
  try {
    return parseJson(text);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    return text.replaceAll('\0', '\uFFFD');
  }
}
