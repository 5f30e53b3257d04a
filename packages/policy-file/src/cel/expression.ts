import type { EvaluationError, ParseResult } from '@marcbachmann/cel-js';
import { didYouMean, type Place } from '@secondkey/config/files';
import { Part } from '@secondkey/shell';
import { itemOf, type Shape, typeOf } from '../shape.ts';
import { environment, fromCel, type Variables, variableNames, wholeText } from './environment.ts';
import { keepFinite } from './finite.ts';
import { inspect, inspectConditions } from './inspect.ts';

export interface Failure {
  /** The cause, which may quote a value. */
  error: string;
  /** The kind of error and the part of the expression that has it. It quotes no value, so it may be logged. */
  fault?: string;
}

/** Takes values from `toCel`. */
export type Expression<Value> = (variables: Variables<unknown>) => { value: Value } | Failure;

/** A line for the operational log. */
export const faultOf = (what: string, { fault = 'it has no value' }: Failure) => `${what}: ${fault}`;

export const isTrue = (result: ReturnType<Expression<boolean>>) => 'value' in result && result.value;

/** CEL's `message` goes on to draw the expression over several lines. */
const causeOf = (error: unknown) => (error as { summary?: string }).summary ?? (error as Error).message;

export function compileCondition(
  source: string,
  shapes: Variables<Shape>,
  place: Place,
): Expression<boolean> {
  const run = compile(source, place, ({ ast }, type) => {
    inspectConditions([ast], shapes);
    if (type !== 'bool' && type !== 'dyn') throw new Error(`${source} is of type ${type}, not boolean`);
  });
  return guard(source, (variables) => {
    const value: unknown = run(variables);
    if (typeof value !== 'boolean') throw new TypeError('the result is not boolean');
    return value;
  });
}

/** An expression that names something. The number 7 and the string "7" name the same thing. */
export function compileKey(source: string, shapes: Variables<Shape>, place: Place): Expression<string> {
  const run = compile(source, place, ({ ast }, type) => {
    const types = [type, typeOf(inspect(ast, shapes)) ?? 'dyn'];
    if (types.every((one) => ['dyn', 'string', 'number', 'int', 'double'].includes(one))) return;
    throw new Error(`${source} is not a string or a number`);
  });
  return guard(source, (variables) => {
    const value: unknown = run(variables);
    if (typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint')
      return wholeText(`${value}`);
    throw new TypeError('the result is not a string or a number');
  });
}

/** An expression whose result is JSON. */
export function compileValue(source: string, shapes: Variables<Shape>, place: Place): Expression<unknown> {
  const run = compile(source, place, ({ ast }) => void inspect(ast, shapes));
  return guard(source, (variables) => fromCel(run(variables)));
}

/** An expression that gives a list of JSON values or null, with the shape of its items. */
export function compileList(source: string, shapes: Variables<Shape>, place: Place) {
  let item: Shape = {};
  const run = compile(source, place, ({ ast }, type) => {
    const shape = inspect(ast, shapes);
    if (!/^(dyn|list)/.test(type) || (typeOf(shape) ?? 'array') !== 'array')
      throw new Error(`${source} is not a list`);
    item = itemOf(shape);
  });
  const list = guard(source, (variables) => {
    const value = fromCel(run(variables));
    if (value === null || Array.isArray(value)) return value as unknown[] | null;
    throw new TypeError('the result is not a list');
  });
  return { list, item };
}

export function compileStrings(source: string, shapes: Variables<Shape>, place: Place): Expression<string[]> {
  const run = compile(source, place, ({ ast }, type) => {
    const shape = inspect(ast, shapes);
    const isList = /^(dyn|list(<(string|dyn|T)>)?)$/.test(type) && (typeOf(shape) ?? 'array') === 'array';
    if (!isList || (typeOf(itemOf(shape)) ?? 'string') !== 'string')
      throw new Error(`${source} is not a list of strings`);
  });
  return guard(source, (variables) => {
    const value = fromCel(run(variables));
    if (Array.isArray(value) && value.every((item) => typeof item === 'string')) return value;
    throw new TypeError('the result is not a list of strings');
  });
}

export function compileParts(source: string, shapes: Variables<Shape>, place: Place): Expression<Part[]> {
  const advice = 'is not a list of parts, as shell(args.command) or reading(args.path) gives';
  const run = compile(source, place, ({ ast }, type) => {
    inspect(ast, shapes);
    if (!/^list(<(Part|dyn|T)>)?$/.test(type)) throw new Error(`${source} ${advice}`);
  });
  return guard(source, (variables) => {
    const value: unknown = run(variables);
    if (Array.isArray(value) && value.every((part) => part instanceof Part)) return value;
    throw new TypeError(`the result ${advice}`);
  });
}

/** An expression that gives a number. A negative one would add to an allowance. */
export function compileAmount(source: string, shapes: Variables<Shape>, place: Place): Expression<number> {
  const run = compile(source, place, ({ ast }, type) => {
    const types = [type, typeOf(inspect(ast, shapes)) ?? 'dyn'];
    if (!types.every((one) => ['dyn', 'number', 'int', 'double'].includes(one)))
      throw new Error(`${source} is not a number`);
  });
  return guard(source, (variables) => {
    const value = fromCel(run(variables));
    if (typeof value === 'number' && value >= 0) return value;
    throw new TypeError('the result is not a number of zero or more');
  });
}

function compile(
  source: string,
  place: Place,
  check: (parsed: ParseResult, type: string) => void,
): ParseResult {
  try {
    const parsed = environment.parse(source);
    const { error, type = 'dyn' } = parsed.check();
    if (error) throw error;
    check(parsed, type);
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
  const [, called = ''] = /no matching overload for '[^(]*?(\w+)\(/.exec(cause) ?? [];
  return didYouMean(
    called,
    environment.getDefinitions().functions.map(({ name }) => name),
  );
}

function guard<Value>(source: string, run: (variables: Variables<unknown>) => Value): Expression<Value> {
  return (variables) => {
    try {
      return { value: run(variables) };
    } catch (error) {
      const { code = 'unusable_value', range } = error as Partial<EvaluationError>;
      const part = source.slice(range?.start, range?.end);
      return { error: causeOf(error).toWellFormed(), fault: `${code.replaceAll('_', ' ')} at ${part}` };
    }
  };
}
