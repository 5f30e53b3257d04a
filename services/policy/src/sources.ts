// One request for a fact, and what its faults mean.
import type { Env } from '@secondkey/config';
import { connections, createTokens, NoToken, NoTunnel, restMsMax, retryAfterMs } from '@secondkey/outbound';
import type { FactRequest, HttpFactRequest } from '@secondkey/policy-file';
import { limits, sha256, type Trace } from '@secondkey/protocol';
import { LRUCache } from 'lru-cache';
import { request } from 'undici';
import { BadAnswer, factIn, unreadable } from './fact-answer.ts';
import { createPreviews, DatabaseDown } from './preview/source.ts';
import { SourceBusy, SourceQueue } from './source-queue.ts';

/** For connecting, for the answer to start, and for each gap in it. */
const silenceMsMax = 5000;
/** For the whole request, with any wait for a connection. */
const requestMsMax = 10_000;

/** The call that the facts are for. */
export interface Asker {
  tool: string;
  bytes: number;
  trace?: Trace | null;
}

/** The source has said that it cannot answer just now. */
class NotNow extends BadAnswer {
  readonly notBefore: number;

  constructor(status: number, waitMs: number) {
    super(
      `its source answered ${status}${waitMs > 0 ? ` with a Retry-After of ${Math.ceil(waitMs / 1000)} s` : ''}`,
    );
    this.notBefore = Date.now() + Math.min(waitMs, restMsMax);
  }
}

/** With a 202, the answer is still being worked out. */
const notNowStatuses = [202, 408, 425, 429, 500, 502, 503, 504];
/** A container that is being replaced may lose its name for a moment, too. */
const outageCodes = [
  'ECONNREFUSED',
  'ECONNRESET',
  'EPIPE',
  'ETIMEDOUT',
  'EHOSTUNREACH',
  'ENETUNREACH',
  'ENOTFOUND',
  'EAI_AGAIN',
  'UND_ERR_SOCKET',
];

/** The same for two requests that must give the same fact. */
export const keyOf = (fact: FactRequest) => sha256(JSON.stringify(fact));

export function createSources(
  env: Env,
  requestMs = requestMsMax,
): (fact: FactRequest, asker: Asker) => Promise<unknown> {
  const authorize = createTokens(env);
  const preview = createPreviews();
  const poolFor = connections(env, {
    connectTimeout: silenceMsMax,
    headersTimeout: silenceMsMax,
    bodyTimeout: silenceMsMax,
    maxResponseSize: limits.responseBytesMax,
  });
  const queues = new Map<string, SourceQueue>();
  /** The sources and single requests that have asked to be left alone. */
  const resting = new LRUCache<string, NotNow>({ max: 10_000 });

  // By tool and fact, and not by origin: one slow route must not take the connections of its neighbours.
  const sourceOf = ({ name }: FactRequest, { tool }: Asker) => `${tool} ${name}`;

  async function read(
    fact: HttpFactRequest,
    asker: Asker,
    signal: AbortSignal,
    mayRenew = true,
  ): Promise<unknown> {
    signal.throwIfAborted();
    const [whole, single] = [`${sourceOf(fact, asker)} ${new URL(fact.url).origin}`, keyOf(fact)];
    const rest = [resting.get(whole), resting.get(single)].find(
      (each) => each && Date.now() < each.notBefore,
    );
    if (rest) throw rest;

    const token = await authorize(fact);
    const {
      statusCode: status,
      headers,
      body,
    } = await request(fact.url, {
      dispatcher: poolFor(fact.tls),
      method: fact.method,
      body: fact.body,
      headers: { accept: 'application/json', ...asker.trace, ...token.headers },
      signal,
    });
    if (status < 300 && !notNowStatuses.includes(status))
      return factIn({ status, headers, body: Buffer.from(await body.arrayBuffer()) }, fact);
    await body.dump();
    if (status === 401 && token.discard) {
      token.discard();
      if (mayRenew) return read(fact, asker, signal, false);
    }
    if (status === 404) return null;

    const waitMs = retryAfterMs(headers['retry-after'], Date.now());
    // GitHub says 403 for too many requests.
    const isLimited = status === 429 || (status === 403 && waitMs > 0);
    if (!isLimited && !notNowStatuses.includes(status)) throw new BadAnswer(`its source answered ${status}`);
    const notNow = new NotNow(status, waitMs);
    // A rate limit is on us. Any other fault may be one record's, and must not hold up calls about the rest.
    if (waitMs > 0) resting.set(isLimited ? whole : single, notNow);
    throw notNow;
  }

  return (fact, asker) => {
    if ('sql' in fact) return preview(fact);
    const queue = queues.get(sourceOf(fact, asker)) ?? new SourceQueue(requestMs);
    queues.set(sourceOf(fact, asker), queue);
    // Not `AbortSignal.timeout`, whose timer would outlive each request by the whole limit.
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(new DOMException('too slow', 'TimeoutError')), requestMs);
    return queue.run(asker.bytes, () => read(fact, asker, limit.signal)).finally(() => clearTimeout(timer));
  };
}

export function mayPass(error: unknown): boolean {
  if (error instanceof NoToken || error instanceof NoTunnel) return error.mayPass;
  if (error instanceof NotNow || error instanceof SourceBusy || error instanceof DatabaseDown) return true;
  const { name, code = '' } = error as NodeJS.ErrnoException;
  return name.endsWith('TimeoutError') || outageCodes.includes(code);
}

/** Until when the request that failed so will not be sent again. */
export const notBefore = (error: unknown) =>
  error instanceof NotNow || error instanceof NoToken ? error.notBefore : 0;

/** The HTTP client's messages quote addresses, which come from the environment. Its codes do not. */
export function causeOf(error: unknown): string {
  if (error instanceof BadAnswer) return error.message;
  if (error instanceof NoToken) return `no access token could be had (${error.message})`;
  if (error instanceof SourceBusy) return 'its source is too slow for the calls that wait for it';
  const { name, code } = error as NodeJS.ErrnoException;
  if (name.endsWith('TimeoutError')) return 'its source took too long';
  if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') return unreadable.too_large;
  return `its source could not be reached (${code ?? name})`;
}
