// A tool's facts, which may follow from each other.
import type { Env } from '@secondkey/config';
import type { Place } from '@secondkey/config/files';
import { type JsonObject, limits, type Payload } from '@secondkey/protocol';
import { toCel, type Variables } from './cel/environment.ts';
import { compileList, compileValue, type Expression, itemShapeOf } from './cel/expression.ts';
import { fieldsOf } from './cel/fields.ts';
import type { FactEntry, HttpFactEntry } from './format.ts';
import { type Body, compileBody, encodings } from './http/body.ts';
import {
  type Address,
  addressOf,
  compileEndpoint,
  type Endpoint,
  endpointProblem,
  type Surroundings,
} from './http/endpoint.ts';
import { argumentsIn } from './http/headers.ts';
import { valueProblem } from './http/url.ts';
import type { Shared } from './policy.ts';
import {
  compilePreview,
  type PreviewRequest,
  previewRequest,
  previewShape,
  type PreviewSource,
} from './preview.ts';
import { objectWith, type Shape } from './shape.ts';
import { valuesOf } from './template.ts';

export interface FactBase {
  name: string;
  pick: readonly string[] | null;
  /** The facts that must be read before it. */
  needs: readonly string[];
  each: Expression<unknown[] | null> | null;
  with: ReadonlyMap<string, Expression<unknown>>;
  /** The same for two sources that would fetch the same. */
  origin: string;
}

interface HttpSource extends FactBase, Endpoint {
  method: 'GET' | 'POST';
  body: Body;
  contentType: string;
  /** Whether the first of several pages will do. */
  firstPage: boolean;
}

export type FactSource = HttpSource | PreviewSource;

export type HttpFactRequest = Address &
  Pick<HttpSource, 'name' | 'method' | 'pick' | 'firstPage'> & { body?: string };
export type FactRequest = HttpFactRequest | PreviewRequest;

export type FactSurroundings = Surroundings & Pick<Shared, 'databases' | 'sqlFunctions'>;

/** Null where there is nothing to fetch, and a list for a fact with `each`. */
export type Planned<Each> = Each | null | (Each | null)[];

export function shapeOfFact(entry: FactEntry): Shape {
  if ('preview' in entry) return previewShape;
  const { pick, each } = entry;
  const answer = pick ? objectWith(Object.fromEntries(pick.map((name) => [name, {}]))) : {};
  return each ? { type: 'array', items: answer } : answer;
}

/** Gives each fact after those that it needs. */
export function compileFacts(
  entries: Record<string, FactEntry>,
  surroundings: FactSurroundings,
  place: Place,
): FactSource[] {
  const sources = new Map(
    Object.entries(entries).map(([name, entry]) => [
      name,
      'preview' in entry
        ? compilePreview(name, entry, surroundings, place.at(name))
        : compileFact(name, entry, surroundings, place.at(name)),
    ]),
  );
  const ordered = new Set<FactSource>();
  function visit(name: string, chain: string[]): void {
    const source = sources.get(name);
    if (chain.includes(name)) {
      const cycle = [...chain.slice(chain.indexOf(name)), name].join(' needs ');
      throw place.at(name).error(`the facts go round in a circle: ${cycle}`);
    }
    if (!source || ordered.has(source)) return;
    for (const needed of source.needs) visit(needed, [...chain, name]);
    ordered.add(source);
  }
  for (const name of sources.keys()) visit(name, []);
  return [...ordered];
}

function compileFact(
  name: string,
  entry: HttpFactEntry,
  surroundings: Surroundings,
  place: Place,
): HttpSource {
  const links = Object.entries(entry.with ?? {});
  const { shapes } = surroundings;
  const { method = 'GET', encoding = 'json' } = entry;
  const endpoint = compileEndpoint(entry, surroundings, place, Object.keys(entry.with ?? {}));
  if (entry.each && links.length === 0)
    throw place.at('each').error('needs with, to put each item into the URL, such as with: { id: item.id }');
  const each = entry.each ? compileList(entry.each, shapes, place.at('each')) : null;
  const item = entry.each ? itemShapeOf(entry.each, shapes) : undefined;
  const values = links.map(([key, source]) => {
    const at = place.at('with', key);
    if (!valuesOf(endpoint.url, 'argument').includes(key)) throw at.error(`the URL has no {${key}}`);
    return [key, compileValue(source, { ...shapes, item }, at)] as const;
  });
  const needs = [entry.each ?? [], links.map(([, source]) => source)]
    .flat()
    .flatMap((source) => fieldsOf(source, 'facts'));
  if (needs.includes(undefined)) throw place.error('must name each fact that it reads, as facts.NAME');
  return {
    ...endpoint,
    name,
    method,
    body: compileBody({ ...entry, method }, shapes, place),
    contentType: encodings[encoding].contentType,
    pick: entry.pick ?? null,
    firstPage: entry.firstPage ?? false,
    needs: [...new Set(needs as string[])],
    each,
    with: new Map(values),
    origin: JSON.stringify([
      endpoint.url.parts,
      entry.query,
      [method, encoding, entry.body, entry['body?'], entry.lists, entry.styles],
      endpoint.headers
        .filter((header) => argumentsIn(header).length > 0)
        .map(({ name, value }) => [name, value.parts]),
      entry.each,
      links.toSorted(([a], [b]) => (a < b ? -1 : 1)),
    ]),
  };
}

/** Says why this call cannot be made into the fact's request, if it cannot. */
export function requestProblem(source: FactSource, payload: Payload): string | undefined {
  if ('database' in source) {
    const sql = source.sql(payload);
    return 'error' in sql ? `the SQL for the fact ${source.name} could not be made: ${sql.error}` : undefined;
  }
  const body = source.body(payload);
  if ('error' in body) return `the body for the fact ${source.name} could not be made: ${body.error}`;
  return endpointProblem(source, payload, [...source.with.keys()]);
}

class MissingLink extends Error {}

function valueOf<Value>(what: string, expression: Expression<Value>, variables: Variables<unknown>): Value {
  const result = expression(variables);
  if ('error' in result) throw new MissingLink(`${what} has no value (${result.error})`);
  return result.value;
}

/** The values of a fact's placeholders. One that is null leaves nothing to fetch. */
function placeholdersOf(source: FactSource, variables: Variables<unknown>, where = ''): JsonObject | null {
  const values = [...source.with].map(
    ([name, link]) => [name, valueOf(`{${name}}${where}`, link, variables)] as const,
  );
  if (values.some(([, value]) => value === null)) return null;
  for (const [name, value] of values) {
    const problem = valueProblem(value);
    if (problem) throw new MissingLink(`{${name}}${where} goes into a URL, so it ${problem}`);
  }
  return Object.fromEntries(values);
}

/** What a fact's URL is filled with, given the facts before it, or why that cannot be said. */
export function linksOf(
  source: FactSource,
  variables: Variables<unknown>,
  facts: JsonObject,
): { value: Planned<JsonObject> } | { error: string } {
  const own = {
    ...variables,
    facts: toCel(Object.fromEntries(source.needs.map((name) => [name, facts[name]]))),
  };
  try {
    const absent = source.needs.find((name) => !Object.hasOwn(facts, name));
    if (absent) throw new MissingLink(`it needs the fact ${absent}`);
    if (!source.each) return { value: placeholdersOf(source, own) };
    const items = valueOf('its list', source.each, own);
    if (items && items.length > limits.factItemsMax)
      throw new MissingLink(`its list has ${items.length} items, and the limit is ${limits.factItemsMax}`);
    const each = (item: unknown, index: number) =>
      placeholdersOf(source, { ...own, item: toCel(item) }, ` of item ${index + 1}`);
    return { value: items && items.map(each) };
  } catch (error) {
    if (!(error instanceof MissingLink)) throw error;
    const unfound = source.needs.find((name) => facts[name] === null);
    return {
      error: `the fact ${source.name} could not be looked up: ${unfound ? `${unfound} was not found` : error.message}`,
    };
  }
}

export function requestsFor(
  source: FactSource,
  links: Planned<JsonObject>,
  payload: Payload,
  env: Env,
): Planned<FactRequest> {
  return 'database' in source
    ? previewRequest(source, payload, env)
    : httpRequests(source, links, payload, env);
}

function httpRequests(
  source: HttpSource,
  links: Planned<JsonObject>,
  payload: Payload,
  env: Env,
): Planned<HttpFactRequest> {
  const { name, method, pick, firstPage, contentType } = source;
  const made = source.body(payload);
  if ('error' in made) throw new Error(made.error);
  const body = made.value;
  function request(values: JsonObject | null): HttpFactRequest | null {
    if (!values) return null;
    const plain = { name, method, pick, firstPage, ...addressOf(source, payload, env, values) };
    if (body === undefined) return plain;
    return { ...plain, body, headers: { 'content-type': contentType, ...plain.headers } };
  }
  return Array.isArray(links) ? links.map(request) : request(links);
}
