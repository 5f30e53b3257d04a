import { didYouMean, type Place } from '@secondkey/config/files';
import type { JsonObject } from '@secondkey/protocol';

/**
 * What is known of a value before any call is made: a JSON Schema. `{}` says nothing. `#written` lists the values
 * that the file itself gives it, and `#partNames` marks the name of an SQL part.
 */
export type Shape = JsonObject;

/** With any of these, an object may have fields that `properties` does not list. */
const openers = ['$ref', 'allOf', 'anyOf', 'oneOf', 'if', 'dependentSchemas', 'patternProperties'];

const asShape = (value: unknown): Shape =>
  typeof value === 'object' && value !== null ? (value as Shape) : {};

export function objectWith(properties: Record<string, Shape>): Shape {
  return { properties };
}

/** The one JSON type that a value must have, if there is one. */
export function typeOf({ type }: Shape): string | undefined {
  if (typeof type !== 'string') return undefined;
  return type === 'integer' ? 'number' : type;
}

export function itemOf(shape: Shape): Shape {
  return 'prefixItems' in shape ? {} : asShape(shape.items);
}

/** Undefined if the shape has no such field. A schema that lists its fields is taken to list them all. */
export function fieldOf(shape: Shape, name: string): Shape | undefined {
  if ((typeOf(shape) ?? 'object') !== 'object') return undefined;
  const properties = asShape(shape.properties);
  if (Object.hasOwn(properties, name)) return asShape(properties[name]);
  if (shape.additionalProperties || openers.some((keyword) => keyword in shape)) return {};
  return 'properties' in shape || shape.additionalProperties === false ? undefined : {};
}

export function noSuchField(owner: string, shape: Shape, name: string): string {
  const known = Object.keys(asShape(shape.properties));
  return `${owner} has no field "${name}"${known.length > 0 ? ` (it has ${known.join(', ')})` : ''}${didYouMean(name, known)}`;
}

/** A required field that a closed object does not list would block every call. */
export function checkRequired(shape: Shape, place: Place): void {
  const properties = asShape(shape.properties);
  if (shape.additionalProperties === false && !shape.patternProperties && Array.isArray(shape.required)) {
    for (const [index, name] of shape.required.entries()) {
      if (typeof name !== 'string' || Object.hasOwn(properties, name)) continue;
      const hint = didYouMean(name, Object.keys(properties));
      throw place.at('required', index).error(`"${name}" is not in properties, so nothing can fit${hint}`);
    }
  }
  if (shape.items) checkRequired(asShape(shape.items), place.at('items'));
  for (const keyword of ['properties', '$defs', 'prefixItems', 'allOf', 'anyOf', 'oneOf']) {
    for (const [key, inner] of Object.entries(asShape(shape[keyword]))) {
      checkRequired(asShape(inner), place.at(keyword, key));
    }
  }
}

/** The shape that a value has, as far as its own type and its fields' go. */
export function shapeOf(value: unknown): Shape {
  if (value === null) return {};
  if (Array.isArray(value)) return { type: 'array', items: { '#written': value } };
  if (typeof value === 'string') return { type: 'string', '#written': [value] };
  if (typeof value !== 'object') return { type: typeof value };
  return objectWith(Object.fromEntries(Object.entries(value).map(([name, field]) => [name, shapeOf(field)])));
}
