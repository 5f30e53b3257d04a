import { retryAfterMs } from '@secondkey/outbound';
import type { HttpResponse, HttpRun } from '@secondkey/policy-file';
import type { Exchange } from './rules.ts';

export interface HttpExchange extends Exchange {
  /** Of the answer, by lowercase name. */
  headers: Record<string, string | string[] | undefined>;
}

/** A tool that asks for a longer wait is not asked again. */
const retryAfterMsMax = 24 * 3_600_000;

type StripeError = { error?: { type?: unknown } | null } | null;

/** As conditions read it. */
export function responseIn({ httpStatus, headers, result }: HttpExchange): HttpResponse {
  const joined = Object.entries(headers).map(([name, value = []]) => [name, [value].flat().join(', ')]);
  return { status: httpStatus ?? 0, headers: Object.fromEntries(joined), body: result };
}

/** The answer's body, beside any headers that the tool keeps. */
export function resultOf(answer: HttpExchange, keepHeaders: HttpRun['keepHeaders']): unknown {
  if (!keepHeaders || answer.httpStatus === null) return answer.result;
  const { headers, body } = responseIn(answer);
  return {
    headers: Object.fromEntries(Object.entries(headers).filter(([name]) => keepHeaders.includes(name))),
    body,
  };
}

/** Adds what an answer's headers and body say beyond its status. Pure. */
export function readAnswer(answer: HttpExchange, failedWhen: HttpRun['failedWhen'], now: number): Exchange {
  const { headers, ...exchange } = answer;
  const { httpStatus, result } = exchange;
  if (httpStatus === null) return exchange;
  if (httpStatus < 300) return failedWhen ? judge(exchange, responseIn(answer), failedWhen) : exchange;

  // Some other request has used this action's key, and may have had its effect.
  if (httpStatus === 400 && (result as StripeError)?.error?.type === 'idempotency_error') {
    return { ...exchange, error: 'idempotency_error', said: 'unclear', repeat: false };
  }
  const waitMs = retryAfterMs(headers['retry-after'], now);
  if (waitMs > retryAfterMsMax) return { ...exchange, repeat: false };
  return { ...exchange, repeat: adviceIn(headers), notBefore: now + waitMs };
}

/** A repeat would get the same answer, so only one that was lost on the way is worth asking for again. */
function judge(
  exchange: Exchange,
  response: HttpResponse,
  failedWhen: NonNullable<HttpRun['failedWhen']>,
): Exchange {
  if (exchange.truncated)
    return {
      ...exchange,
      said: 'unclear',
      repeat: !['too_large', 'undecodable'].includes(exchange.error ?? ''),
    };
  const failed = failedWhen(response);
  if ('error' in failed)
    return {
      ...exchange,
      error: 'failed_when_error',
      fault: `failedWhen: ${failed.fault}`,
      said: 'unclear',
      repeat: false,
    };
  return { ...exchange, said: failed.value ? 'no' : 'yes', repeat: false };
}

function adviceIn(headers: HttpExchange['headers']): boolean | undefined {
  const advice = headers['stripe-should-retry'];
  if (advice === 'true' || advice === 'false') return advice === 'true';
  // A stored error is given again for as long as the key is remembered.
  return headers['idempotent-replayed'] === 'true' ? false : undefined;
}
