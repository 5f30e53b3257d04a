import { storable } from '@secondkey/policy-file';
import type { JsonObject } from '@secondkey/protocol';
import type { OpenAPIV3 } from 'openapi-types';
import type { Access } from './access.ts';
import { addBody, addResponses } from './content.ts';
import { type Description, follow, LeftOut } from './description.ts';
import type { Draft } from './draft.ts';
import type { Operation } from './operations.ts';
import { addParameters } from './parameters.ts';
import { standAlone } from './schema.ts';
import { gist } from './words.ts';

const methods = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];

interface ImportedTool {
  entry: JsonObject;
  credentials: string | undefined;
  /** Whether the API takes an idempotency key. Only its makers can say for how long it remembers one. */
  takesKey: boolean;
  warnings: string[];
}

const unlessEmpty = (key: string, value: object) => Object.keys(value).length > 0 && { [key]: value };

/** The document's text must not become a placeholder, which could send a variable's value to the API. */
const literalPath = (path: string) =>
  path
    .replace(/#.*/, '')
    .replace(/^(?!\/)/, '/')
    .replace(/\{[^}]+\}|\$(?=\{)|[\s\\]/g, (piece) => (piece.length > 1 ? piece : encodeURIComponent(piece)));

export function toolFor(
  description: Description,
  { method, path, item, operation }: Operation,
  access: Access,
): ImportedTool {
  if (!methods.includes(method)) throw new LeftOut(`a tool cannot have the method ${method}`);
  const declared = follow<OpenAPIV3.RequestBodyObject | undefined>(description, operation.requestBody);
  const body = Object.keys(declared?.content ?? {}).length > 0 ? declared : undefined;
  if (method === 'GET' && body?.required) throw new LeftOut('it is a GET with a body');
  const hasBody = body !== undefined && method !== 'GET';

  const draft: Draft = {
    path: literalPath(path),
    hasBody,
    args: new Map(),
    required: [],
    headline: [],
    query: {},
    headers: {},
    warnings: [],
  };
  const base = access.baseOf(
    [operation.servers, item.servers, description.servers].find((each) => each?.length),
  );
  const credentials = access.credentialsFor(operation.security ?? description.security);
  const secrets = Object.values(access.credentials.get(credentials ?? '') ?? {}).flatMap((part) =>
    Object.keys(Object(part)),
  );
  // An operation's own parameter replaces its path's.
  const parameters = new Map(
    [...(item.parameters ?? []), ...(operation.parameters ?? [])]
      .map((each) => follow<OpenAPIV3.ParameterObject>(description, each))
      .filter(
        (each) =>
          each.in === 'path' || !secrets.some((name) => name.toLowerCase() === each.name.toLowerCase()),
      )
      .map((each) => [`${each.in} ${each.in === 'header' ? each.name.toLowerCase() : each.name}`, each]),
  );
  addParameters(description, [...parameters.values()], draft);
  const sending = hasBody
    ? addBody(description, body, draft)
    : method !== 'GET' && method !== 'DELETE' && { body: false };
  const reading = addResponses(description, operation.responses ?? {}, base, draft);

  const { schema: args, gaps } = standAlone(description, {
    type: 'object',
    properties: Object.fromEntries(draft.args),
    ...unlessEmpty('required', draft.required),
    additionalProperties: false,
  });
  const title = gist(operation.summary)?.replace(/\.$/, '');
  const more = gist(operation.description);
  const { idempotencyHeader } = draft;
  const entry = {
    description: more && title && !more.startsWith(title) ? `${title}. ${more}` : (more ?? title),
    risk: method === 'GET' ? 'read' : 'write',
    summary: summaryOf(title, draft.headline),
    args,
    run: {
      http: {
        method,
        url: base + draft.path,
        credentials,
        ...unlessEmpty('query', draft.query),
        ...unlessEmpty('headers', draft.headers),
        ...sending,
        ...(idempotencyHeader?.toLowerCase() !== 'idempotency-key' && { idempotencyHeader }),
        ...reading,
      },
    },
  };
  const warnings = [...draft.warnings, ...(gaps.length > 0 ? [`not checked: ${gaps.join('; ')}`] : [])];
  return { entry: storable(entry), credentials, takesKey: idempotencyHeader !== undefined, warnings };
}

/** Without one, reviewers see the tool's name and all of its arguments. */
function summaryOf(title: string | undefined, headline: string[]): string | undefined {
  if (!title || headline.length === 0) return undefined;
  const values = headline.map((name) => `${name.replace('body.', '')} {${name}}`);
  return `${title.replace(/[{}]/g, '').slice(0, 80)}: ${values.join(', ')}`;
}
