import { normalize, sep } from 'node:path';
import type { PreToolUseHookSpecificOutput, SyncHookJSONOutput } from '@anthropic-ai/claude-agent-sdk';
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

const readOnlyTools = ['Read', 'Glob', 'Grep'];
const writingTools = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'];

/** For these, Claude Code's own check asks nothing of ordinary work, or its question is the point of the tool. */
const checkedTools = [...readOnlyTools, 'LS', 'NotebookRead', 'AskUserQuestion', 'ExitPlanMode'];

const pathNames = ['file_path', 'notebook_path', 'path'];

const asOpened = (path: string) => path.trim().normalize('NFC');

/** What the model is told when plan mode, a permission rule, the sandbox, the user or another hook stops a call. */
const refusals = [
  /^(Cannot .* in plan mode|Permission to (use|read|edit) .* denied|Claude requested permissions)/s,
  /^(Run outside of the sandbox|Not run outside the sandbox|The command did not run)/,
  /^(The user doesn't want to proceed|PreToolUse:\S+ hook)/,
];
const isRefusal = (error: string) => refusals.some((refusal) => refusal.test(error));

export const projectFiles = ['.claude/settings.json', '.claude/settings.local.json'];

export const claude: Host<SyncHookJSONOutput> = {
  title: 'Claude Code',
  shell: () => [process.platform === 'win32' ? 'bash' : '/bin/sh', '-c'],
  workspaceVariable: 'CLAUDE_PROJECT_DIR',
  sandbox: { files: projectFiles, loosens },
  events: ['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PostToolBatch', 'SessionEnd'],

  read(input) {
    const call = () => toolUse(input, text(input, 'tool_use_id'));
    switch (input.hook_event_name) {
      case 'PreToolUse': {
        const cwd = optionalText(input, 'cwd');
        return { kind: 'before', ...call(), workspace: cwd, cwd, subagent: subagentIn(input) };
      }
      case 'PostToolUse':
        return { kind: 'after', ...call(), receipt: { outcome: 'executed', result: input.tool_response } };
      case 'PostToolUseFailure':
        return { kind: 'after', ...call(), receipt: failureIn(input) };
      case 'PostToolBatch':
        return { kind: 'sweep', receiptOf: (use) => inBatch(input, use) };
      case 'SessionEnd':
        return { kind: 'sweep', withdraw: 'all', receiptOf: () => unreported };
      default:
        return otherEvent(claude);
    }
  },

  write(answer, event) {
    switch (answer.decision) {
      case 'allow':
        if (answer.hostChecks && !answer.edit) return permission({});
        return permission({
          permissionDecision: 'allow',
          permissionDecisionReason: answer.reason,
          ...(answer.edit && { updatedInput: answer.edit.args, additionalContext: answer.edit.note }),
        });
      case 'abstain':
        return answer.edit
          ? permission({ updatedInput: answer.edit.args, additionalContext: answer.edit.note })
          : {};
      case 'deny':
        return permission({ permissionDecision: 'deny', permissionDecisionReason: answer.reason });
      case 'defer':
        return permission({ permissionDecision: 'defer' });
      default: {
        const { note, warning } = answer;
        const hookEventName = event === 'PostToolUseFailure' ? event : 'PostToolUse';
        return {
          ...(warning && { systemMessage: warning }),
          ...(note && { hookSpecificOutput: { hookEventName, additionalContext: note } }),
        };
      }
    }
  },

  ifUnread: ({ hookSpecificOutput: said }) =>
    said?.hookEventName === 'PreToolUse' && said.permissionDecision === 'deny'
      ? said.permissionDecisionReason
      : undefined,

  opens({ tool, args }) {
    if (![...checkedTools, ...writingTools].includes(tool)) return args;
    const opened = { ...args };
    for (const name of pathNames) if (typeof args[name] === 'string') opened[name] = asOpened(args[name]);
    return opened;
  },

  // Left to itself it would ask about every change, so a path that can mean only one file of the workspace is spared.
  checks(tool, args, { workspace, links }) {
    if (!writingTools.includes(tool)) return checkedTools.includes(tool);
    const path = optionalText(args, tool === 'NotebookEdit' ? 'notebook_path' : 'file_path') ?? '';
    const isPlain = path === normalize(asOpened(path)) && !links?.[path];
    return !(isPlain && workspace && path.startsWith(workspace + sep));
  },
};

const permission = (output: Omit<PreToolUseHookSpecificOutput, 'hookEventName'>): SyncHookJSONOutput => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', ...output },
});

/** A main thread can have a type too, but never an id. */
export function subagentIn(input: JsonObject): string | undefined {
  const id = optionalText(input, 'agent_id');
  return id && (optionalText(input, 'agent_type') ?? id);
}

function failureIn(input: JsonObject): Receipt {
  const [tool, error = ''] = [text(input, 'tool_name'), optionalText(input, 'error')];
  const result = { error };
  if (readOnlyTools.includes(tool) || (tool === 'Bash' && isRefusal(error)))
    return { outcome: 'failed', result };
  // A command that gave an exit code did run. Any other failure may have come before or after the effect.
  const hasExited = tool === 'Bash' && !input.is_interrupt && /^Exit code \d/.test(error);
  return { outcome: hasExited ? 'executed' : 'unknown', result };
}

function inBatch({ tool_calls: calls }: JsonObject, use: string): Receipt | undefined {
  const call = [calls]
    .flat()
    .map((each) => object(each, 'an item of tool_calls'))
    .find(({ tool_use_id }) => tool_use_id === use);
  if (!call) return undefined;
  const error = call.tool_response;
  return typeof error === 'string' && isRefusal(error)
    ? { outcome: 'failed', result: { error } }
    : unreported;
}

interface Settings {
  sandbox?: { enabled?: boolean; filesystem?: object };
  permissions?: { allow?: string[]; additionalDirectories?: string[] };
}

function loosens(text: string): boolean {
  const { sandbox, permissions } = JSON.parse(text || '{}') as Settings;
  return (
    sandbox?.enabled === false ||
    Object.keys(sandbox?.filesystem ?? {}).some((key) => !key.startsWith('deny')) ||
    Boolean(permissions?.additionalDirectories?.length) ||
    Boolean(permissions?.allow?.some((rule) => /^(Edit|Write)\((\/\/|~|\.\.)/.test(rule)))
  );
}
