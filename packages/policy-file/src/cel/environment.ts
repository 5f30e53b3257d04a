import { Environment } from '@marcbachmann/cel-js';
import { RE2JS } from 're2js';
import { registerPaths } from './paths.ts';

const mapNames = [
  'args',
  'original',
  'facts',
  'seen',
  'context',
  'action',
  'agent',
  'tool',
  'response',
  'constants',
] as const;
export const variableNames = [...mapNames, 'now', 'parts', 'item', 'result'] as const;
/** Each kind of expression has some of them. No expression can name `#place`, which functions on paths read. */
export type Variables<Value> = Partial<Record<(typeof variableNames)[number] | '#place', Value>>;

/** Works on the digits that JSON would show, because 19.99 * 100 is not 1999. */
function cents(amount: unknown): bigint {
  if (typeof amount === 'bigint') return amount * 100n;
  if (typeof amount !== 'number') throw new TypeError('cents() takes a number');
  if (Number.isInteger(amount)) return BigInt(amount) * 100n;
  const [, whole, fraction] = /^(-?\d+)\.(\d\d?)$/.exec(String(amount)) ?? [];
  if (!whole || !fraction) throw new RangeError(`${amount} has a fraction of a cent`);
  return BigInt(whole + fraction.padEnd(2, '0'));
}

// Patterns are literals in the policy file, so no caller can make this grow.
const patterns = new Map<string, RE2JS>();

export function compilePattern(pattern: string): RE2JS {
  const compiled = patterns.get(pattern) ?? RE2JS.compile(pattern);
  patterns.set(pattern, compiled);
  return compiled;
}

const arithmetic: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
};

export const environment = new Environment({ homogeneousAggregateLiterals: false })
  .registerFunction('cents(dyn): int', cents)
  .registerFunction('string.matchesRe2(string): bool', (text: string, pattern: string) =>
    compilePattern(pattern).test(text),
  )
  .registerOperator('double == int', (left: number, right: bigint) => Number(left) === Number(right));

registerPaths(environment);
for (const name of mapNames) environment.registerVariable(name, 'map<string, dyn>');
environment
  .registerVariable('now', 'google.protobuf.Timestamp')
  .registerVariable('parts', 'list<Part>')
  .registerVariable('item', 'dyn')
  .registerVariable('result', 'dyn');

// To CEL every JSON number is a double and `2` is an int, and it would refuse to mix them.
for (const [operator, apply] of Object.entries(arithmetic)) {
  for (const signature of [`double ${operator} int: double`, `int ${operator} double: double`]) {
    environment.registerOperator(signature, (left, right) => apply(Number(left), Number(right)));
  }
}

/** Objects become maps, in which a key such as `constructor` is a key like any other. */
export function toCel(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(toCel);
  if (typeof value !== 'object' || value === null) return value;
  return new Map(Object.entries(value).map(([key, inner]) => [key, toCel(inner)]));
}

/** `substring` and `split` count UTF-16 units, and half of an emoji can be neither hashed nor sent. */
export function wholeText(text: string): string {
  if (!text.isWellFormed()) throw new RangeError('the result holds half of a character, such as an emoji');
  return text;
}

/** The JSON value of an expression's result. */
export function fromCel(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(fromCel);
  if (value === null || typeof value === 'boolean') return value;
  if (typeof value === 'string') return wholeText(value);
  if (typeof value === 'number' || typeof value === 'bigint') {
    if (Math.abs(Number(value)) <= Number.MAX_SAFE_INTEGER) return Number(value);
    throw new RangeError('the result is not a number between -2^53 and 2^53');
  }
  const isPlain =
    typeof value === 'object' && [Object.prototype, null].includes(Object.getPrototypeOf(value));
  if (!isPlain && !(value instanceof Map)) throw new TypeError('the result has no JSON form');
  const fields = value instanceof Map ? [...value] : Object.entries(value as object);
  return Object.fromEntries(fields.map(([key, inner]) => [wholeText(String(key)), fromCel(inner)]));
}
