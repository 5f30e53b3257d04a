// A host's settings file, which is the user's own and may have comments.
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { readText, writePrivate } from '@secondkey/config/text-files';
import { ConfigError } from '@secondkey/config/variables';
import { explainIssues } from '@secondkey/protocol';
import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { z } from 'zod';
import type { Edit } from './changes.ts';

const Handler = z.looseObject({ command: z.string().optional(), url: z.string().optional() });
export type Handler = z.infer<typeof Handler>;

const Hooks = z.record(z.string(), z.array(z.looseObject({ hooks: z.array(Handler) })));
export type Hooks = z.infer<typeof Hooks>;

export const Settings = z.looseObject({ hooks: Hooks.default({}) });
export type Settings = z.infer<typeof Settings>;

export const isOurs = ({ command = '', url = '' }: Handler) =>
  command.includes('secondkey-hook.cjs') || /\/hooks\/claude(\?|$)/.test(url);

const textOf = (file: string) => (existsSync(file) && readText(file).trim() ? readText(file) : '{}\n');

export const readSettings = (file: string) => readAs(Settings, file);

export function readAs<Value>(schema: z.ZodType<Value>, file: string): Value {
  const text = textOf(file);
  const errors: ParseError[] = [];
  const settings = schema.safeParse(parse(text, errors));
  const [fault] = errors;
  if (fault) {
    const line = text.slice(0, fault.offset).split('\n').length;
    throw new ConfigError(
      `${file} is not JSON: ${printParseErrorCode(fault.error)} on line ${line}. Mend it first.`,
    );
  }
  if (!settings.success) throw new ConfigError(`${file}: ${explainIssues(settings.error)}. Mend it first.`);
  return settings.data;
}

/** Puts these hooks in the place of any earlier ones of ours, and leaves all else as it is written. */
export function writeHooks(file: string, ours: Hooks): void {
  const { hooks } = readSettings(file);
  const edits: Edit[] = [];
  const set = (path: Edit['path'], value: unknown) => edits.push({ path: ['hooks', ...path], value });

  for (const event of Object.keys({ ...hooks, ...ours })) {
    const groups = hooks[event] ?? [];
    const [wanted] = ours[event] ?? [];
    // Codex trusts a hook by its place in the list, so ours keeps the place that it had.
    const place = wanted
      ? groups.findIndex((group) => group.hooks.length > 0 && group.hooks.every(isOurs))
      : -1;
    for (const [index, group] of [...groups.entries()].toReversed()) {
      const others = group.hooks.filter((handler) => !isOurs(handler));
      if (index === place) set([event, index], wanted);
      else if (others.length < group.hooks.length)
        set([event, index], others.length > 0 ? { ...group, hooks: others } : undefined);
    }
    if (wanted && place < 0) set([event, -1], wanted);
  }
  editSettings(file, edits);
}

export function editSettings(file: string, edits: Edit[]): void {
  let text = textOf(file);
  const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: 2 };
  for (const { path, value } of edits)
    text = applyEdits(text, modify(text, path, value, { formattingOptions }));
  mkdirSync(dirname(file), { recursive: true });
  // The file is often a link into a repository of dotfiles.
  writePrivate(existsSync(file) ? realpathSync(file) : file, text);
}
