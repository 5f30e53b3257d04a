import type { HttpRun } from '@secondkey/policy-file';
import type { HttpExchange } from './http.ts';
import type { Exchange } from './rules.ts';

/** A tool that asks for a longer wait is not asked again. */
const retryAfterMsMax = 24 * 3_600_000;

type StripeError = { error?: { type?: unknown } | null } | null;

/** Adds what an answer's headers and body say beyond its status. Pure. */
export function readAnswer(
  { headers, ...exchange }: HttpExchange,
  failedWhen: HttpRun['failedWhen'],
  now: number,
): Exchange {
  const { httpStatus, result } = exchange;
  if (httpStatus === null) return exchange;
  if (httpStatus < 300) return failedWhen ? judge(exchange, httpStatus, failedWhen) : exchange;

  // Some other request has used this action's key, and may have had its effect.
  if (httpStatus === 400 && (result as StripeError)?.error?.type === 'idempotency_error') {
    return { ...exchange, error: 'idempotency_error', said: 'unclear', repeat: false };
  }
  const waitMs = retryAfterMs(headers['retry-after'], now);
  if (waitMs > retryAfterMsMax) return { ...exchange, repeat: false };
  return { ...exchange, repeat: adviceIn(headers), notBefore: now + waitMs };
}

/** A repeat would get the same answer, so only one that was lost on the way is worth asking for again. */
function judge(exchange: Exchange, status: number, failedWhen: NonNullable<HttpRun['failedWhen']>): Exchange {
  if (exchange.truncated) return { ...exchange, said: 'unclear', repeat: exchange.error !== 'too_large' };
  const failed = failedWhen({ status, body: exchange.result });
  if ('error' in failed) return { ...exchange, error: 'failed_when_error', said: 'unclear', repeat: false };
  return { ...exchange, said: failed.value ? 'no' : 'yes', repeat: false };
}

function adviceIn(headers: HttpExchange['headers']): boolean | undefined {
  const advice = headers['stripe-should-retry'];
  if (advice === 'true' || advice === 'false') return advice === 'true';
  // A stored error is given again for as long as the key is remembered.
  return headers['idempotent-replayed'] === 'true' ? false : undefined;
}

/** The header holds seconds or a date. Anything else asks for no wait. */
function retryAfterMs(header: string | string[] = [], now: number): number {
  const waits = [header]
    .flat()
    .map((text) => (/^\s*\d+(\.\d+)?\s*$/.test(text) ? Number(text) * 1000 : Date.parse(text) - now || 0));
  return Math.max(0, ...waits);
}
