// A tool that is an HTTP request.
import type { Env } from '@secondkey/config';
import type { Place } from '@secondkey/config/files';
import { compileResponseTest, type HttpResponse, type ResponseTest, responseShapes } from '../response.ts';
import { defaultTimeoutMs, type Runnable } from '../run.ts';
import { type Body, compileBody, encodings } from './body.ts';
import {
  type Address,
  addressOf,
  compileEndpoint,
  type Endpoint,
  endpointProblem,
  type Surroundings,
  withParameters,
} from './endpoint.ts';
import type { Call } from './fields.ts';
import type { HttpEntry } from './format.ts';
import { argumentsIn, reservedHeaders } from './headers.ts';
import { compileJob, type Job } from './job.ts';

export interface HttpRun extends Runnable, Endpoint {
  kind: 'http';
  method: string;
  /** For one request. */
  requestMs: number;
  idempotencyHeader: string;
  contentType: string;
  body: Body;
  failedWhen?: ResponseTest<HttpResponse>;
  keepHeaders?: string[];
  job?: Job;
}

export interface HttpRequest extends Address {
  method: string;
  body: string | undefined;
}

export function compileHttp(entry: HttpEntry, surroundings: Surroundings, place: Place): HttpRun {
  const { shapes } = surroundings;
  const { method, failedWhen, timeout = defaultTimeoutMs } = entry;
  const endpoint = compileEndpoint(entry, surroundings, place);
  const body = compileBody(entry, shapes, place);
  const job = entry.job === false ? undefined : compileJob(entry.job, shapes.args, place.at('job'));
  const idempotencyHeader = entry.idempotencyHeader?.toLowerCase() ?? 'idempotency-key';
  const taken = [...reservedHeaders, ...endpoint.headers.map(({ name }) => name)];
  if (idempotencyHeader !== 'idempotency-key' && taken.includes(idempotencyHeader))
    throw place.at('idempotencyHeader').error('names a header that is already set');

  return {
    ...endpoint,
    kind: 'http',
    hashed: { http: entry, credentials: endpoint.credentials?.written },
    // Most tools start no job, and must not wait for one before a lost call is `unknown`.
    timeoutMs: timeout + (job?.isDeclared ? job.withinMs : 0),
    idempotentMs: entry.idempotent ?? null,
    argsProblem: (call) => endpointProblem(endpoint, call),
    fault(call) {
      const made = body(call);
      return 'error' in made ? `the request's body could not be made: ${made.error}` : undefined;
    },
    method,
    requestMs: timeout,
    idempotencyHeader,
    contentType: encodings[entry.encoding ?? 'json'].contentType,
    body,
    failedWhen: failedWhen
      ? compileResponseTest(failedWhen, responseShapes.http, place.at('failedWhen'))
      : undefined,
    keepHeaders: entry.keepHeaders?.map((name) => name.toLowerCase()),
    job,
  };
}

/** The request for a call that policy has let through. */
export function requestFor(http: HttpRun, call: Call, env: Env): HttpRequest | { error: string } {
  const address = addressOf(http, call, env);
  const body = http.body(call);
  if ('error' in body) return body;
  const headers = {
    ...(body.value !== undefined && { 'content-type': http.contentType }),
    ...address.headers,
  };
  return { ...address, method: http.method, headers, body: body.value };
}

/** A look at a job, with the tool's credentials and fixed headers. Nothing, unless `link` is on the tool's own origin. */
export function pollFor(http: HttpRun, call: Call, link: string, env: Env): HttpRequest | undefined {
  const fixed = http.headers.filter(
    (header) => header.name !== 'content-type' && argumentsIn(header).length === 0,
  );
  const address = addressOf({ ...http, headers: fixed }, call, env);
  const url = URL.parse(link, address.url);
  if (url?.origin !== new URL(address.url).origin) return undefined;
  const own = url.search.slice(1).split('&');
  const keys = http.credentials?.read(env).parameters.filter((each) => !own.includes(each)) ?? [];
  return {
    ...address,
    method: 'GET',
    url: withParameters(url.origin + url.pathname + url.search, keys),
    body: undefined,
  };
}
