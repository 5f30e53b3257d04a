// Schemas that somebody else has published, which the policy's author cannot mend.
import { type JsonObject, parseJson } from '@secondkey/protocol';
import { ajv, type ArgsCheck, compileSchema, patternsIn } from './args.ts';
import { toCurrentDialect, withinReach } from './dialects.ts';
import { withKnownFormats } from './formats.ts';
import { compilePattern } from './patterns.ts';
import { mapSchemas, mapSubschemas } from './walk.ts';

/** Keywords that check nothing, so that a malformed one leaves no gap. */
const annotations = [
  'title',
  'description',
  'default',
  'examples',
  'deprecated',
  'readOnly',
  'writeOnly',
  '$comment',
];

/** Ajv refuses these where they would do nothing. */
const companions: Record<string, string[]> = {
  if: ['then', 'else'],
  // oxlint-disable-next-line no-thenable -- a keyword of JSON Schema
  then: ['if'],
  else: ['if'],
  minContains: ['contains'],
  maxContains: ['contains'],
};

/** The nearest value that a policy or a record can hold. Throws if there is none. */
export function storable<Value>(published: Value): Value {
  const text = JSON.stringify(published, (_key, value: unknown) => {
    if (typeof value === 'number') return withinReach(value);
    // To a pattern, the escape means the same as the character.
    return typeof value === 'string' ? value.toWellFormed().replaceAll('\0', '\\x00') : value;
  });
  return parseJson(text) as Value;
}

function flawIn(keyword: string, value: unknown): string | undefined {
  if (!Object.hasOwn(ajv().RULES.keywords, keyword)) return `the unknown keyword "${keyword}"`;
  const alone = mapSubschemas({ [keyword]: value }, () => ({}));
  const isEmptyEnum = keyword === 'enum' && Array.isArray(value) && value.length === 0;
  if (isEmptyEnum || !ajv().validateSchema(alone)) return `"${keyword}", which is malformed`;
  for (const source of patternsIn(alone)) {
    try {
      compilePattern(source);
    } catch {
      return `the pattern "${source}", whose syntax is not known`;
    }
  }
  return undefined;
}

/** All of a schema that can be checked, in the current dialect. Each `gap` is something that it says beyond that. */
export function keepCheckable(published: JsonObject): { schema: JsonObject; gaps: string[] } {
  const gaps = new Set<string>();
  const known = withKnownFormats(toCurrentDialect(published), (format) => gaps.add(`the format "${format}"`));
  const schema = mapSchemas(known, (each) =>
    Object.fromEntries(
      Object.entries(each).filter(([keyword, value]) => {
        if (Object.hasOwn(companions, keyword) && !companions[keyword]?.some((other) => other in each))
          return false;
        const flaw = flawIn(keyword, value);
        if (flaw && !annotations.includes(keyword)) gaps.add(flaw);
        return !flaw;
      }),
    ),
  );
  return { schema, gaps: [...gaps] };
}

/** What is not checked of an MCP server's schema, or why no call can pass it. */
export function inspectForeignArgs(published: JsonObject): { gaps: string[] } | { unusable: string } {
  try {
    const { schema, gaps } = keepCheckable(published);
    compileSchema(schema);
    return { gaps };
  } catch (error) {
    return { unusable: (error as Error).message };
  }
}

/** It is compiled on first use, and one that cannot be used blocks only its own tool. */
export function compileForeignArgs(published: JsonObject): ArgsCheck {
  function compile(): ArgsCheck {
    try {
      return compileSchema(keepCheckable(published).schema);
    } catch (error) {
      return () => `the server's schema for this tool cannot be used: ${(error as Error).message}`;
    }
  }
  let check: ArgsCheck | undefined;
  return (args) => (check ??= compile())(args);
}
