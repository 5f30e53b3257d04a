// An address that a tool, a fact or a server is reached at.
import type { Env } from '@secondkey/config';
import { didYouMean, type Place } from '@secondkey/config/files';
import type { JsonObject } from '@secondkey/protocol';
import type { Variables } from '../cel/environment.ts';
import type { Shape } from '../shape.ts';
import { readVariable, type Template } from '../template.ts';
import type { Credentials, Secrets } from './credentials.ts';
import type { Call } from './fields.ts';
import type { EndpointEntry } from './format.ts';
import { checkHeaders, compileHeaders, fillHeaders, type Header, headersProblem } from './headers.ts';
import { compileQuery, type Query } from './query.ts';
import { checkUrl, compileUrl, fillUrl, urlProblem } from './url.ts';

export interface Endpoint {
  url: Template;
  query?: Query;
  headers: readonly Header[];
  credentials?: Credentials;
}

/** Header names are in lowercase. */
export interface Address extends Omit<Secrets, 'parameters'> {
  url: string;
}

/** What an endpoint is compiled with. */
export interface Surroundings {
  shapes: Variables<Shape> & { args: Shape };
  credentials: ReadonlyMap<string, Credentials>;
}

/** `given` are the URL's placeholders that are no arguments. */
export function compileEndpoint(
  entry: EndpointEntry,
  { shapes, credentials: known }: Surroundings,
  place: Place,
  given?: readonly string[],
): Endpoint {
  const credentials = known.get(entry.credentials ?? '');
  if (entry.credentials && !credentials)
    throw place
      .at('credentials')
      .error(`the file has no such credentials${didYouMean(entry.credentials, known.keys())}`);
  const headers = compileHeaders(entry.headers ?? {}, shapes.args, place.at('headers'));
  if (
    (credentials?.written.basic ?? credentials?.written.oauth2) &&
    headers.some(({ name }) => name === 'authorization')
  )
    throw place
      .at('headers')
      .error(`cannot have Authorization, which the credentials ${entry.credentials} set`);
  return {
    url: compileUrl(entry.url, shapes.args, place.at('url'), given),
    query: entry.query && compileQuery(entry.query, shapes, place.at('query')),
    headers,
    credentials,
  };
}

/** Throws unless the environment makes this endpoint usable. Errors name variables, never their values. */
export function checkEndpoint({ url, headers, credentials }: Endpoint, env: Env): void {
  checkUrl(url, (name) => readVariable(env, name, url));
  checkHeaders(headers, env);
  credentials?.check(env);
}

/** Says why this call's arguments cannot go into the request, if they cannot. */
export function endpointProblem(
  { url, query, headers }: Endpoint,
  call: Call,
  given?: readonly string[],
): string | undefined {
  try {
    query?.(call);
  } catch (error) {
    return `the query could not be made: ${(error as Error).message}`;
  }
  return urlProblem(url, call.args, given) ?? headersProblem(headers, call.args);
}

export function withParameters(url: string, parameters: readonly string[]): string {
  return parameters.length === 0 ? url : `${url}${url.includes('?') ? '&' : '?'}${parameters.join('&')}`;
}

/** `given` has the values of the URL's placeholders that are no arguments. */
export function addressOf(
  { url, query, headers, credentials }: Endpoint,
  call: Call,
  env: Env,
  given?: JsonObject,
): Address {
  const { parameters = [], ...secrets } = credentials?.read(env) ?? { headers: {} };
  const path = fillUrl(url, { ...call.args, ...given }, (name) => readVariable(env, name, url));
  return {
    ...secrets,
    url: withParameters(path, [...(query?.(call) ?? []), ...parameters]),
    headers: { ...fillHeaders(headers, call.args, env), ...secrets.headers },
  };
}
