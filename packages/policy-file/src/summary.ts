import type { Place } from '@secondkey/config/files';
import { canonicalJson, type JsonObject, shorten, showHidden } from '@secondkey/protocol';
import type { Shape } from './shape.ts';
import {
  argumentOf,
  checkArguments,
  fillVariables,
  parseTemplate,
  type Template,
  valuesOf,
} from './template.ts';

const summaryLengthMax = 300;
/** One long argument must not push the others out of sight. */
const valueLengthMax = 100;

/** A summary is shown and stored, so it reads no variables: `${amount}` is a dollar sign and an argument. */
export function compileSummary(text: string, args: Shape, place: Place): Template {
  const parts = parseTemplate(text, place).parts.flatMap<Template['parts'][number]>((part) =>
    part.kind === 'variable'
      ? [
          { kind: 'text', value: '$' },
          { kind: 'argument', value: part.value },
        ]
      : part,
  );
  const template = { parts, place };
  checkArguments(template, args);
  return template;
}

export function summarise(template: Template | undefined, tool: string, args: JsonObject): string {
  const text = template && fill(template, args, valueLengthMax);
  return shorten(text ?? `${tool} ${canonicalJson(args)}`, summaryLengthMax);
}

/** Whether a notice, which has the summary and nothing else of a call, shows all of its arguments as they are. */
export function showsWhole(template: Template | undefined, tool: string, args: JsonObject): boolean {
  const summary = summarise(template, tool, args);
  // A notice takes this for the summary of a tool with no template, and gives only the tool's name.
  if (!template || summary.startsWith(`${tool} {`)) return Object.keys(args).length === 0;
  const paths = valuesOf(template, 'argument').map((name) =>
    Object.hasOwn(args, name) ? [name] : name.split('.'),
  );
  // An escape cannot be told from its spelling there.
  const isPlain = showHidden(summary) === summary;
  return isPlain && summary === fill(template, args, Infinity) && reachesAll(paths, args);
}

function reachesAll(paths: string[][], fields: object): boolean {
  return Object.entries(fields).every(([key, value]: [string, unknown]) => {
    const onward = paths.flatMap(([first, ...rest]) => (first === key ? [rest] : []));
    if (onward.some(({ length }) => length === 0)) return true;
    return onward.length > 0 && typeof value === 'object' && value !== null && reachesAll(onward, value);
  });
}

const fill = (template: Template, args: JsonObject, lengthMax: number) =>
  fillVariables(template, {}, (name) => shorten(show(argumentOf(args, name)), lengthMax));

function show(value: unknown): string {
  if (value === undefined) return '(none)';
  return typeof value === 'string' ? value : canonicalJson(value);
}
