// How each field of a form is spelled.
import type { JsonObject } from '@secondkey/protocol';
import type { OpenAPIV3 } from 'openapi-types';
import type { Description } from './description.ts';
import { fieldsOf, typeOf } from './schema.ts';

const joined: Record<string, string> = { form: 'comma', spaceDelimited: 'space', pipeDelimited: 'pipe' };

/** Gives the keys of `run.http` that send it, and its schema. */
export function formFor(
  description: Description,
  schema: JsonObject,
  encoding: Record<string, OpenAPIV3.EncodingObject>,
): { keys: JsonObject; schema: JsonObject } {
  const fields = fieldsOf(description, schema);
  const names = [...new Set([...fields.keys(), ...Object.keys(encoding)])];
  const styles = names.flatMap((name) => {
    const style = styleOf(encoding[name] ?? {}, typeOf(description, fields.get(name)));
    return style ? [[name, style] as const] : [];
  });
  // An exploded object's fields stand beside the form's own, and must not pass for one of them.
  const guards = styles
    .filter(([, style]) => style === 'exploded')
    .map(([name]) => ({ properties: { [name]: { propertyNames: { not: { enum: names } } } } }));
  return {
    keys: {
      encoding: 'form',
      lists: 'repeated',
      ...(styles.length > 0 && { styles: Object.fromEntries(styles) }),
    },
    schema: guards.length > 0 ? { ...schema, allOf: [...[schema.allOf ?? []].flat(), ...guards] } : schema,
  };
}

/** Nothing for a plain value, or a list that repeats its name. */
function styleOf(encoding: OpenAPIV3.EncodingObject, type: unknown): string | undefined {
  const { style = 'form', explode = style === 'form', contentType } = encoding;
  // With none of these, a field is sent as its content type, and an object's is JSON.
  if (!['style', 'explode', 'allowReserved'].some((key) => key in encoding))
    return (contentType ? /json/i.test(contentType) && type !== 'string' : type === 'object')
      ? 'json'
      : undefined;
  if (style === 'deepObject') return 'brackets';
  if (!explode) return joined[style];
  return type === 'array' ? undefined : 'exploded';
}
