// An operation's request body, and what its answers call for.
import type { JsonObject } from '@secondkey/protocol';
import type { OpenAPIV3 } from 'openapi-types';
import { type Description, follow, LeftOut } from './description.ts';
import type { Draft } from './draft.ts';
import { formFor } from './form.ts';
import { fieldsOf } from './schema.ts';
import { fieldOf } from './words.ts';

const headlineFieldsMax = 3;
const isJson = (type: string) => /^(application|text)\/([\w.*-]+\+)?json\b|^\*\/\*$/i.test(type);
const isForm = (type: string) => /^application\/x-www-form-urlencoded\b/i.test(type);
const isText = (type: string) => /^text\//i.test(type);

/** Gives the keys of `run.http` that send it. */
export function addBody(
  description: Description,
  body: OpenAPIV3.RequestBodyObject,
  draft: Draft,
): JsonObject {
  const types = Object.keys(body.content ?? {});
  const type =
    types.find((each) => each === 'application/json') ??
    [isJson, isForm, isText].map((is) => types.find(is)).find(Boolean);
  if (!type)
    throw new LeftOut(`its body is ${types.join(' or ')}, and only JSON, forms and text can be sent`);
  const { schema = {}, encoding = {} } = body.content[type] ?? {};
  const isRaw = !isJson(type) && !isForm(type);
  const { required = [], type: kind } = Object(follow(description, schema)) as JsonObject;
  const isOpaque = isRaw && kind !== 'string';
  if (isOpaque) draft.warnings.push('not checked: the content of the body, which is taken as text');
  const form = isForm(type) ? formFor(description, { ...schema }, encoding) : undefined;
  draft.args.set('body', isOpaque ? { type: 'string' } : (form?.schema ?? { ...schema }));
  if (body.required) draft.required.push('body');
  if (!/^application\/(json|x-www-form-urlencoded)$|\*/i.test(type)) draft.headers['Content-Type'] = type;

  const plain = [...fieldsOf(description, schema)].filter(
    ([name, field]) =>
      /^[\w-]+$/.test(name) &&
      [required].flat().includes(name) &&
      /^(string|number|integer)$/.test(String(field.type)) &&
      !field.readOnly,
  );
  draft.headline.push(...plain.slice(0, headlineFieldsMax).map(([name]) => `body.${name}`));

  return {
    ...(isRaw && { encoding: 'text' }),
    ...form?.keys,
    [body.required ? 'body' : 'body?']: 'args.body',
  };
}

/** Gives the keys of `run.http` that read them. `base` is what stands before a path in a URL. */
export function addResponses(
  description: Description,
  responses: OpenAPIV3.ResponsesObject,
  base: string,
  draft: Draft,
): JsonObject {
  const successes = Object.entries(responses).flatMap(([status, response]) =>
    status.startsWith('2') ? [{ status, ...follow<OpenAPIV3.ResponseObject>(description, response) }] : [],
  );
  const types = [...new Set(successes.flatMap(({ content = {} }) => Object.keys(content)))];
  const json =
    types.find((type) => type === 'application/json') ??
    types.find((type) => isJson(type) && !type.includes('*'));
  if (json && (types.length > 1 || json !== 'application/json')) draft.headers.Accept = json;

  // What a later call needs: the version that it changes, or the next page.
  const kept = new Set(
    successes.flatMap(({ headers = {} }) =>
      Object.keys(headers).filter((name) => /^(etag|link)$/i.test(name)),
    ),
  );
  const accepted =
    successes.find(({ status }) => status === '202') ??
    successes.find(({ headers = {} }) =>
      Object.keys(headers).some((name) => /^(operation-location|azure-asyncoperation)$/i.test(name)),
    );
  return {
    ...(kept.size > 0 && { keepHeaders: [...kept] }),
    ...(accepted && { job: jobFor(description, accepted, base) }),
  };
}

/** With no more than `{}`, the job is looked for in the headers of the answer. */
function jobFor(
  description: Description,
  { headers = {}, content = {} }: OpenAPIV3.ResponseObject,
  base: string,
): JsonObject {
  if (Object.keys(headers).some((name) => /location$|^azure-asyncoperation$/i.test(name))) return {};
  const fields = [...fieldsOf(description, Object.values(content)[0]?.schema).keys()];
  const link = fields.find((name) =>
    /^(status|job|operation|task|poll(ing)?|monitor)_?(url|uri|href|link)$/i.test(name),
  );
  if (link) return { link: fieldOf('response.body', link) };

  for (const [path, item] of Object.entries(description.paths)) {
    const [, start, noun] = /^([^{]*\/(job|operation|task)s?)\/\{[^}]+\}(?:\/status)?$/i.exec(path) ?? [];
    if (!start || !item?.get) continue;
    // A bare id is the job's only where the answer is plainly about one.
    const isAboutJob = fields.some((name) => /^(status|state|done)$/.test(name)) || fields.length === 1;
    const id =
      fields.find((name) => new RegExp(`^${noun}_?id$`, 'i').test(name)) ??
      (isAboutJob && fields.includes('id') ? 'id' : undefined);
    if (id)
      return { url: base + path.replace(/\{[^}]+\}/, '{job}'), with: { job: fieldOf('response.body', id) } };
  }
  return {};
}
