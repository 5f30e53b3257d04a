import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import type { JsonObject } from '@secondkey/protocol';
import {
  type Before,
  type Host,
  object,
  optionalText,
  otherEvent,
  type Receipt,
  text,
  toolUse,
  unreported,
} from '../event.ts';

const readOnlyTools = ['read_file', 'read_many_files', 'list_directory', 'glob', 'grep_search'];

/** Errors that come before anything is changed. */
const earlyError = /^(invalid_tool_params|file_not_found|path_not_in_workspace|edit_(no_|expected_)\w+)$/;

const refused: Receipt = { outcome: 'failed', result: { error: 'Gemini CLI did not run the call.' } };

/** The argument of each tool that Gemini CLI does not open as it is written. */
const pathNames = new Map([
  ...['read_file', 'write_file', 'replace'].map((tool) => [tool, 'file_path'] as const),
  ...['glob', 'grep_search'].map((tool) => [tool, 'dir_path'] as const),
]);

const editUnread =
  "If you are shown this, a reviewer's edit could not be applied and the call did not run. " +
  'Make it again with the arguments in tool_input.';

export interface Output {
  decision?: 'allow' | 'deny';
  reason?: string;
  systemMessage?: string;
  hookSpecificOutput?: JsonObject;
}

export const gemini: Host<Output> = {
  title: 'Gemini CLI',
  shell: () => ['bash', '-c'],
  events: ['BeforeTool', 'AfterTool', 'BeforeAgent', 'AfterAgent', 'SessionEnd'],
  mergesEdits: true,

  read(input) {
    switch (input.hook_event_name) {
      case 'BeforeTool': {
        const call = toolUse(input);
        const workspace = text(input, 'cwd');
        const folder = call.tool === 'run_shell_command' && optionalText(call.args, 'dir_path');
        return { kind: 'before', ...call, workspace, cwd: resolve(workspace, folder || '.') };
      }
      case 'AfterTool': {
        const call = toolUse(input);
        // With ripgrep, it shows the lines around a few matches unasked.
        const added = call.tool === 'grep_search' ? 'context' : undefined;
        return { kind: 'after', ...call, added, receipt: receiptIn(input) };
      }
      // In a turn that came to its end, every call that ran has had its AfterTool.
      case 'AfterAgent':
        return { kind: 'sweep', receiptOf: () => refused };
      // No event follows Esc, so the next prompt stands for one.
      case 'BeforeAgent':
        return { kind: 'sweep', withdraw: 'awaited', receiptOf: () => unreported };
      case 'SessionEnd':
        return { kind: 'sweep', withdraw: 'all', receiptOf: () => unreported };
      default:
        return otherEvent(gemini);
    }
  },

  write(answer, hookEventName) {
    switch (answer.decision) {
      case 'allow':
      case 'abstain':
        return {
          ...(answer.decision === 'allow' && { decision: 'allow' }),
          ...(answer.edit && {
            reason: editUnread,
            hookSpecificOutput: { hookEventName, tool_input: answer.edit.args },
          }),
        };
      case undefined:
        return {
          systemMessage: answer.warning,
          ...(answer.note && { hookSpecificOutput: { hookEventName, additionalContext: answer.note } }),
        };
      default:
        return { ...answer, decision: 'deny' };
    }
  },

  // It heeds the exit code only where the output is not JSON, so an edit is either applied or stops the call.
  ifUnread: ({ reason }) => reason,

  opens(call) {
    const name = pathNames.get(call.tool);
    const written = name && optionalText(call.args, name);
    return written ? { ...call.args, [name]: asOpened(written, call) } : call.args;
  },
};

function asOpened(written: string, { tool, args, cwd = '.' }: Before): string {
  const exists = (path: string) => existsSync(resolve(cwd, path));
  const unclear = (why: string) =>
    new Error(`${why}, so Gemini CLI could open another file. Write its whole path plainly`);

  let path = written.replaceAll('\0', '');
  if (pathNames.get(tool) === 'file_path' && path.startsWith('@') && !exists(path)) {
    const [first = ''] = path.split(/[\\/]/);
    if (first === '@' || !exists(first)) path = path.replace(/^@[\\/]*/, '');
  }
  const opened = decoded(resolve(cwd, path));
  // Some tools decode twice.
  if (decoded(opened) !== opened) throw unclear('the path is percent-encoded more than once');
  // It would search the workspace for a file whose path ends like this one.
  if (tool === 'replace' && args.old_string !== '' && !isAbsolute(written) && !exists(opened))
    throw unclear('there is no file at this path');
  // Policy takes a leading ~ for the home folder, and Gemini CLI for a name.
  return opened === resolve(cwd, written) && !written.startsWith('~') ? written : opened;
}

function decoded(path: string): string {
  try {
    return resolve(decodeURIComponent(path));
  } catch {
    return path;
  }
}

function receiptIn(input: JsonObject): Receipt {
  const { llmContent, error } = object(input.tool_response, 'tool_response');
  if (!error) return { outcome: 'executed', result: llmContent };
  const type = optionalText(object(error, 'error'), 'type') ?? '';
  const tookNoEffect = readOnlyTools.includes(text(input, 'tool_name')) || earlyError.test(type);
  return { outcome: tookNoEffect ? 'failed' : 'unknown', result: { error } };
}
