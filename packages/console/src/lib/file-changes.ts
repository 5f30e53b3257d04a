// What a coding agent's call would do to files, as far as its arguments say.
import type { JsonObject } from '@secondkey/protocol';
import { diffLines } from 'diff';
import { readPatch } from './patch.ts';
import { isJsonObject } from './protocol.ts';

export interface Lines {
  value: string;
  added: boolean;
  removed: boolean;
}

export interface FileChange {
  kind: 'edit' | 'write' | 'delete';
  path: string | undefined;
  /** Where the file is moved to. */
  to?: string | undefined;
  hunks: { note?: string | undefined; lines: Lines[] }[];
}

const pairs = [
  ['old_string', 'new_string'],
  ['oldText', 'newText'],
  ['old_str', 'new_str'],
] as const;
const editOptions = ['replace_all', 'allow_multiple', 'expected_replacements', 'instruction'];

const inserted = (value: string): Lines => ({ value, added: true, removed: false });

/** Any other argument might be the one that the tool obeys, and these a decoy. */
const hasOnly = (args: object, names: string[]) => Object.keys(args).every((name) => names.includes(name));

function replacementOf(edit: unknown, timeout: number): FileChange['hunks'][number] | undefined {
  if (!isJsonObject(edit)) return undefined;
  const pair = pairs.find((names) => hasOnly(edit, [...names, ...editOptions]));
  const [before, after] = pair?.map((name) => edit[name]) ?? [];
  if (typeof before !== 'string' || typeof after !== 'string') return undefined;
  const isEverywhere = edit.replace_all || edit.allow_multiple || (edit.expected_replacements ?? 1) !== 1;
  const notes = [
    isEverywhere && 'Everywhere that the old text occurs.',
    edit.instruction !== undefined &&
      'If the old text is not found, Gemini CLI may have a model write another edit from the instruction.',
  ];
  return {
    note: notes.filter(Boolean).join(' '),
    lines: diffLines(before, after, { timeout }) ?? [
      { value: before, added: false, removed: true },
      inserted(after),
    ],
  };
}

/** Past this in all, old and new texts are shown whole, one after the other. */
const diffMsMax = 200;

/** Gives the patch itself if it cannot be read, and nothing for a call that is not plainly a change of files. */
export function fileChangesOf(tool: string, args: JsonObject): FileChange[] | string | undefined {
  if (tool === 'apply_patch')
    return typeof args.command === 'string' && hasOnly(args, ['command'])
      ? (readPatch(args.command) ?? args.command)
      : undefined;

  const { [Object.hasOwn(args, 'file_path') ? 'file_path' : 'path']: path, ...rest } = args;
  if (path !== undefined && typeof path !== 'string') return undefined;
  if (/^Write$|(^|_)write_file$/.test(tool))
    return typeof rest.content === 'string' && hasOnly(rest, ['content'])
      ? [{ kind: 'write', path, hunks: [{ lines: [inserted(rest.content)] }] }]
      : undefined;

  if (rest.command === 'str_replace') delete rest.command;
  const edits = Array.isArray(rest.edits) && hasOnly(rest, ['edits', 'dryRun']) ? rest.edits : [rest];
  const hunks = edits.map((edit) => replacementOf(edit, diffMsMax / edits.length));
  return hunks.length > 0 && hunks.every((hunk) => hunk !== undefined)
    ? [{ kind: 'edit', path, hunks }]
    : undefined;
}
