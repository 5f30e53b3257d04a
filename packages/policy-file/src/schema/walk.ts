import { isJsonObject, type JsonObject } from '@secondkey/protocol';

/** Keywords whose value is a schema, or a list of them. */
const holders = [
  'additionalItems',
  'additionalProperties',
  'allOf',
  'anyOf',
  'contains',
  'contentSchema',
  'else',
  'if',
  'items',
  'not',
  'oneOf',
  'prefixItems',
  'propertyNames',
  'then',
  'unevaluatedItems',
  'unevaluatedProperties',
];
/** Keywords whose value has a schema for each name. */
const namers = [
  '$defs',
  'definitions',
  'dependencies',
  'dependentSchemas',
  'patternProperties',
  'properties',
];

/** Other than `true` or `false`. */
export const isSchema = isJsonObject;

/** The schema with each one directly inside it changed. Data, such as an `enum`'s, is left alone. */
export function mapSubschemas(
  schema: JsonObject,
  change: (inner: JsonObject, steps: string[]) => unknown,
): JsonObject {
  const visit = (value: unknown, ...steps: string[]): unknown => {
    if (Array.isArray(value)) return value.map((item, index) => visit(item, ...steps, `${index}`));
    return isSchema(value) ? change(value, steps) : value;
  };
  return Object.fromEntries(
    Object.entries(schema).map(([keyword, value]) => {
      if (holders.includes(keyword)) return [keyword, visit(value, keyword)];
      if (!namers.includes(keyword) || !isSchema(value)) return [keyword, value];
      return [
        keyword,
        Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, visit(inner, keyword, name)])),
      ];
    }),
  );
}

/** Changes a schema and then every schema that is in it, at any depth. */
export function mapSchemas(
  schema: JsonObject,
  change: (each: JsonObject, path: string[]) => JsonObject,
  path: string[] = [],
): JsonObject {
  return mapSubschemas(change(schema, path), (inner, steps) =>
    mapSchemas(inner, change, [...path, ...steps]),
  );
}
