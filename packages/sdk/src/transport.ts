import { retryAfterMs } from '@secondkey/outbound/retry-after';
import { SecondkeyError } from './error.ts';
import { countdown, sleep } from './time.ts';

export interface ClientOptions {
  /** Defaults to SECONDKEY_URL. */
  url?: string;
  /** Defaults to SECONDKEY_TOKEN. A function is asked before each request, for tokens that expire. */
  token?: string | (() => string | Promise<string>);
  /** How long to keep trying a gate that does not answer. Defaults to 10 s. */
  retryForMs?: number;
  fetch?: typeof fetch;
}

export interface Request {
  method: 'GET' | 'POST' | 'DELETE';
  path: string;
  query?: Record<string, string | number | undefined>;
  headers?: Record<string, string>;
  body?: unknown;
  /** How long the gate may hold the request. */
  waitMs?: number;
  /** For a request whose repeat would be refused, and so would hide that the first one worked. */
  once?: boolean;
  signal?: AbortSignal;
}

/** Below the idle timeouts of common proxies. */
const holdMsMax = 25_000;
const retryMsMax = 2000;
const passingCodes = ['unreachable', 'unavailable', 'not_ready', 'rate_limited'];

/** HTTP to one gate: the token, time limits, problems and retries. */
export class Transport {
  readonly #url: string;
  readonly #token: () => string | Promise<string>;
  readonly #retryForMs: number;
  readonly #fetch: typeof fetch;

  constructor(options: ClientOptions) {
    const env = globalThis.process?.env ?? {};
    const { url = env.SECONDKEY_URL, token = env.SECONDKEY_TOKEN, retryForMs = 10_000 } = options;
    if (!url || !URL.canParse(url) || !/^https?:\/\/[^@?#]+$/i.test(url.trim())) {
      throw new TypeError('Pass url, or set SECONDKEY_URL, as in http://127.0.0.1:8700.');
    }
    if (!token) throw new TypeError('Pass token, or set SECONDKEY_TOKEN.');
    this.#url = url.trim().replace(/\/+$/, '');
    this.#token = typeof token === 'string' ? () => token : token;
    this.#retryForMs = retryForMs;
    // Browsers and Workers refuse a `fetch` that is called as another object's method.
    this.#fetch = (...request) => (options.fetch ?? fetch)(...request);
  }

  /** Sends until there is an answer. Every try has the same key and body. */
  async send<Answer>({ waitMs = 0, query, ...request }: Request): Promise<Answer> {
    const holdLeft = countdown(Math.min(waitMs, holdMsMax));
    let timeLeft = countdown(holdLeft() + this.#retryForMs);
    for (let failures = 0; ; failures++) {
      const timeout = AbortSignal.timeout(Math.ceil(timeLeft()));
      const wait = holdLeft() > 0 ? (holdLeft() / 1000).toFixed(3) : undefined;
      let retryMs = Math.min(50 * 2 ** failures, retryMsMax) * (0.5 + Math.random() / 2);
      try {
        const response = await this.open({ ...request, query: { ...query, wait } }, timeout);
        if (response.status === 204) return undefined as Answer;
        if (response.ok) return (await response.json().catch(unreachable)) as Answer;
        retryMs = Math.max(retryMs, retryAfterMs(response.headers.get('retry-after'), Date.now()));
        throw await problemIn(response);
      } catch (error) {
        request.signal?.throwIfAborted();
        if (failures === 0) timeLeft = countdown(Math.min(timeLeft(), this.#retryForMs));
        if (request.once || !isPassing(error) || retryMs >= timeLeft()) throw error;
      }
      await sleep(retryMs, request.signal);
    }
  }

  /** One try, whose body is left to the caller. */
  async open(
    { method, path, query = {}, headers, body, signal }: Request,
    end: AbortSignal,
  ): Promise<Response> {
    const url = new URL(`${this.#url}/v1${path}`);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const token = (await this.#token()).trim();
    // Left to fetch, the complaint would quote the token.
    if (!/^[!-~]+$/.test(token))
      throw new SecondkeyError('unauthenticated', 'The token is not printable ASCII.');
    return this.#fetch(url, {
      method,
      headers: { ...headers, authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: toJson(body),
      redirect: 'manual',
      signal: signal ? AbortSignal.any([signal, end]) : end,
    }).catch(unreachable);
  }
}

export const isPassing = (error: unknown) =>
  error instanceof SecondkeyError && passingCodes.includes(error.code);

export async function problemIn(response: Response): Promise<SecondkeyError> {
  const { status } = response;
  const { code, detail } = Object(await response.json().catch(() => null)) as Record<string, unknown>;
  if (typeof code === 'string' && typeof detail === 'string') return new SecondkeyError(code, detail, status);
  // Something in front of the gate has answered.
  const ownCode = status === 413 ? 'too_large' : 'unreachable';
  return new SecondkeyError(ownCode, `The answer was HTTP ${status}, and not the gate's own.`, status);
}

function unreachable(cause: unknown): never {
  throw new SecondkeyError('unreachable', 'The gate gave no answer.', null, { cause });
}

function toJson(body: unknown): string | undefined {
  try {
    return JSON.stringify(body, (key, value: unknown) => {
      // JSON.stringify would quietly make these null and {}.
      const isLost =
        (typeof value === 'number' && !Number.isFinite(value)) ||
        value instanceof Map ||
        value instanceof Set;
      if (isLost) throw new TypeError(`the value of "${key}" has no JSON form`);
      return value;
    });
  } catch (cause) {
    throw new SecondkeyError(
      'invalid_json',
      `This cannot be sent as JSON: ${(cause as Error).message}`,
      null,
      { cause },
    );
  }
}
