import type { Env } from '@secondkey/config';
import { createTokens, NoToken, retryAfterMs } from '@secondkey/outbound';
import {
  type HttpRequest,
  type HttpRun,
  type Job as JobTerms,
  pollFor,
  requestFor,
} from '@secondkey/policy-file';
import { limits, type Payload, sha256 } from '@secondkey/protocol';
import { readAnswer, responseIn, resultOf } from '../answer.ts';
import { type Exchange, type Job, unsent } from '../rules.ts';
import { createSender, type HttpExchange } from '../send.ts';
import type { Kind } from './kind.ts';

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

  /** What a 202 means, or nothing if it is the tool's last word. */
  function accept(
    answer: HttpExchange,
    http: HttpRun,
    terms: JobTerms,
    payload: Payload,
  ): Partial<Exchange> | undefined {
    const unclear = { said: 'unclear', repeat: false } as const;
    try {
      const link = terms.linkIn(responseIn(answer), payload.args, env);
      if (link === null) return undefined;
      const found = jobAt(link, http, payload);
      if (!found) return { ...unclear, error: 'job_elsewhere' };
      const now = Date.now();
      const waitMs = Math.min(retryAfterMs(answer.headers['retry-after'], now), terms.withinMs);
      return {
        ...unclear,
        job: { ...found, until: now + terms.withinMs, everyMs: terms.everyMs, waitMs, looks: 0, misses: 0 },
      };
    } catch {
      return { ...unclear, error: 'job_not_named' };
    }
  }

  return {
    async prepare(http, _tool, payload) {
      const request = requestFor(http, payload, env);
      if ('error' in request) return unsent('body_error');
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
        const accepted = answer.httpStatus === 202 && http.job && accept(answer, http, http.job, payload);
        return accepted
          ? { ...answer, result, ...accepted }
          : { ...readAnswer(answer, http.failedWhen, Date.now()), result };
      };
    },

    async look(http, job, payload, trace) {
      const request = pollFor(http, payload, job.link, env);
      if (!http.job || !request || originOf(request) !== job.origin) return { state: 'missing' };
      const token = await authorize(request);
      if (token instanceof NoToken) return { state: 'running' };

      const headers = { ...trace, ...token.headers };
      const startBy = Date.now() + limits.grantMs;
      const answer = await send({
        ...request,
        headers,
        timeoutMs: http.requestMs,
        idempotent: true,
        startBy,
      });
      const response = responseIn(answer);
      const {
        status,
        headers: { location },
      } = response;
      const waitMs = retryAfterMs(answer.headers['retry-after'], Date.now());
      if (status === 401) token.discard?.();
      if (status === 0 || status >= 500 || notNow.includes(status)) return { state: 'running', waitMs };
      if (status >= 400 || answer.truncated) return { state: 'missing' };

      const state = status < 300 || status === 303 ? http.job.stateIn(response) : 'running';
      if (status < 300) return { state, waitMs, result: resultOf(answer, http.keepHeaders) };
      if (state !== 'running')
        return {
          state,
          result: resultOf({ ...answer, result: { location: location ?? null } }, http.keepHeaders),
        };
      const next = location && URL.parse(location, request.url);
      const moved = next && jobAt(next.href, http, payload);
      return moved ? { state, link: moved.link } : { state: 'missing' };
    },
  };
}
