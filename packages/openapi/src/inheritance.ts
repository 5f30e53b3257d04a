// OpenAPI's way to say that a value is one of several kinds: a parent lists them, and a field of the value names one.
import { isSchema } from '@secondkey/policy-file';
import type { JsonObject } from '@secondkey/protocol';
import { type Description, follow, pointedAt } from './description.ts';

const generationsMax = 8;

const listOf = (value: unknown) => [value ?? []].flat().filter(isSchema);

/** The keyword under which a schema lists its kinds. */
export const kindsKeyOf = (schema: JsonObject) => (Array.isArray(schema.oneOf) ? 'oneOf' : 'anyOf');

/**
 * A kind takes its parent's fields by `allOf`, but not its list of kinds, which would lead back to the kind for ever.
 * `heirs` are the references that led here, this schema's own last.
 */
export function inherited(description: Description, schema: JsonObject, heirs: string[]): JsonObject {
  function asParent(part: JsonObject): JsonObject {
    const { $ref: ref, ...beside } = part;
    if (typeof ref !== 'string') return inherited(description, part, heirs);
    const parent = pointedAt(description, ref);
    if (!isSchema(parent) || heirs.includes(ref) || heirs.length > generationsMax) return part;
    const base = inherited(description, narrowed(description, parent, heirs), [...heirs, ref]);
    return base === parent ? part : { ...beside, allOf: [base, ...listOf(beside.allOf)] };
  }

  const { $ref, ...own } = schema;
  const parts = [...($ref ? [{ $ref }] : []), ...listOf(schema.allOf)];
  const bases = parts.map(asParent);
  return bases.every((base, index) => base === parts[index]) ? schema : { ...own, allOf: bases };
}

/** The parent of a value that is known to be of the heirs' kind. */
function narrowed(description: Description, parent: JsonObject, heirs: string[]): JsonObject {
  const key = kindsKeyOf(parent);
  const kind = heirs.map((heir) => listOf(parent[key]).find(({ $ref }) => $ref === heir)).find(Boolean);
  if (!kind) return parent;
  const { [key]: _kinds, discriminator: _discriminator, ...base } = parent;
  const tag = tagOf(description, parent, kind);
  return tag ? { ...base, allOf: [...listOf(base.allOf), tag] } : base;
}

/** What the discriminator demands of a value of this kind, if the document says. */
export function tagOf(
  description: Description,
  parent: JsonObject,
  kind: JsonObject,
): JsonObject | undefined {
  const { propertyName, mapping } = Object(parent.discriminator) as {
    propertyName?: string;
    mapping?: Record<string, string>;
  };
  if (typeof propertyName !== 'string') return undefined;
  const tag = (values: unknown[]) => ({
    properties: { [propertyName]: { enum: values } },
    required: [propertyName],
  });
  const isMeant = (target: string, { $ref }: JsonObject) => `/${String($ref)}`.endsWith(`/${target}`);
  const targets = Object.entries(mapping ?? {});
  const mapped = targets.filter(([, target]) => isMeant(target, kind));
  if (mapped.length > 0) return tag(mapped.map(([value]) => value));

  const allowed = allowedIn(description, kind, propertyName);
  if (allowed?.length === 1) return tag(allowed);
  // With no mapping, a kind goes by its name. A mapping to a file no longer says which kind that has become.
  const [, name] = /^#\/components\/schemas\/([^/]+)$/.exec(String(kind.$ref)) ?? [];
  if (!name || targets.some(([, target]) => /^[^#].*(\/|\.(json|ya?ml))/.test(target))) return undefined;
  const named = allowed?.filter((value) => String(value).toLowerCase() === name.toLowerCase()) ?? [name];
  return named.length > 0 ? tag(named) : undefined;
}

/** The fewest values that a schema, or one that it inherits from, allows a field. */
function allowedIn(description: Description, kind: JsonObject, name: string): unknown[] | undefined {
  const family = new Set([kind]);
  const lists: unknown[][] = [];
  for (const schema of family) {
    const parent = typeof schema.$ref === 'string' ? pointedAt(description, schema.$ref) : undefined;
    for (const each of [...listOf(parent), ...listOf(schema.allOf)]) family.add(each);
    const field = Object(follow(description, Object(schema.properties)[name])) as JsonObject;
    if ('const' in field) lists.push([field.const]);
    else if (Array.isArray(field.enum)) lists.push(field.enum);
  }
  return lists.toSorted((a, b) => a.length - b.length)[0];
}
