import type { Place } from '@secondkey/config/files';
import { type Env, variable } from '@secondkey/config/variables';
import type { JsonObject } from '@secondkey/protocol';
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
  for (const name of valuesOf(template, 'argument')) {
    if (given.includes(name) || fieldOf(args, name)) continue;
    let [owner, shape] = ['args', args];
    for (const step of name.split('.')) {
      const field = fieldOf(shape, step);
      if (!field) throw template.place.error(`{${name}} is no argument: ${noSuchField(owner, shape, step)}`);
      [owner, shape] = [`${owner}.${step}`, field];
    }
  }
}

const ownValue = (owner: unknown, name: string): unknown =>
  typeof owner === 'object' && owner !== null && Object.hasOwn(owner, name)
    ? (owner as JsonObject)[name]
    : undefined;

/** What `{name}` stands for. `{a.b}` is a field of `a`, unless an argument has that whole name. */
export function argumentOf(args: JsonObject, name: string): unknown {
  return Object.hasOwn(args, name) ? args[name] : name.split('.').reduce(ownValue, args);
}

/** For text that no argument may reach, such as a secret or a command. */
export function parseVariables(text: string, place: Place): Template {
  const template = parseTemplate(text, place);
  if (hasMistypedVariable(template) || valuesOf(template, 'argument').length > 0) {
    throw place.error('can hold ${VARIABLE}, and no other placeholder');
  }
  return template;
}

export const hasMistypedVariable = (template: Template) =>
  valuesOf(template, 'text').some((piece) => /\$[{A-Z]/.test(piece));

export function fillVariables(template: Template, env: Env, argument = (_name: string) => ''): string {
  return template.parts
    .map(({ kind, value }) => {
      if (kind === 'text') return value;
      return kind === 'argument' ? argument(value) : readVariable(env, value, template);
    })
    .join('');
}

/** Gives the function that fills in each field's variables. */
export function compileTexts<Texts extends Partial<Record<string, string>>>(texts: Texts, place: Place) {
  const templates = Object.entries(texts).flatMap(([key, text]) =>
    text === undefined ? [] : [[key, parseVariables(text, place.at(key))] as const],
  );
  return (env: Env) =>
    Object.fromEntries(templates.map(([key, template]) => [key, fillVariables(template, env)])) as Texts;
}

export function readVariable(env: Env, name: string, { place }: Template): string {
  // A secret that came from a file usually ends in a line break.
  const trimmed = variable(env, name)?.trim() ?? '';
  if (trimmed === '') throw place.error(`the environment variable ${name} is not set`);
  return trimmed;
}
