// A tool's schema has to stand alone, so it takes with it whatever it refers to.
import { isSchema, keepCheckable, mapSchemas, mapSubschemas } from '@secondkey/policy-file';
import type { JsonObject } from '@secondkey/protocol';
import { type Description, follow, LeftOut, pointedAt } from './description.ts';
import { inherited, kindsKeyOf, tagOf } from './inheritance.ts';
import { gist, plainName, unusedName } from './words.ts';

const referencesMax = 500;
/** References nest within each other no deeper than this, which keeps a policy within its own limit on nesting. */
const inlineDepthMax = 5;
const annotations = [
  'description',
  'summary',
  'title',
  'default',
  'deprecated',
  'example',
  'examples',
  'readOnly',
  'writeOnly',
];
/** Of no use to a model or a reviewer, or wrong once a schema is copied. */
const clutter = [
  'examples',
  'title',
  'summary',
  '$comment',
  '$id',
  'id',
  '$anchor',
  'writeOnly',
  '$defs',
  'definitions',
];

export function standAlone(
  description: Description,
  root: JsonObject,
): { schema: JsonObject; gaps: string[] } {
  const gaps: string[] = [];
  const uses = countUses(description, root);
  const names = new Map<string, string>();
  const $defs: JsonObject = {};

  function define(ref: string): JsonObject {
    if (!names.has(ref)) {
      const name = unusedName(plainName(ref.split('/').at(-1) ?? ''), (each) => Object.hasOwn($defs, each));
      names.set(ref, name);
      $defs[name] = {};
      $defs[name] = copy(targetOf(description, ref), 0);
    }
    return { $ref: `#/$defs/${names.get(ref)}` };
  }

  function copy(schema: JsonObject, depth: number): JsonObject {
    const { $ref: ref, ...beside } = schema;
    if (typeof ref !== 'string')
      return mapSubschemas(forRequests(description, schema, gaps), (inner) => copy(inner, depth));
    const target = targetOf(description, ref);
    const isInline = isLeaf(target) || (uses.get(ref) === 1 && depth < inlineDepthMax);
    const body = isInline ? copy(target, depth + 1) : define(ref);
    const own = copy(beside, depth);
    if (Object.keys(own).every((key) => annotations.includes(key) || key.startsWith('x-')))
      return { ...body, ...own };
    return { ...own, allOf: [body, ...[own.allOf ?? []].flat()] };
  }

  const copied = copy(root, 0);
  const checkable = keepCheckable(names.size > 0 ? { ...copied, $defs } : copied);
  return { schema: checkable.schema, gaps: [...new Set([...gaps, ...checkable.gaps])] };
}

function targetOf(description: Description, ref: string): JsonObject {
  follow(description, { $ref: ref });
  const target = pointedAt(description, ref);
  return isSchema(target) ? inherited(description, target, [ref]) : target === false ? { not: {} } : {};
}

function isLeaf(schema: JsonObject): boolean {
  let holdsMore = '$ref' in schema;
  mapSubschemas(schema, () => (holdsMore = true));
  return !holdsMore && JSON.stringify(schema.enum ?? []).length < 200;
}

/** A schema that holds itself is always used more than once. */
function countUses(description: Description, root: JsonObject): Map<string, number> {
  const uses = new Map<string, number>();
  const waiting = [root];
  for (const schema of waiting) {
    mapSchemas(schema, ({ $defs: _new, definitions: _old, ...each }) => {
      const ref = each.$ref;
      if (typeof ref !== 'string') return each;
      if (!uses.has(ref)) waiting.push(targetOf(description, ref));
      uses.set(ref, (uses.get(ref) ?? 0) + 1);
      if (uses.size > referencesMax)
        throw new LeftOut(`its arguments refer to over ${referencesMax} schemas`);
      return each;
    });
  }
  return uses;
}

/** What OpenAPI means by a schema in a request, beyond what JSON Schema would. */
function forRequests(description: Description, published: JsonObject, gaps: string[]): JsonObject {
  const schema = Object.fromEntries(
    Object.entries(published).filter(([keyword]) => !clutter.includes(keyword)),
  );
  // Some generators put every bound in quotes.
  for (const [keyword, value] of Object.entries(schema))
    if (
      /^(m(in|ax)|exclusiveM|multipleOf)/.test(keyword) &&
      typeof value === 'string' &&
      /^-?\d+(\.\d+)?$/.test(value)
    )
      schema[keyword] = Number(value);
  const text = gist(schema.description);
  if (text) schema.description = text;
  else delete schema.description;
  if (schema.nullable === true && Array.isArray(schema.enum))
    schema.enum = [...new Set([...schema.enum, null])];
  if (Array.isArray(schema.required)) {
    const fields = fieldsOf(description, published);
    schema.required = schema.required.filter((name) => fields.get(name)?.readOnly !== true);
  }
  return isSchema(schema.discriminator) && Array.isArray(schema.oneOf) !== Array.isArray(schema.anyOf)
    ? discriminated(description, schema, gaps)
    : schema;
}

/** What a generator means by `anyOf: [Thing, null]`. */
function besideNull({ anyOf, oneOf = anyOf }: JsonObject): unknown[] {
  const options = [oneOf ?? []].flat();
  const others = options.filter((each) => Object(each).type !== 'null');
  return options.length === 2 && others.length === 1 ? others : [];
}

/** A schema's fields, with those that it takes from others by `allOf`. */
export function fieldsOf(description: Description, schema: unknown, depth = 0): Map<string, JsonObject> {
  const found = follow(description, schema);
  if (!isSchema(found) || depth > inlineDepthMax) return new Map();
  return new Map([
    ...[found.allOf ?? [], besideNull(found)]
      .flat()
      .flatMap((part) => [...fieldsOf(description, part, depth + 1)]),
    ...Object.entries(found.properties ?? {}).map(
      ([name, field]) =>
        [name, { ...Object(follow(description, field)), ...Object(field) }] as [string, JsonObject],
    ),
  ]);
}

/** The alternatives may overlap in all but the field that tells them apart, which `oneOf` alone would refuse. */
function discriminated(description: Description, parent: JsonObject, gaps: string[]): JsonObject {
  const { [kindsKeyOf(parent)]: kinds, discriminator, ...schema } = parent;
  const anyOf = (kinds as JsonObject[]).map((kind) => {
    const tag = tagOf(description, parent, kind);
    if (tag) return { allOf: [kind], ...tag };
    gaps.push(`that ${String(Object(discriminator).propertyName)} picks the right one of its alternatives`);
    return kind;
  });
  return { ...schema, anyOf };
}

/** The one type that a schema allows beside null, if there is one. */
export function typeOf(description: Description, schema: unknown): unknown {
  const found = follow(description, schema);
  if (!isSchema(found)) return undefined;
  // How generators say "optional", or add a description to a reference.
  const options = [found.anyOf ?? found.oneOf ?? found.allOf ?? []]
    .flat()
    .filter((each) => Object(each).type !== 'null');
  const [type, ...others] = found.type
    ? [found.type].flat().filter((each) => each !== 'null')
    : options.map((each) => Object(follow(description, each)).type);
  return others.length === 0 ? type : undefined;
}
