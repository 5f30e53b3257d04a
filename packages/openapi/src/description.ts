// An API's OpenAPI document, as one value.
import { resolve } from 'node:path';
import { $RefParser, type FileInfo } from '@apidevtools/json-schema-ref-parser';
import { FileError, readText } from '@secondkey/config/files';
import { isSchema } from '@secondkey/policy-file';
import type { JsonObject } from '@secondkey/protocol';
import type { OpenAPIV3 } from 'openapi-types';
import { parseData } from './data.ts';

const documentMiBMax = 100;
const hopsMax = 32;

/** Why an operation cannot be a tool. */
export class LeftOut extends Error {}

/** Version 3.1 differs only in its schemas, which are read as plain JSON. */
export type Description = OpenAPIV3.Document;

const read = (path: string) => readText(path, 'the OpenAPI document', documentMiBMax).replace(/^\uFEFF/, '');

/** Takes in the files that it refers to, and never fetches a URL. */
export async function readDescription(
  file: string,
): Promise<{ description: Description; warnings: string[] }> {
  const text = read(file);
  const path = resolve(file);
  const options = {
    resolve: { http: false, file: { read: ({ url }: FileInfo) => read(decodeURIComponent(url)) } },
    parse: {
      json: false,
      text: false,
      binary: false,
      yaml: { canParse: true, parse: ({ data }: FileInfo) => parseData(String(data)) },
    },
  };
  let parsed: JsonObject;
  try {
    parsed = Object(parseData(text));
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    const hint = /(^|:) *\u00a0/m.test(text) ? '. It holds a no-break space: use a plain one' : '';
    throw new FileError(file, null, `it cannot be read as JSON or YAML: ${cause}${hint}`);
  }
  if (parsed.swagger) throw new FileError(file, null, 'it is Swagger 2.0. Convert it to OpenAPI 3 first');
  if (!/^3(\.|$)/.test(String(parsed.openapi)))
    throw new FileError(file, null, 'it is no OpenAPI 3 document, as it has no openapi: 3.x');

  const warnings: string[] = [];
  // Bundling a large document is slow, and one bad reference stops it.
  if (/\$ref["']?\s*:\s*["']?[\w./]/.test(text)) {
    await $RefParser.bundle(path, structuredClone(parsed), options).then(
      (whole) => Object.assign(parsed, whole),
      (error: Error) => warnings.push(`references to other files are not followed: ${error.message}`),
    );
  }
  return { description: parsed as unknown as Description, warnings };
}

export function pointedAt(description: Description, ref: string): unknown {
  const steps = ref.startsWith('#/') ? ref.slice(2).split('/') : undefined;
  const found = steps?.reduce<unknown>((owner, step) => {
    const key = decodeURIComponent(step.replace(/%(?![\da-f]{2})/gi, '%25'))
      .replaceAll('~1', '/')
      .replaceAll('~0', '~');
    return Object.hasOwn(Object(owner), key) ? (owner as JsonObject)[key] : undefined;
  }, description);
  if (found === undefined) throw new LeftOut(`it refers to ${ref}, which is not in the document`);
  return found;
}

/** What a value stands for, if it is a reference. */
export function follow<Value>(description: Description, value: Value | OpenAPIV3.ReferenceObject): Value {
  let found: unknown = value;
  for (let hops = 0; isSchema(found) && typeof found.$ref === 'string'; hops++) {
    if (hops === hopsMax) throw new LeftOut(`its reference ${found.$ref} goes round in a circle`);
    found = pointedAt(description, found.$ref);
  }
  return found as Value;
}
