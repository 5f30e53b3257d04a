import type { Env } from '@secondkey/config';
import { connections, createTokens, decompress, NoToken, retryAfterMs } from '@secondkey/outbound';
import {
  type HttpRequest,
  type HttpRun,
  type Job as JobTerms,
  pollFor,
  requestFor,
} from '@secondkey/policy-file';
import { limits, type Payload, sha256 } from '@secondkey/protocol';
import type { Dispatcher } from 'undici';
import { type HttpExchange, readAnswer, responseIn, resultOf } from '../answer.ts';
import { toResult } from '../result.ts';
import { type Exchange, type Job, unsent } from '../rules.ts';
import type { Kind } from './kind.ts';

interface HttpCall extends HttpRequest {
  timeoutMs: number;
  idempotent: boolean;
  /** The grant's end. A request that has no connection by then is not sent. */
  startBy: number;
}

/** Names the cause in a receipt. The HTTP client's own messages quote addresses from the environment. */
const stop = (code: string) => Object.assign(new Error(code), { code });

/** Sends a request once, follows no redirect and never throws. */
function createSender(env: Env): (call: HttpCall) => Promise<HttpExchange> {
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

/** With these, a job that is not found now may be in a moment. */
const notNow = [401, 408, 425, 429];

const originOf = ({ url }: HttpRequest) => sha256(new URL(url).origin);

export function httpKind(env: Env): Kind<HttpRun> {
  const send = createSender(env);
  const tokens = createTokens(env);

  const authorize = (request: HttpRequest) =>
    tokens(request).catch((error: unknown) => {
      if (error instanceof NoToken) return error;
      throw error;
    });

  /** The job at a link, unless that would take the tool's credentials to another origin. */
  function jobAt(link: string, http: HttpRun, payload: Payload): Pick<Job, 'link' | 'origin'> | undefined {
    const poll = pollFor(http, payload, link, env);
    return poll && { link, origin: originOf(poll) };
  }

  /** Makes the attempt wait for its job. With no job to follow, nobody knows what has come of it. */
  function accept(answer: HttpExchange, http: HttpRun, terms: JobTerms, payload: Payload): Exchange {
    const { headers, ...exchange } = answer;
    const unclear = { ...exchange, said: 'unclear', repeat: false } as const;
    const named = terms.linkIn(responseIn(answer), payload.args, env);
    if ('fault' in named) return { ...unclear, error: 'job_not_named', fault: named.fault };
    const found = jobAt(named.link, http, payload);
    if (!found) return { ...unclear, error: 'job_elsewhere' };
    const now = Date.now();
    const waitMs = Math.min(retryAfterMs(headers['retry-after'], now), terms.withinMs);
    return {
      ...unclear,
      job: { ...found, until: now + terms.withinMs, everyMs: terms.everyMs, waitMs, looks: 0, misses: 0 },
    };
  }

  function interpret(answer: HttpExchange, http: HttpRun, payload: Payload): Exchange {
    const { job, failedWhen } = http;
    const read = readAnswer(answer, failedWhen, Date.now());
    const response = responseIn(answer);
    if (!job || response.status < 200 || response.status >= 300 || !job.isStartedBy(response)) return read;
    // Beside a `job`, `failedWhen` is not written for a 202.
    const isRefused = read.said === 'no' && !(job.isDeclared && response.status === 202);
    return isRefused ? read : accept(answer, http, job, payload);
  }

  return {
    async prepare(http, _tool, payload) {
      const request = requestFor(http, payload, env);
      if ('error' in request) return { ...unsent('body_error'), fault: 'the body could not be made' };
      const token = await authorize(request);
      if (token instanceof NoToken) return { ...unsent(token.message), mayPass: token.mayPass };

      return async ({ id }, startBy, trace) => {
        const headers = { ...trace, ...token.headers, [http.idempotencyHeader]: id };
        const idempotent = http.idempotentMs !== null;
        const answer = await send({ ...request, headers, timeoutMs: http.requestMs, idempotent, startBy });
        const result = resultOf(answer, http.keepHeaders);
        if (answer.httpStatus === 401 && token.discard) {
          token.discard();
          return { ...answer, result, error: 'token_refused' };
        }
        return { ...interpret(answer, http, payload), result };
      };
    },

    async look(http, job, payload, trace) {
      const request = pollFor(http, payload, job.link, env);
      if (!http.job || !request || originOf(request) !== job.origin) return { state: 'missing' };
      const token = await authorize(request);
      if (token instanceof NoToken) return { state: 'running' };

      const headers = { ...trace, ...token.headers };
      const read = (what: HttpRequest) =>
        send({
          ...what,
          headers,
          timeoutMs: http.requestMs,
          idempotent: true,
          startBy: Date.now() + limits.grantMs,
        });
      const answer = await read(request);
      const response = responseIn(answer);
      const {
        status,
        headers: { location },
      } = response;
      const waitMs = retryAfterMs(answer.headers['retry-after'], Date.now());
      if (status === 401) token.discard?.();
      const kept = { result: resultOf(answer, http.keepHeaders), truncated: answer.truncated };
      if (status === 0 || notNow.includes(status)) return { state: 'running', waitMs };
      if (status >= 500) return { ...kept, state: 'running', waitMs };
      if (status === 404 || status === 410) return { state: 'missing' };
      if (answer.truncated) return { ...kept, state: 'refused' };
      if (status < 300) return { ...http.job.stateIn(response), ...kept, waitMs };
      if (status >= 400) {
        // Some APIs give a job's failure as a 4xx. It may as well be about this request, so it rules out no effect.
        const { state, faults } = http.job.stateIn(response);
        const hasFailed = status !== 403 && (state === 'failed' || state === 'broken');
        return { ...kept, faults, state: hasFailed ? 'broken' : 'refused' };
      }

      const next = location ? URL.parse(location, request.url) : null;
      if (!next) return { state: 'missing' };
      const moved = jobAt(next.href, http, payload);
      const seen = status === 303 ? http.job.stateIn(response) : undefined;
      if (seen?.state === 'broken' || seen?.state === 'failed') return { ...seen, ...kept };
      if (seen?.state !== 'done')
        return moved ? { ...seen, state: 'running', link: moved.link } : { ...seen, state: 'missing' };

      // A 303 says that the job is over. What it leads to may say how, or be a sign-in page.
      const target = pollFor(http, payload, next.href, env);
      if (target && moved && !http.job.isResult(responseIn(await read(target))))
        return { ...seen, state: 'running', link: moved.link };
      return { ...seen, result: resultOf({ ...answer, result: { location } }, http.keepHeaders) };
    },
  };
}
