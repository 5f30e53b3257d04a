import { explainIssues, Principal } from '@secondkey/protocol';
import { z } from 'zod';
import { devDir } from './env-file.ts';
import { CliError, exitCodes } from './errors.ts';

/** How long the gate has to answer, beyond any `wait` that it was asked for. */
const answerTimeoutMs = 30_000;

const Problem = z.object({ code: z.string(), detail: z.string() });

/** The gate's refusal, with its stable code. */
export class ApiError extends CliError {
  override name = 'ApiError';

  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
  ) {
    super(`${detail} (${code})`, status < 500 ? exitCodes.refused : exitCodes.unable);
  }
}

/** For `catch`: turns this one refusal into undefined. */
export const refusedWith = (code: string) => (error: unknown) => {
  if (!(error instanceof ApiError && error.code === code)) throw error;
};

export interface Request {
  query?: Record<string, string | number | undefined>;
  headers?: Record<string, string>;
  body?: unknown;
}

type Send = <Answer>(path: string, answer: z.ZodType<Answer>, request?: Request) => Promise<Answer>;

/** Each method throws an `ApiError` for a refusal, and a `CliError` when no usable answer comes. */
export type Api = Record<'get' | 'post' | 'patch' | 'delete', Send>;

/** The gate that SECONDKEY_URL names, as whoever holds SECONDKEY_TOKEN. */
export function apiFromEnv({ SECONDKEY_URL: url, SECONDKEY_TOKEN: token } = process.env): Api {
  if (!url) {
    throw new CliError(
      `SECONDKEY_URL is not set, and there is no ${devDir}/env. Set it, or pass --dotenv FILE.`,
    );
  }
  if (!token) throw new CliError('SECONDKEY_TOKEN is not set. Set it, or pass --token.');
  return createApi(url.trim(), token.trim());
}

export const isGateUrl = (url: string) => URL.canParse(url) && /^https?:\/\/[^@?#]+$/i.test(url);

export function createApi(url: string, token?: string): Api {
  if (!isGateUrl(url)) {
    throw new CliError('SECONDKEY_URL must look like http://127.0.0.1:8700.');
  }
  // Left to fetch, the complaint would quote the token.
  if (token !== undefined && !/^[!-~]+$/.test(token))
    throw new CliError('The token holds a space or a character outside ASCII.');

  const sender =
    (method: string): Send =>
    async (path, answer, { query = {}, headers, body } = {}) => {
      const target = new URL(url.replace(/\/+$/, '') + path);
      for (const [name, value] of Object.entries(query)) {
        if (value !== undefined) target.searchParams.set(name, String(value));
      }
      const { ok, status, json } = await exchange(target, {
        method,
        headers: {
          ...headers,
          ...(token && { authorization: `Bearer ${token}` }),
          'content-type': 'application/json',
        },
        body: JSON.stringify(body),
        redirect: 'error',
        signal: AbortSignal.timeout(Math.ceil(Number(query.wait ?? 0) * 1000) + answerTimeoutMs),
      });

      const problem = ok ? undefined : Problem.safeParse(json).data;
      if (problem) throw new ApiError(status, problem.code, problem.detail);
      const parsed = answer.safeParse(json);
      if (ok && parsed.success) return parsed.data;
      const why = ok && parsed.error ? explainIssues(parsed.error) : `HTTP ${status}`;
      throw new CliError(`${target.origin} does not answer as Secondkey does: ${why}`);
    };

  return { get: sender('GET'), post: sender('POST'), patch: sender('PATCH'), delete: sender('DELETE') };
}

async function exchange(target: URL, init: RequestInit) {
  try {
    const response = await fetch(target, init);
    const text = await response.text();
    const isJson = text !== '' && /\bjson\b/.test(response.headers.get('content-type') ?? '');
    return { ok: response.ok, status: response.status, json: isJson ? (JSON.parse(text) as unknown) : null };
  } catch (error) {
    const { message, code } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    throw new CliError(`No answer from ${target.origin} (${message || code}). Is the gate running?`);
  }
}

/** A tag for paths that keeps each value to one segment. */
export function route(parts: TemplateStringsArray, ...values: string[]): string {
  const segments = values.map((value) => {
    if (/^\.{0,2}$/.test(value)) throw new CliError(`"${value}" is not an id.`);
    return encodeURIComponent(value);
  });
  return String.raw(parts, ...segments);
}

export const pageOf = <Item>(item: z.ZodType<Item>) =>
  z.object({ items: z.array(item), nextCursor: z.string().nullable() });

export const Token = z.object({ token: z.string() });

/** Whom the gate knows by this token, if anyone. */
export const holderOf = (url: string, token: string) =>
  createApi(url, token).get('/v1/me', Principal).catch(refusedWith('unauthenticated'));

/** Gives undefined if the name is taken. */
export const addPrincipal = (admin: Api, body: { id: string }) =>
  admin.post('/v1/principals', Token, { body }).catch(refusedWith('already_exists'));

/** A one-time link into the console, unless links are switched off. */
export const signInLink = (admin: Api, id: string, next?: string) =>
  admin
    .post(route`/v1/principals/${id}/sign-in-link`, z.object({ url: z.string() }), { body: { next } })
    .catch(refusedWith('unauthenticated'));
