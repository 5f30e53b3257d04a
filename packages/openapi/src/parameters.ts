// Where each of an operation's parameters goes in its request.
import { reservedHeaders } from '@secondkey/policy-file';
import type { JsonObject } from '@secondkey/protocol';
import type { OpenAPIV3 } from 'openapi-types';
import { type Description, follow, LeftOut } from './description.ts';
import type { Draft } from './draft.ts';
import { fieldsOf, typeOf } from './schema.ts';
import { fieldOf, plainName, unusedName } from './words.ts';

type Parameter = OpenAPIV3.ParameterObject;

/** OpenAPI says to pass over the first three. */
const ownHeaders = ['accept', 'content-type', 'authorization', ...reservedHeaders];
const separators: Record<string, string> = { form: ',', spaceDelimited: ' ', pipeDelimited: '|' };

export function addParameters(description: Description, parameters: Parameter[], draft: Draft): void {
  const named = [...draft.path.matchAll(/\{([^}]+)\}/g)].map(([, name = '']) => name);
  const undeclared = [...new Set(named)].filter(
    (name) => !parameters.some((each) => each.in === 'path' && each.name === name),
  );
  const all: Parameter[] = [
    ...undeclared.map((name) => ({ name, in: 'path', schema: { type: 'string' as const } })),
    ...parameters.filter((each) => each.in !== 'path' || named.includes(each.name)),
  ];
  const inPath = new Map<string, string>();

  for (const parameter of all) {
    const { name, in: place } = parameter;
    if (place === 'header' && /idempoten|^paypal-request-id$/i.test(name)) draft.idempotencyHeader = name;
    if (name === draft.idempotencyHeader || (place === 'header' && ownHeaders.includes(name.toLowerCase())))
      continue;

    const isRequired = place === 'path' || parameter.required === true;
    const wanted = /^[A-Za-z\d_][\w-]{0,63}$/.test(name) ? name : plainName(name);
    const argument = unusedName(wanted, (each) => draft.args.has(each) || (each === 'body' && draft.hasBody));
    const schema: JsonObject = parameter.content ? { type: 'string' } : { ...parameter.schema };
    const obstacle = obstacleTo(description, parameter, schema);
    if (obstacle && isRequired) throw new LeftOut(`its parameter ${name} ${obstacle}`);
    if (obstacle) {
      draft.warnings.push(`its optional parameter ${name} is left out, as it ${obstacle}`);
      continue;
    }
    if (parameter.content) draft.warnings.push(`not checked: the content of ${name}, which is taken as text`);

    draft.args.set(argument, {
      ...schema,
      ...(place === 'query' && unambiguous(description, parameter, schema)),
      ...(parameter.description && { description: parameter.description }),
    });
    if (isRequired) draft.required.push(argument);
    const mark = isRequired ? '' : '?';
    if (place === 'path') inPath.set(name, argument);
    else if (place === 'header') draft.headers[name + mark] = `{${argument}}`;
    else
      Object.assign(draft.query, queryFor(description, parameter, schema, fieldOf('args', argument), mark));
  }
  draft.path = draft.path.replace(/\{([^}]+)\}/g, (_, name: string) => `{${inPath.get(name)}}`);
  draft.headline.push(...inPath.values());
}

const isExploded = ({ style = 'form', explode = style === 'form' }: Parameter) => explode;

/** An item that held its list's separator would arrive as two, which no rule has seen. */
function unambiguous(description: Description, parameter: Parameter, schema: JsonObject): JsonObject {
  const separator = separators[parameter.style ?? 'form'];
  if (!separator || isExploded(parameter) || typeOf(description, schema) !== 'array') return {};
  return { allOf: [...[schema.allOf ?? []].flat(), { items: { pattern: `^[^${separator}]*$` } }] };
}

function obstacleTo(description: Description, parameter: Parameter, schema: JsonObject): string | undefined {
  const { in: place, style } = parameter;
  const type = typeOf(description, schema);
  if (place === 'query') {
    if (type !== 'object' || style === 'deepObject') return undefined;
    return isExploded(parameter) && fieldsOf(description, schema).size > 0
      ? undefined
      : 'is an object in a style that is not supported';
  }
  if (place !== 'path' && place !== 'header') return `is in a ${place}`;
  if (type === 'array' || type === 'object') return `is an ${type} in a ${place}`;
  return style === 'label' || style === 'matrix' ? `has the style ${style}` : undefined;
}

function queryFor(
  description: Description,
  parameter: Parameter,
  schema: JsonObject,
  value: string,
  mark: string,
): Record<string, string> {
  const { name, style = 'form' } = parameter;
  const type = typeOf(description, schema);
  if (style === 'deepObject') return { [`${name}${type === 'array' ? '[]' : ''}${mark}`]: value };
  if (type === 'object')
    return Object.fromEntries(
      [...fieldsOf(description, schema).keys()].map((field) => [`${field}?`, fieldOf(value, field)]),
    );
  if (type !== 'array' || isExploded(parameter)) return { [name + mark]: value };
  const areTexts = typeOf(description, Object(follow(description, schema)).items) === 'string';
  return {
    [name + mark]:
      `${value}${areTexts ? '' : '.map(each, string(each))'}.join("${separators[style] ?? ','}")`,
  };
}
