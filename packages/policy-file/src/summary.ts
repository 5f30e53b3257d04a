import type { Place } from '@secondkey/config/files';
import { canonicalJson, type JsonObject, shorten } from '@secondkey/protocol';
import type { Shape } from './shape.ts';
import { argumentOf, checkArguments, parseTemplate, type Template } from './template.ts';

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

export function summarise(template: Template | null, tool: string, args: JsonObject): string {
  const pieces = template?.parts.map(({ kind, value }) =>
    kind === 'text' ? value : show(argumentOf(args, value)),
  );
  return shorten(pieces?.join('') ?? `${tool} ${canonicalJson(args)}`, summaryLengthMax);
}

function show(value: unknown): string {
  if (value === undefined) return '(none)';
  return shorten(typeof value === 'string' ? value : canonicalJson(value), valueLengthMax);
}
