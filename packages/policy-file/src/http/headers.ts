import type { Env } from '@secondkey/config';
import type { Place } from '@secondkey/config/files';
import type { JsonObject } from '@secondkey/protocol';
import type { Shape } from '../shape.ts';
import {
  argumentOf,
  checkArguments,
  fillVariables,
  hasMistypedVariable,
  parseTemplate,
  type Template,
  valuesOf,
} from '../template.ts';

const argumentLengthMax = 4000;

/** The executor and the HTTP client set these. */
export const reservedHeaders = [
  'connection',
  'content-length',
  'expect',
  'host',
  'idempotency-key',
  'keep-alive',
  'transfer-encoding',
  'upgrade',
];

const secretHeaders = ['authorization', 'cookie', 'proxy-authorization'];

export interface Header {
  /** In lowercase. */
  name: string;
  value: Template;
  /** Whether it is left out when an argument of it is absent or null. */
  isOptional: boolean;
}

export const argumentsIn = ({ value }: Header) => valuesOf(value, 'argument');

export function compileHeaders(written: Record<string, string>, args: Shape, place: Place): Header[] {
  const headers = new Map<string, Header>();
  for (const [key, text] of Object.entries(written)) {
    const at = place.at(key);
    const name = key.replace(/\?$/, '').toLowerCase();
    if (reservedHeaders.includes(name)) throw at.error('Secondkey sets this header itself');
    if (headers.has(name)) throw at.error('duplicate header');

    const header = { name, value: parseTemplate(text, at), isOptional: key.endsWith('?') };
    // A forgotten $ must not hand a secret's place to the agent.
    const isListed = (argument: string) =>
      argument
        .split('.')
        .some((_, index, steps) => Object.hasOwn(args.properties ?? {}, steps.slice(0, index + 1).join('.')));
    if (hasMistypedVariable(header.value) || !argumentsIn(header).every(isListed))
      throw at.error('can hold ${VARIABLE}, or {argument} for one that args lists, and no other placeholder');
    if (secretHeaders.includes(name) && argumentsIn(header).length > 0)
      throw at.error(
        'can hold ${VARIABLE}, but no argument: an agent must not choose whom a call is made as',
      );
    checkArguments(header.value, args);
    if (header.isOptional && argumentsIn(header).length === 0)
      throw at.error('a name that ends in ? needs an {argument}');
    headers.set(name, header);
  }
  return [...headers.values()];
}

const isSent = (header: Header, args: JsonObject) =>
  !header.isOptional || argumentsIn(header).every((name) => (argumentOf(args, name) ?? null) !== null);

/** Says why these arguments cannot go into the headers unchanged, if they cannot. */
export function headersProblem(headers: readonly Header[], args: JsonObject): string | undefined {
  for (const name of headers.filter((header) => isSent(header, args)).flatMap(argumentsIn)) {
    const value = argumentOf(args, name);
    if (typeof value === 'number' || typeof value === 'boolean') continue;
    if (typeof value === 'string' && value.length <= argumentLengthMax && /^(?! )[ -~]*(?<! )$/.test(value))
      continue;
    return `args.${name} goes into a header, so it must be up to ${argumentLengthMax} characters of printable ASCII, with no space at either end`;
  }
  return undefined;
}

/** Throws unless the environment makes these usable. Errors name variables, never their values. */
export function checkHeaders(headers: readonly Header[], env: Env): void {
  for (const { value } of headers) {
    if (/^[\t -~]*$/.test(fillVariables(value, env))) continue;
    const names = valuesOf(value, 'variable').map((name) => `. Check ${name}`);
    throw value.place.error(`holds a line break or a character outside ASCII${names.join('')}`);
  }
}

export function fillHeaders(headers: readonly Header[], args: JsonObject, env: Env): Record<string, string> {
  const problem = headersProblem(headers, args);
  if (problem) throw new Error(problem);
  return Object.fromEntries(
    headers
      .filter((header) => isSent(header, args))
      .map(({ name, value }) => [name, fillVariables(value, env, (each) => String(argumentOf(args, each)))]),
  );
}
