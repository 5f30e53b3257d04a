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

/** What the model is told when plan mode, a permission rule, the user or another hook stops a call. */
const refusal =
  /^(Cannot .* in plan mode|Permission to use .* denied|The user doesn't want to proceed|PreToolUse:\S+ hook|Claude requested permissions)/s;

export const claude: Host<SyncHookJSONOutput> = {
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
        return permission({
          permissionDecision: 'allow',
          permissionDecisionReason: answer.reason,
          ...(answer.edit && { updatedInput: answer.edit.args, additionalContext: answer.edit.note }),
        });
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
  if (readOnlyTools.includes(tool)) return { outcome: 'failed', result };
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
  return typeof error === 'string' && refusal.test(error)
    ? { outcome: 'failed', result: { error } }
    : unreported;
}
