import { didYouMean, type Path, type Place } from '@secondkey/config/files';
import { canonicalJson, type JsonObject } from '@secondkey/protocol';
import { finishWithin } from '@secondkey/shell';
import { Ajv2020, type ErrorObject } from 'ajv/dist/2020.js';
import { checkRequired } from '../shape.ts';
import { toCurrentDialect } from './dialects.ts';
import { formats, withKnownFormats } from './formats.ts';
import { loopIn } from './loops.ts';
import { compilePattern } from './patterns.ts';
import { mapSchemas } from './walk.ts';

/** Says what is wrong with the arguments, if anything. It never changes them. */
export type ArgsCheck = (args: JsonObject) => string | undefined;

/** Ajv compiles a schema in one go, during which the service answers nobody. */
const subschemasMax = 5000;
const backtrackingMsMax = 500;

function createAjv() {
  // Ajv's own `uniqueItems` compares every pair, and `$async` would turn a refusal into a promise.
  return new Ajv2020({
    strictTypes: false,
    strictTuples: false,
    allowMatchingProperties: true,
    ownProperties: true,
    addUsedSchema: false,
    // In binary, 19.99 is not quite a multiple of 0.01.
    multipleOfPrecision: 6,
    formats,
    code: {
      // The optimizer reads a block again for each one around it.
      optimize: false,
      regExp: Object.assign((source: string) => compilePattern(source), { code: 'compilePattern' }),
    },
  })
    .addKeyword('$anchor')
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
export const ajv = () => (shared ??= createAjv());

export const patternsIn = ({ pattern, patternProperties }: JsonObject) =>
  [pattern, ...Object.keys(patternProperties ?? {})].filter((each) => typeof each === 'string');

export function compileSchema(given: JsonObject): ArgsCheck {
  // Without an id, Ajv cannot follow `$ref: "#"`.
  const schema = { $id: 'args', ...given };
  const sources = new Set<string>();
  let count = 0;
  mapSchemas(schema, (each) => {
    if (++count > subschemasMax) throw new Error(`it holds over ${subschemasMax} schemas`);
    for (const source of patternsIn(each)) sources.add(source);
    return each;
  });
  try {
    const validate = ajv().compile(schema);
    const backtracks = [...sources].some((source) => compilePattern(source).backtracks);
    return (args) => {
      const fits = backtracks ? finishWithin(backtrackingMsMax, () => validate(args)) : validate(args);
      if (fits === undefined) return "args took too long to check against the schema's patterns";
      return fits ? undefined : explain(validate.errors?.at(-1));
    };
  } finally {
    // Ajv would keep every schema of every version of the file.
    ajv().removeSchema(schema);
  }
}

export function compileArgs(written: JsonObject, place: Place): ArgsCheck {
  const schema = withKnownFormats(toCurrentDialect(written), (format, path) => {
    // Anyone may make up a format, so one that is not known is an error only if it looks mistyped.
    const hint = didYouMean(format, Object.keys(formats));
    if (hint) throw place.at(...path).error(`unknown format "${format}"${hint}`);
  });
  checkRequired(schema, place);
  const loop = loopIn(schema);
  if (loop) throw place.at(...loop.path).error(loop.cause);
  try {
    return compileSchema(schema);
  } catch (error) {
    const [invalid] = (error as Error).message.startsWith('schema is invalid') ? (ajv().errors ?? []) : [];
    if (invalid) throw place.at(...stepsOf(invalid)).error(complaintOf(invalid));
    // Ajv gives no position for these, but quotes the keyword, pattern or reference.
    const cause = (error as Error).message.replace('strict mode: ', '');
    const [, word = ''] = /^unknown keyword: "(.*)"/.exec(cause) ?? [];
    throw place
      .at(...(findQuoted(schema, cause) ?? []))
      .error(cause + didYouMean(word, Object.keys(ajv().RULES.keywords)));
  }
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
  const detail: unknown =
    params.additionalProperty ?? params.unevaluatedProperty ?? params.propertyName ?? params.allowedValues;
  return detail === undefined ? message : `${message}: ${JSON.stringify(detail)}`;
}

function explain(error: ErrorObject | undefined): string {
  return error ? `${['args', ...stepsOf(error)].join('.')} ${complaintOf(error)}` : 'args is not valid';
}
