import { resolve } from 'node:path';
import type { CanUseTool, HookCallback, Options, PermissionResult } from '@anthropic-ai/claude-agent-sdk';
import { claude } from '@secondkey/hosts';
import { answerHook, slackMs } from './hooks/answer.ts';
import { defaultStateDir, folderStore } from './hooks/folder-store.ts';
import type { Context, Secondkey } from './index.ts';

export interface ClaudeGateOptions {
  context?: Omit<Context, 'runId'>;
  stateDir?: string;
  /** How long a call waits for a reviewer. Five minutes by default, a day at most. */
  waitMs?: number;
  /** Tools, by exact name, that end the run when they need a person, to be resumed later. Others wait. */
  pause?: readonly string[];
  /** With `spawnClaudeCodeProcess`: whether that process has the same files as this one. */
  seesFiles?: boolean;
}

/** By the id of a tool's use. Of a call that is only observed, the caller's own `canUseTool` decides. */
type Permissions = Map<string, PermissionResult | 'observed'>;

const waitMsMax = 24 * 60 * 60 * 1000;

/** Not the session's end, after which a run may be resumed. */
const hookEvents = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PostToolBatch'] as const;

/** Gives `query` options under which every tool call, a sub-agent's too, goes through the gate. */
export function gateOptions(
  client: Secondkey,
  options: Options = {},
  {
    waitMs = 300_000,
    pause = [],
    seesFiles,
    stateDir = defaultStateDir('claude'),
    ...shared
  }: ClaudeGateOptions = {},
): Options {
  if (!(waitMs >= 0 && waitMs <= waitMsMax)) throw new RangeError(`waitMs must be from 0 to ${waitMsMax}.`);
  const context = { workspace: resolve(options.cwd ?? '.'), ...shared.context };
  const storeFor = (session: string) => folderStore(stateDir, session);
  /** What `canUseTool` is to say of each call that the hook let through. */
  const permissions: Permissions = new Map();

  const hook: HookCallback = async (event, _use, { signal }) => {
    const mayPause = 'tool_name' in event && pause.includes(event.tool_name);
    // A sub-agent's call waits, since resuming one is not known to work.
    const defer = mayPause && !event.agent_id;
    const output = await answerHook(client, claude, event, {
      context,
      storeFor,
      // A process of the caller's own making may be on another machine.
      isBlind: options.spawnClaudeCodeProcess !== undefined && !seesFiles,
      waitMs,
      defer,
      signal,
    });
    if (!mayPause || !('tool_use_id' in event)) return output;
    const said = output.hookSpecificOutput;
    if (event.hook_event_name === 'PreToolUse' && !said) permissions.set(event.tool_use_id, 'observed');
    else if (said?.hookEventName !== 'PreToolUse') permissions.delete(event.tool_use_id);
    else if ((said.permissionDecision ?? 'allow') === 'allow')
      permissions.set(event.tool_use_id, { behavior: 'allow', updatedInput: said.updatedInput });
    return output;
  };

  const timeout = Math.ceil((waitMs + slackMs.hosts) / 1000);
  const hooks = { ...options.hooks };
  for (const event of hookEvents)
    hooks[event] = [...(hooks[event] ?? []), { hooks: [hook], timeout, onFailure: 'block' }];
  return { ...options, hooks, ...(pause.length > 0 && backDefer(options, pause, permissions)) };
}

/**
 * A host that ignores `defer` falls back on its own permissions. So an `ask` rule
 * sends each tool that may pause to `canUseTool`, which lets through only what the hook allowed.
 */
function backDefer(
  { settings = {}, permissionMode = 'default', allowedTools = [], canUseTool: own }: Options,
  pause: readonly string[],
  permissions: Permissions,
): Options {
  if (typeof settings === 'string')
    throw new TypeError('With pause, give settings as an object, not a path.');
  if (permissionMode !== 'default')
    throw new TypeError(
      `With pause, permissionMode must be 'default': '${permissionMode}' can skip canUseTool.`,
    );
  const allowed = allowedTools.find((rule) =>
    pause.some((tool) => tool.startsWith(rule.replace(/[(*].*/s, ''))),
  );
  if (allowed !== undefined)
    throw new TypeError(`Take '${allowed}' out of allowedTools: it could run a call that is still pending.`);

  const canUseTool: CanUseTool = async (tool, input, details) => {
    const permission = permissions.get(details.toolUseID);
    permissions.delete(details.toolUseID);
    if (!pause.includes(tool) || permission === 'observed')
      return own ? own(tool, input, details) : { behavior: 'deny', message: `${tool} is not permitted.` };
    const message =
      "The call has not run: it needs a person's approval. Make the same call again, alone in its turn and with " +
      'exactly the same input: that does not make a second request.';
    return permission ?? { behavior: 'deny', message };
  };
  const ask = [...(settings.permissions?.ask ?? []), ...pause];
  return {
    permissionMode,
    canUseTool,
    settings: { ...settings, permissions: { ...settings.permissions, ask } },
  };
}
