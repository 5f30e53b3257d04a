import type { JsonObject } from '@secondkey/protocol';
import { parseJson, showHidden } from '../../../lib/protocol.ts';

interface Schema {
  type?: unknown;
  enum?: unknown[];
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
}

/** One argument as a form control. Every kind but `text` holds JSON. */
export interface ArgumentField {
  name: string;
  kind: 'text' | 'number' | 'choice' | 'json';
  initial: string;
  choices: string[];
  isRequired: boolean;
  description?: string;
}

const hasHidden = (text: string) => showHidden(text, { keepLines: true }) !== text;
const escapeUnit = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;

/** JSON that reads back as the same value, with nothing hidden in it. */
function toVisibleJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(/[^\n -~]/gu, (character) =>
    hasHidden(character) ? character.split('').map(escapeUnit).join('') : character,
  );
}

function kindOf(value: unknown, schema: Schema): ArgumentField['kind'] {
  const type = value === undefined ? schema.type : typeof value;
  if (schema.enum || type === 'boolean') return 'choice';
  if (type === 'number' || type === 'integer') return 'number';
  // A text box would hide such characters, and rewrite a carriage return.
  return type === 'string' && !(typeof value === 'string' && hasHidden(value)) ? 'text' : 'json';
}

/** A field for each argument that the tool's schema names or the call has. */
export function fieldsFor(args: JsonObject, toolSchema: JsonObject | null): ArgumentField[] {
  const { properties = {}, required = [] }: Schema = toolSchema ?? {};
  const [values, schemas] = [new Map(Object.entries(args)), new Map(Object.entries(properties))];
  return [...new Set([...schemas.keys(), ...values.keys()])].map((name) => {
    const [value, schema = {}] = [values.get(name), schemas.get(name)];
    const kind = kindOf(value, schema);
    const initial = value === undefined ? '' : kind === 'text' ? (value as string) : toVisibleJson(value);
    const isRequired = required.includes(name);
    const choices = new Set([
      ...(isRequired ? [] : ['']),
      initial,
      ...(schema.enum ?? [true, false]).map(toVisibleJson),
    ]);
    return { name, kind, initial, choices: [...choices], isRequired, description: schema.description };
  });
}

/** The value that was typed, or undefined to leave the argument out. Throws what is wrong with it. */
function read({ kind, isRequired }: ArgumentField, text: string | null): unknown {
  if (text === null) return undefined;
  if (kind === 'text') return text;
  if (text.trim() === '') {
    if (isRequired) throw new Error('This argument is required.');
    return undefined;
  }
  if (kind === 'number' && !/^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i.test(text.trim()))
    throw new Error('Enter a number, such as 1200.50, with no other signs.');
  return parseJson(text);
}

/** The arguments with what was typed, in which null leaves one out. One that was not touched keeps its exact value. */
export function applyEdits(
  args: JsonObject,
  fields: ArgumentField[],
  typed: ReadonlyMap<string, string | null>,
) {
  const edited = new Map(Object.entries(args));
  const problems = new Map<string, string>();
  for (const field of fields) {
    const text = typed.get(field.name);
    if (text === undefined || text === field.initial) continue;
    try {
      const value = read(field, text);
      if (value === undefined) edited.delete(field.name);
      else edited.set(field.name, value);
    } catch (error) {
      problems.set(field.name, (error as Error).message);
    }
  }
  return { edited: Object.fromEntries(edited), problems };
}
