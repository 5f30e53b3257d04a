import { resolve } from 'node:path';
import type { JsonObject } from '@secondkey/protocol';
import {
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

export const gemini: Host = {
  events: ['BeforeTool', 'AfterTool', 'BeforeAgent', 'AfterAgent', 'SessionEnd'],
  mergesEdits: true,

  read(input) {
    switch (input.hook_event_name) {
      case 'BeforeTool': {
        const call = toolUse(input, undefined);
        const workspace = text(input, 'cwd');
        const folder = call.tool === 'run_shell_command' && optionalText(call.args, 'dir_path');
        return { kind: 'before', ...call, workspace, cwd: resolve(workspace, folder || '.') };
      }
      case 'AfterTool':
        return { kind: 'after', ...toolUse(input, undefined), receipt: receiptIn(input) };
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
        return {
          decision: 'allow',
          ...(answer.edit && { hookSpecificOutput: { hookEventName, tool_input: answer.edit.args } }),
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
};

function receiptIn(input: JsonObject): Receipt {
  const { llmContent, error } = object(input.tool_response, 'tool_response');
  if (!error) return { outcome: 'executed', result: llmContent };
  const type = optionalText(object(error, 'error'), 'type') ?? '';
  const tookNoEffect = readOnlyTools.includes(text(input, 'tool_name')) || earlyError.test(type);
  return { outcome: tookNoEffect ? 'failed' : 'unknown', result: { error } };
}
