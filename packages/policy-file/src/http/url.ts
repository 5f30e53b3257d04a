import type { Env } from '@secondkey/config';
import type { Place } from '@secondkey/config/files';
import type { JsonObject } from '@secondkey/protocol';
import type { Shape } from '../shape.ts';
import {
  argumentOf,
  checkArguments,
  parseTemplate,
  readVariable,
  type Template,
  valuesOf,
} from '../template.ts';

const argumentLengthMax = 2000;

/** `given` are the placeholders that are no arguments. */
export function compileUrl(text: string, args: Shape, place: Place, given: readonly string[] = []): Template {
  const url = parseTemplate(text, place);
  checkArguments(url, args, given);
  // A stray % could join with an argument to spell %2e, which is a dot.
  if (valuesOf(url, 'text').some((piece) => /[{}\s#\\]|%(?![\da-f]{2})/i.test(piece))) {
    throw place.error('holds a space, #, \\, or a stray {, } or %. Write {argument} or ${VARIABLE}');
  }
  checkUrl(url);
  return url;
}

/** A plausible value, for checking a URL in a service that has no business reading its variables. */
function standIn(before: string): string {
  if (before === '') return 'http://host';
  return before.endsWith(':') ? '1' : 'x';
}

/** Fills in two different arguments, to see what they can change. Errors never quote the result. */
export function checkUrl(url: Template, env?: Env): void {
  const [one, other] = ['a', 'b'].map((argument) => URL.parse(fill(url, env, () => argument)));
  const names = valuesOf(url, 'variable');
  const refuse = (cause: string) =>
    url.place.error(!env || names.length === 0 ? cause : `${cause}. Check ${names.join(', ')}`);

  if (!one || !other || !/^https?:$/.test(one.protocol)) throw refuse('is not an http or https URL');
  if (one.origin !== other.origin) throw refuse('an argument cannot be part of the host');
  if (one.username || one.password)
    throw refuse('holds a user name or password, which belong in credentials');
  if (one.hash) throw refuse('holds a #, and what follows it would not be sent');
  if ([...one.searchParams.keys()].join() !== [...other.searchParams.keys()].join()) {
    throw refuse("an argument can be a query parameter's value, but not its name");
  }
}

/** Says why these arguments cannot go into the URL without changing its shape, if they cannot. */
export function urlProblem(
  url: Template,
  args: JsonObject,
  given: readonly string[] = [],
): string | undefined {
  for (const name of valuesOf(url, 'argument')) {
    if (given.includes(name)) continue;
    const value = argumentOf(args, name);
    if (value === undefined)
      return `args.${name} goes into a URL, so it must be given. An optional parameter belongs in the policy's query`;
    const problem = valueProblem(value);
    if (problem) return `args.${name} goes into a URL, so it ${problem}`;
  }
  return undefined;
}

export function valueProblem(value: unknown): string | undefined {
  if (typeof value === 'number' || typeof value === 'boolean') return undefined;
  if (typeof value !== 'string') return 'must be a string, a number or a boolean';
  // No escape protects these: URL parsers take %2e%2e for .. as well.
  if (value === '' || value === '.' || value === '..') return 'cannot be empty, "." or ".."';
  return value.length > argumentLengthMax
    ? `cannot be longer than ${argumentLengthMax} characters`
    : undefined;
}

export function fillUrl(url: Template, args: JsonObject, env: Env): string {
  const problem = urlProblem(url, args);
  if (problem) throw new Error(problem);
  return new URL(fill(url, env, (name) => encodeURIComponent(String(argumentOf(args, name))))).href;
}

function fill(url: Template, env: Env | undefined, argument: (name: string) => string): string {
  return url.parts.reduce((before, { kind, value }, index) => {
    if (kind === 'text') return before + value;
    if (kind === 'argument') return before + argument(value);
    // A base URL is as often written with a closing slash as without.
    const filled = env ? readVariable(env, value, url) : standIn(before);
    return before + (url.parts[index + 1]?.value.startsWith('/') ? filled.replace(/\/$/, '') : filled);
  }, '');
}
