import { didYouMean, type Path, type Place } from '@secondkey/config/files';
import { canonicalJson, type JsonObject } from '@secondkey/protocol';
import { Ajv, type Options } from 'ajv';
import { Ajv2020, type ErrorObject } from 'ajv/dist/2020.js';
import { RE2JS } from 're2js';
import { z } from 'zod';
import { checkRequired } from './shape.ts';

/** Says what is wrong with the arguments, if anything. It never changes them. */
export type ArgsCheck = (args: JsonObject) => string | undefined;

const formattedLengthMax = 8192;
const formats = {
  date: z.iso.date(),
  'date-time': z.iso.datetime({ offset: true }),
  email: z.email(),
  hostname: z.hostname(),
  ipv4: z.ipv4(),
  ipv6: z.ipv6(),
  uri: z.url(),
  uuid: z.guid(),
};

/** JavaScript's own engine backtracks, so a short argument could hold the service for hours. */
function linearRegExp(pattern: string) {
  try {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    // Ajv tells patterns apart by their `toString`.
    return { test: (text: string) => compiled.test(text), toString: () => pattern };
  } catch (cause) {
    throw new Error(`the pattern "${pattern}" is not RE2 syntax: ${(cause as Error).message}`, { cause });
  }
}

function createAjv(Dialect: typeof Ajv | typeof Ajv2020, options?: Options) {
  const ajv = new Dialect({
    ...options,
    strictTypes: false,
    strictTuples: false,
    allowMatchingProperties: true,
    ownProperties: true,
    addUsedSchema: false,
    // In binary, 19.99 is not quite a multiple of 0.01.
    multipleOfPrecision: 6,
    code: { regExp: Object.assign(linearRegExp, { code: 'linearRegExp' }) },
  });
  for (const [name, format] of Object.entries(formats)) {
    ajv.addFormat(name, (text) => text.length <= formattedLengthMax && format.safeParse(text).success);
  }
  // Ajv's own `uniqueItems` compares every pair, and `$async` would turn a refusal into a promise.
  return ajv
    .removeKeyword('$async')
    .removeKeyword('uniqueItems')
    .addKeyword({
      keyword: 'uniqueItems',
      type: 'array',
      errors: false,
      error: { message: 'must NOT have duplicate items' },
      validate: (unique: boolean, items: unknown[]) =>
        !unique || new Set(items.map(canonicalJson)).size === items.length,
    });
}

let shared: ReturnType<typeof createAjv> | undefined;

export function compileArgs(schema: JsonObject, place: Place): ArgsCheck {
  checkRequired(schema, place);
  const ajv = (shared ??= createAjv(Ajv2020));
  try {
    const validate = ajv.compile(schema);
    return (args) => (validate(args) ? undefined : explain(validate.errors?.at(-1)));
  } catch (error) {
    const [invalid] = (error as Error).message.startsWith('schema is invalid') ? (ajv.errors ?? []) : [];
    if (invalid) throw place.at(...stepsOf(invalid)).error(complaintOf(invalid));
    // Ajv gives no position for these, but quotes the keyword, format, pattern or reference.
    const cause = (error as Error).message.replace('strict mode: ', '').replace(/ ignored in schema.*/, '');
    const [, kind, word = ''] = /^unknown (keyword|format):? "(.*)"/.exec(cause) ?? [];
    const hint = didYouMean(word, Object.keys(kind === 'format' ? formats : ajv.RULES.keywords));
    throw place.at(...(findQuoted(schema, cause) ?? [])).error(cause + hint);
  } finally {
    // Ajv would keep every schema of every version of the file.
    ajv.removeSchema(schema);
  }
}

/**
 * For a schema that an MCP server wrote, which the policy's author cannot mend. It is compiled on first use,
 * its unknown keywords are passed over, and one that cannot be used blocks only its own tool.
 */
export function compileForeignArgs({ $schema, ...schema }: JsonObject): ArgsCheck {
  function compile(): ArgsCheck {
    try {
      const Dialect = /draft-0[67]/.test(String($schema)) ? Ajv : Ajv2020;
      const validate = createAjv(Dialect, { strict: false, logger: false, validateSchema: false }).compile(
        schema,
      );
      return (args) => (validate(args) ? undefined : explain(validate.errors?.at(-1)));
    } catch (error) {
      return () => `the server's schema for this tool cannot be used: ${(error as Error).message}`;
    }
  }
  let check: ArgsCheck | undefined;
  return (args) => (check ??= compile())(args);
}

function findQuoted(value: unknown, message: string): Path | undefined {
  if (typeof value === 'string') return message.includes(`"${value}"`) ? [] : undefined;
  for (const [key, inner] of Object.entries(value ?? {})) {
    const rest = message.includes(`"${key}"`) ? [] : findQuoted(inner, message);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

const stepsOf = ({ instancePath }: ErrorObject) => instancePath.split('/').slice(1);

function complaintOf({ message = 'is not valid', params }: ErrorObject): string {
  const detail: unknown = params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues;
  return detail === undefined ? message : `${message}: ${JSON.stringify(detail)}`;
}

function explain(error: ErrorObject | undefined): string {
  return error ? `${['args', ...stepsOf(error)].join('.')} ${complaintOf(error)}` : 'args is not valid';
}
