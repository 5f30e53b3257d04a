import type { ASTNode, EvaluationError } from '@marcbachmann/cel-js';
import { didYouMean, type Place } from '@secondkey/config/files';
import { RowsMax } from '@secondkey/protocol';
import { Part } from '@secondkey/shell';
import { InvalidSql } from '@secondkey/sql';
import { itemOf, type Shape, typeOf } from '../shape.ts';
import { environment, fromCel, type Variables, variableNames, wholeText } from './environment.ts';
import { keepFinite } from './finite.ts';
import { inspect, inspectConditions } from './inspect.ts';
import { fieldNames } from './paths.ts';
import { noteUses } from './uses.ts';

export interface Failure {
  /** The cause, which may quote a value. */
  error: string;
  /** The kind of error and the part of the expression that has it. It quotes no value, so it may be logged. */
  fault?: string;
  /** Whether the call is at fault, and not the policy. */
  isInvalid?: boolean;
}

/** Takes values from `toCel`. */
export type Expression<Value> = (variables: Variables<unknown>) => { value: Value } | Failure;

/** A line for the operational log. */
export const faultOf = (what: string, { fault = 'it has no value' }: Failure) => `${what}: ${fault}`;

export const isTrue = (result: ReturnType<Expression<boolean>>) => 'value' in result && result.value;

/** CEL's `message` goes on to draw the expression over several lines. */
const causeOf = (error: unknown) => (error as { summary?: string }).summary ?? (error as Error).message;

export function compileCondition(source: string, shapes: Variables<Shape>, place: Place) {
  const run = parse(source, shapes, place, (ast, type) => {
    inspectConditions([ast], shapes);
    if (type !== 'bool' && type !== 'dyn') throw new Error(`${source} is of type ${type}, not boolean`);
  });
  return guard(source, run, 'boolean', (result) => (typeof result === 'boolean' ? result : undefined));
}

/**
 * Compiles one kind of expression. `fits` judges its CEL type and its shape when the policy is loaded. `read` takes
 * each result, and gives undefined for one that is not `what` it should be.
 */
function compilerOf<Value>(
  what: string,
  fits: (type: string, shape: Shape) => boolean,
  read: (result: unknown) => Value | undefined,
) {
  return (source: string, shapes: Variables<Shape>, place: Place) => {
    const run = parse(source, shapes, place, (ast, type) => {
      if (!fits(type, inspect(ast, shapes))) throw new Error(`${source} is not ${what}`);
    });
    return guard(source, run, what, read);
  };
}

const mayBe = (shape: Shape, ...types: string[]) => [undefined, ...types].includes(typeOf(shape));

export const compileValue = compilerOf('JSON', () => true, fromCel);

/** An expression that names something. The number 7 and the string "7" name the same thing. */
export const compileKey = compilerOf(
  'a string or a number',
  (type, shape) => /^(dyn|string|int|double)$/.test(type) && mayBe(shape, 'string', 'number'),
  (result) =>
    ['string', 'number', 'bigint'].includes(typeof result) ? wholeText(String(result)) : undefined,
);

/** An expression that gives a list of JSON values, or null. */
export const compileList = compilerOf(
  'a list',
  (type, shape) => /^(dyn|list)/.test(type) && mayBe(shape, 'array'),
  (result) => {
    const value = fromCel(result);
    return value === null || Array.isArray(value) ? (value as unknown[] | null) : undefined;
  },
);

/** For an expression that `compileList` has taken. */
export const itemShapeOf = (source: string, shapes: Variables<Shape>) =>
  itemOf(inspect(environment.parse(source).ast, shapes));

export const compileStrings = compilerOf(
  'a list of strings',
  (type, shape) =>
    /^(dyn|list(<(string|dyn|T)>)?)$/.test(type) && mayBe(shape, 'array') && mayBe(itemOf(shape), 'string'),
  (result) => {
    const value = fromCel(result);
    return Array.isArray(value) && value.every((item) => typeof item === 'string') ? value : undefined;
  },
);

/** A mark's values. As with a key, the number 7 is the string "7". */
export const compileMark = compilerOf(
  'true, false, a string or a list of strings',
  (type, shape) =>
    /^(bool|(list<)?(dyn|string|int|double|T)>?|list)$/.test(type) &&
    [shape, ...(typeOf(shape) === 'array' ? [itemOf(shape)] : [])].every((each) => typeOf(each) !== 'object'),
  (result) => {
    const value = fromCel(result);
    if (typeof value === 'boolean') return value;
    const items = [value].flat();
    return items.every((item) => ['string', 'number'].includes(typeof item)) ? items.map(String) : undefined;
  },
);

export const compileParts = compilerOf(
  'a list of parts, as shell(args.command) or reading(args.path) gives',
  (type) => /^list(<(Part|dyn|T)>)?$/.test(type),
  (result) => (Array.isArray(result) && result.every((part) => part instanceof Part) ? result : undefined),
);

export const compileText = compilerOf(
  'a string',
  (type, shape) => /^(dyn|string)$/.test(type) && mayBe(shape, 'string'),
  (result) => (typeof result === 'string' ? result : undefined),
);

/** Where nobody could be shown a count, no row may change. */
export const compileRowsMax = compilerOf(
  "a number of rows, or 'any'",
  (type) => /^(dyn|int|double|string)$/.test(type),
  (result) => RowsMax.safeParse(fromCel(result) ?? 0).data,
);

/** A negative amount would add to an allowance. */
export const compileAmount = compilerOf(
  'a number',
  (type, shape) => /^(dyn|int|double)$/.test(type) && mayBe(shape, 'number'),
  (result) => {
    const value = fromCel(result);
    if (typeof value === 'number' && value >= 0) return value;
    throw new TypeError('the result is not a number of zero or more');
  },
);

function parse(
  source: string,
  shapes: Variables<Shape>,
  place: Place,
  check: (ast: ASTNode, type: string) => void,
) {
  try {
    const parsed = environment.parse(source);
    const { error, type = 'dyn' } = parsed.check();
    if (error) throw error;
    check(parsed.ast, type);
    noteUses(parsed.ast, shapes.facts);
    keepFinite(parsed.ast);
    return parsed;
  } catch (error) {
    const cause = causeOf(error);
    throw place.error(cause + hintFor(cause));
  }
}

function hintFor(cause: string): string {
  const [, variable] = /^Unknown variable: (\w+)/.exec(cause) ?? [];
  if (variable) return didYouMean(variable, [...variableNames, 'true', 'false', 'null']);
  const [, field] = /^No such key: (\w+)/.exec(cause) ?? [];
  if (field) return didYouMean(field, fieldNames);
  const [, called = ''] = /no matching overload for '[^(]*?(\w+)\(/.exec(cause) ?? [];
  return didYouMean(
    called,
    environment.getDefinitions().functions.map(({ name }) => name),
  );
}

function guard<Value>(
  source: string,
  run: (variables: Variables<unknown>) => unknown,
  what: string,
  read: (result: unknown) => Value | undefined,
): Expression<Value> {
  return (variables) => {
    try {
      const value = read(run(variables));
      if (value === undefined) throw new TypeError(`the result is not ${what}`);
      return { value };
    } catch (error) {
      const { code = 'unusable_value', range } = error as Partial<EvaluationError>;
      const part = source.slice(range?.start, range?.end);
      return {
        error: causeOf(error).toWellFormed(),
        fault: `${code.replaceAll('_', ' ')} at ${part}`,
        ...(error instanceof InvalidSql && { isInvalid: true }),
      };
    }
  };
}
