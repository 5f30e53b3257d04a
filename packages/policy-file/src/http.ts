import { canonicalJson, type JsonObject } from '@secondkey/protocol';
import type { Env } from '@secondkey/runtime';
import type { EndpointEntry, HttpEntry } from './format.ts';
import type { Place } from './place.ts';
import type { Shape } from './shape.ts';
import { fillVariables, parseVariables, readVariable, type Template, valuesOf } from './template.ts';
import { checkUrl, compileUrl, fillUrl } from './url.ts';

export const defaultTimeoutMs = 30_000;

/** The executor and the HTTP client set these. */
const reservedHeaders = [
  'connection',
  'content-length',
  'expect',
  'host',
  'idempotency-key',
  'keep-alive',
  'transfer-encoding',
  'upgrade',
];

export interface Endpoint {
  url: Template;
  /** By lowercase name. */
  headers: ReadonlyMap<string, Template>;
}

export interface HttpRun extends Endpoint {
  method: string;
  timeoutMs: number;
  idempotentMs: number | null;
}

export interface Address {
  url: string;
  headers: Record<string, string>;
}

export function compileEndpoint(entry: EndpointEntry, args: Shape, place: Place): Endpoint {
  const headers = new Map<string, Template>();
  for (const [written, text] of Object.entries(entry.headers ?? {})) {
    const name = written.toLowerCase();
    const at = place.at('headers', written);
    if (reservedHeaders.includes(name)) throw at.error('Secondkey sets this header itself');
    if (headers.has(name)) throw at.error('duplicate header');
    headers.set(name, parseVariables(text, at));
  }
  return { url: compileUrl(entry.url, args, place.at('url')), headers };
}

export function compileHttp(entry: HttpEntry, args: Shape, place: Place): HttpRun {
  return {
    ...compileEndpoint(entry, args, place),
    method: entry.method,
    timeoutMs: entry.timeout ?? defaultTimeoutMs,
    idempotentMs: entry.idempotent ?? null,
  };
}

/** Throws unless the environment makes this endpoint usable. Errors name variables, never their values. */
export function checkEndpoint({ url, headers }: Endpoint, env: Env): void {
  checkUrl(url, (name) => readVariable(env, name, url));
  for (const header of headers.values()) {
    if (/^[\t -~]*$/.test(fillVariables(header, env))) continue;
    const names = valuesOf(header, 'variable').map((name) => `. Check ${name}`);
    throw header.place.error(`holds a line break or a character outside ASCII${names.join('')}`);
  }
}

export function addressOf({ url, headers }: Endpoint, args: JsonObject, env: Env): Address {
  return {
    url: fillUrl(url, args, (name) => readVariable(env, name, url)),
    headers: Object.fromEntries([...headers].map(([name, header]) => [name, fillVariables(header, env)])),
  };
}

/** The request for a call that policy has let through. Header names are in lowercase. */
export function requestFor(
  http: HttpRun,
  args: JsonObject,
  env: Env,
): Address & { method: string; body: string | undefined } {
  const { method } = http;
  const { url, headers } = addressOf(http, args, env);
  if (method === 'GET' || method === 'DELETE') return { method, url, headers, body: undefined };
  return {
    method,
    url,
    headers: { 'content-type': 'application/json', ...headers },
    body: canonicalJson(args),
  };
}
