// Drafts 3 to 2019-09 of JSON Schema, and OpenAPI's own dialects, said again in 2020-12.
import type { JsonObject } from '@secondkey/protocol';
import { isSchema, mapSchemas } from './walk.ts';

/** What generators add for people and other programs. None of them checks anything. */
const remarks =
  /^(x-.*|\$schema|example|discriminator|xml|externalDocs|markdownDescription|enumDescriptions|enumNames|errorMessage|propertyOrder(ing)?)$/;
const bounds = [
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'maxLength',
  'maxItems',
  'maxProperties',
];

export const isBound = (keyword: string) => bounds.includes(keyword);

/** No argument can lie beyond this, so a bound that does means the same as one that is at it. */
export const withinReach = (number: number) =>
  Math.max(-Number.MAX_SAFE_INTEGER, Math.min(number, Number.MAX_SAFE_INTEGER));

export function toCurrentDialect(schema: JsonObject): JsonObject {
  return mapSchemas(schema, (written, path) => {
    const each = Object.fromEntries(Object.entries(written).filter(([keyword]) => !remarks.test(keyword)));
    for (const step of [upgradeBounds, upgradeTuple, upgradeRequired]) step(each);
    upgradeIds(each, path.length === 0);
    return upgradeNullable(each);
  });
}

function upgradeBounds(schema: JsonObject): void {
  for (const [plain, exclusive] of [
    ['minimum', 'exclusiveMinimum'],
    ['maximum', 'exclusiveMaximum'],
  ] as const) {
    const flag = schema[exclusive];
    if (typeof flag !== 'boolean') continue;
    delete schema[exclusive];
    if (!flag || !(plain in schema)) continue;
    schema[exclusive] = schema[plain];
    delete schema[plain];
  }
  for (const keyword of bounds)
    if (typeof schema[keyword] === 'number') schema[keyword] = withinReach(schema[keyword]);
}

function upgradeTuple(schema: JsonObject): void {
  const { items, additionalItems, $ref } = schema;
  if (typeof $ref === 'string')
    schema.$ref = $ref.replace(
      /(?<!\/(?:properties|definitions|\$defs))\/items(?=\/\d+(\/|$))/g,
      '/prefixItems',
    );
  delete schema.additionalItems;
  if (!Array.isArray(items)) return;
  delete schema.items;
  if (items.length > 0) schema.prefixItems = items;
  if (additionalItems !== undefined) schema.items = additionalItems;
}

/** Draft 3 has each property say whether it is required, and many documents still do. */
function upgradeRequired(schema: JsonObject): void {
  if (typeof schema.required === 'boolean') delete schema.required;
  const marked = Object.entries(schema.properties ?? {}).flatMap(([name, inner]) =>
    isSchema(inner) && inner.required === true ? [name] : [],
  );
  if (marked.length > 0 || Array.isArray(schema.required))
    schema.required = [...new Set([schema.required ?? [], marked].flat())];
}

function upgradeIds(schema: JsonObject, isRoot: boolean): void {
  const { id, $id = id, $recursiveRef } = schema;
  for (const keyword of ['id', '$recursiveAnchor', '$recursiveRef']) delete schema[keyword];
  // With one document, the outermost anchor is always its root.
  if ($recursiveRef) schema.$ref = '#';
  if (typeof $id !== 'string') return;
  if (!$id.startsWith('#')) {
    if (isRoot || '$id' in schema || $id.includes('/')) schema.$id = $id;
    return;
  }
  delete schema.$id;
  if (/^#[A-Za-z_][\w.-]*$/.test($id)) schema.$anchor = $id.slice(1);
}

function upgradeNullable({ nullable, ...schema }: JsonObject): JsonObject {
  if (nullable !== true) return schema;
  if (schema.type !== undefined) return { ...schema, type: [...new Set([schema.type, 'null'].flat())] };
  const { title: _title, description, ...checks } = schema;
  if (Object.keys(checks).length === 0) return schema;
  return { ...(description !== undefined && { description }), anyOf: [checks, { type: 'null' }] };
}
