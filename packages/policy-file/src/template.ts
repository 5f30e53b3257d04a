import type { Place } from '@secondkey/config/files';
import { type Env, variable } from '@secondkey/config/variables';
import { fieldOf, noSuchField, type Shape } from './shape.ts';

type Part = { kind: 'text' | 'variable' | 'argument'; value: string };

/**
 * Text with `${VARIABLE}` and `{argument}` in it. It is split once, at load, so nothing that is filled in is
 * ever read as a placeholder.
 */
export interface Template {
  parts: readonly Part[];
  place: Place;
}

export function parseTemplate(text: string, place: Place): Template {
  const parts = text.split(/(\$?\{[\w.-]+\})/).map((piece, index): Part => {
    if (index % 2 === 0) return { kind: 'text', value: piece };
    if (piece.startsWith('$')) return { kind: 'variable', value: piece.slice(2, -1) };
    return { kind: 'argument', value: piece.slice(1, -1) };
  });
  return { parts: parts.filter(({ value }) => value !== ''), place };
}

export function valuesOf({ parts }: Template, kind: Part['kind']): string[] {
  return parts.filter((part) => part.kind === kind).map(({ value }) => value);
}

export function checkArguments(template: Template, args: Shape, given: readonly string[] = []): void {
  const unknown = valuesOf(template, 'argument').find(
    (name) => !given.includes(name) && !fieldOf(args, name),
  );
  if (unknown === undefined) return;
  throw template.place.error(`{${unknown}} is no argument: ${noSuchField('args', args, unknown)}`);
}

export function ownValue(object: Readonly<Record<string, unknown>>, name: string): unknown {
  return Object.hasOwn(object, name) ? object[name] : undefined;
}

/** For text that no argument may reach, such as a header or a command. */
export function parseVariables(text: string, place: Place): Template {
  const template = parseTemplate(text, place);
  const mistyped = valuesOf(template, 'text').some((piece) => /\$[{A-Z]/.test(piece));
  if (mistyped || valuesOf(template, 'argument').length > 0) {
    throw place.error('can hold ${VARIABLE}, and no other placeholder');
  }
  return template;
}

export function fillVariables(template: Template, env: Env): string {
  return template.parts
    .map(({ kind, value }) => (kind === 'text' ? value : readVariable(env, value, template)))
    .join('');
}

export function readVariable(env: Env, name: string, { place }: Template): string {
  // A secret that came from a file usually ends in a line break.
  const trimmed = variable(env, name)?.trim() ?? '';
  if (trimmed === '') throw place.error(`the environment variable ${name} is not set`);
  return trimmed;
}
