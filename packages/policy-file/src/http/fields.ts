// Values that are built from a call by expressions. They rest on nothing else, so every attempt sends the same.
import type { Place } from '@secondkey/config/files';
import { canonicalJson, type JsonObject, type Payload } from '@secondkey/protocol';
import { toCel, type Variables } from '../cel/environment.ts';
import { compileValue } from '../cel/expression.ts';
import { fieldsNamedIn } from '../cel/fields.ts';
import { objectWith, type Shape } from '../shape.ts';

export type Call = Pick<Payload, 'id' | 'args' | 'context' | 'agent' | 'owner' | 'tool'>;

/** All that they may read, as JSON and for CEL. */
interface Sealed {
  json: JsonObject;
  cel: Variables<unknown>;
}

/** Whether a null makes a field absent, as it must in a format that has no way to spell one. */
export type Nulls = 'sent' | 'absent';

/** Throws if there is no value. */
type Build = (sealed: Sealed) => unknown;

export function sealedShapes({ args, context, agent, tool }: Variables<Shape>): Variables<Shape> {
  return { args, context, agent, tool, action: objectWith({ id: { type: 'string' } }) };
}

export function sealedIn({ id, args, context, agent, owner, tool }: Call): Sealed {
  const variables = {
    args,
    context,
    agent: { id: agent, ...(owner && { owner }) },
    tool: { name: tool },
    action: { id },
  };
  // A macro walks a map in the order of its keys, and only the canonical order is sealed.
  const json = JSON.parse(canonicalJson(variables)) as JsonObject;
  return { json, cel: Object.fromEntries(Object.entries(json).map(([name, value]) => [name, toCel(value)])) };
}

export function compilePart(
  written: unknown,
  shapes: Variables<Shape>,
  nulls: Nulls,
  place: Place,
  path: string[] = [],
): Build {
  if (written === null) throw place.error("has no value. To send null, write 'null'");
  const compileInner = (value: unknown, key: string | number, name = `${key}`) =>
    compilePart(value, shapes, nulls, place.at(key), [...path, name]);
  if (Array.isArray(written)) {
    const items = written.map((item, index) => compileInner(item, index));
    return (sealed) => items.map((item) => item(sealed));
  }
  if (typeof written === 'object') {
    const fields = Object.entries(written).map(([key, value]) => {
      const name = key.replace(/\?$/, '');
      if (name !== key && Object.hasOwn(written, name)) throw place.at(key).error('duplicate field');
      const build = compileInner(value, key, name);
      return { name, build, isGiven: name === key ? () => true : presenceOf(value, nulls, place.at(key)) };
    });
    return (sealed) =>
      Object.fromEntries(
        fields.filter(({ isGiven }) => isGiven(sealed)).map(({ name, build }) => [name, build(sealed)]),
      );
  }
  // YAML has read a number or a boolean, which CEL would have read the same way.
  if (typeof written !== 'string') return () => written;

  const expression = compileValue(written, shapes, place);
  return ({ cel }) => {
    const result = expression(cel);
    if ('error' in result) throw new Error([path.join('.'), result.error].filter(Boolean).join(': '));
    return result.value;
  };
}

/** Only absence leaves a field out, never an error: a refund without its amount is a full refund. */
export function presenceOf(source: unknown, nulls: Nulls, place: Place): (sealed: Sealed) => boolean {
  const needs = typeof source === 'string' ? fieldsNamedIn(source, ['args', 'context']) : [];
  if (needs.length > 0) return ({ json }) => needs.every((field) => holds(json, field, nulls));
  throw place.error('a name that ends in ? needs an expression that names a field of args or context');
}

function holds(value: unknown, [name, ...rest]: string[], nulls: Nulls): boolean {
  if (value === null) return nulls === 'sent';
  // A value of the wrong type is there, and is for the expression to fail on.
  if (name === undefined || typeof value !== 'object' || Array.isArray(value)) return true;
  return Object.hasOwn(value, name) && holds((value as JsonObject)[name], rest, nulls);
}
