import type { Env } from '@secondkey/config';
import type { Place } from '@secondkey/config/files';
import type { JsonObject, Payload } from '@secondkey/protocol';
import { type Body, compileBody } from './body.ts';
import { toCel, type Variables } from './cel/environment.ts';
import { compileCondition, type Expression } from './cel/expression.ts';
import { fieldsNamedIn } from './cel/fields.ts';
import type { EndpointEntry, HttpEntry } from './format.ts';
import { objectWith, type Shape } from './shape.ts';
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

const contentTypes = { json: 'application/json', form: 'application/x-www-form-urlencoded' };

const responseShape = objectWith({ status: { type: 'integer' }, body: {} });

export interface Endpoint {
  url: Template;
  /** By lowercase name. */
  headers: ReadonlyMap<string, Template>;
}

type FailedWhen = (response: { status: number; body: unknown }) => ReturnType<Expression<boolean>>;

export interface HttpRun extends Endpoint {
  method: string;
  timeoutMs: number;
  idempotentMs: number | null;
  contentType: string;
  /** Null for a method that sends none. */
  body: Body | null;
  failedWhen: FailedWhen | null;
}

export interface Address {
  url: string;
  headers: Record<string, string>;
}

export function compileEndpoint(
  entry: EndpointEntry,
  args: Shape,
  place: Place,
  given?: readonly string[],
): Endpoint {
  const headers = new Map<string, Template>();
  for (const [written, text] of Object.entries(entry.headers ?? {})) {
    const name = written.toLowerCase();
    const at = place.at('headers', written);
    if (reservedHeaders.includes(name)) throw at.error('Secondkey sets this header itself');
    if (headers.has(name)) throw at.error('duplicate header');
    headers.set(name, parseVariables(text, at));
  }
  return { url: compileUrl(entry.url, args, place.at('url'), given), headers };
}

export function compileHttp(
  entry: HttpEntry,
  shapes: Variables<Shape> & { args: Shape },
  place: Place,
): HttpRun {
  const { method, failedWhen } = entry;
  const hasBody = method !== 'GET' && method !== 'DELETE';
  for (const key of ['body', 'encoding'] as const) {
    if (entry[key] && !hasBody) throw place.at(key).error(`does not apply, as ${method} sends no body`);
  }
  return {
    ...compileEndpoint(entry, shapes.args, place),
    method,
    timeoutMs: entry.timeout ?? defaultTimeoutMs,
    idempotentMs: entry.idempotent ?? null,
    contentType: contentTypes[entry.encoding ?? 'json'],
    body: hasBody ? compileBody(entry, shapes, place) : null,
    failedWhen: failedWhen ? compileFailedWhen(failedWhen, place.at('failedWhen')) : null,
  };
}

function compileFailedWhen(source: string, place: Place): FailedWhen {
  const failed = compileCondition(source, { response: responseShape }, place);
  // Of text, `has(response.body.error)` is simply false, which would pass an unread answer for a success.
  const needsJson = fieldsNamedIn(source, ['response']).some((path) => path.length > 2);
  return (response) =>
    needsJson && typeof response.body === 'string'
      ? { error: 'the answer is not JSON' }
      : failed({ response: toCel(response) });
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
  payload: Payload,
  env: Env,
): (Address & { method: string; body: string | undefined }) | { error: string } {
  const { method, contentType } = http;
  const { url, headers } = addressOf(http, payload.args, env);
  const body = http.body?.(payload);
  if (!body) return { method, url, headers, body: undefined };
  if ('error' in body) return body;
  return { method, url, headers: { 'content-type': contentType, ...headers }, body: body.value };
}
