// An address that a tool, a fact or a server is reached at.
import type { Env } from '@secondkey/config';
import { didYouMean, type Place } from '@secondkey/config/files';
import type { JsonObject } from '@secondkey/protocol';
import type { Variables } from '../cel/environment.ts';
import type { Shape } from '../shape.ts';
import type { Template } from '../template.ts';
import type { Credentials, Secrets } from './credentials.ts';
import { type Call, compilePart, sealedIn, sealedShapes } from './fields.ts';
import { parametersOf, withoutNulls } from './form.ts';
import type { EndpointEntry } from './format.ts';
import { checkHeaders, compileHeaders, fillHeaders, type Header, headersProblem } from './headers.ts';
import { checkUrl, compileUrl, fillUrl, urlProblem } from './url.ts';

const queryLengthMax = 16_000;

export interface Endpoint {
  url: Template;
  /** Each parameter as `name=value`, encoded. Throws if one cannot be made. */
  query?: (call: Call) => string[];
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

function compileQuery(written: JsonObject, shapes: Variables<Shape>, place: Place): Endpoint['query'] {
  const build = compilePart(written, sealedShapes(shapes), 'absent', place);
  return (call) => {
    const parameters = Object.entries(build(sealedIn(call)) as JsonObject).flatMap(([name, value]) =>
      parametersOf(name, withoutNulls(value)),
    );
    if (parameters.join('&').length > queryLengthMax)
      throw new RangeError(`it is over ${queryLengthMax} characters`);
    return parameters;
  };
}

/** Throws unless the environment makes this endpoint usable. Errors name variables, never their values. */
export function checkEndpoint({ url, headers, credentials }: Endpoint, env: Env): void {
  checkUrl(url, env);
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
  const path = fillUrl(url, { ...call.args, ...given }, env);
  return {
    ...secrets,
    url: withParameters(path, [...(query?.(call) ?? []), ...parameters]),
    headers: { ...fillHeaders(headers, call.args, env), ...secrets.headers },
  };
}
