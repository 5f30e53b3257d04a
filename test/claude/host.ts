// A stand-in for Claude's host, after its documented hook contract. Like the host, it fails open.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

export const eventFor = (hook_event_name, call, rest = {}) => ({
  transcript_path: '/transcript.jsonl',
  cwd: '/project',
  permission_mode: 'default',
  hook_event_name,
  ...call,
  ...rest,
});

/** Fires an event at the callbacks in `query` options. */
export const callbacks = (options) => async (event, signal?) => {
  const { hooks, timeout } = options.hooks[event.hook_event_name].at(-1);
  return hooks[0](event, event.tool_use_id, { signal: signal ?? AbortSignal.timeout(timeout * 1000) });
};

export function shell(line, options) {
  const child = spawn('/bin/sh', ['-c', line], { env: {}, ...options });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  child.stdin.on('error', () => {});
  return { child, ended: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

/** Fires an event at the command in printed settings, in a process of its own. */
export const commands = (settings) => async (event, signal?) => {
  const [{ command, timeout }] = settings.hooks[event.hook_event_name][0].hooks;
  const { child, ended } = shell(command, { timeout: timeout * 1000, detached: true });
  signal?.addEventListener('abort', () => process.kill(-Number(child.pid)));
  child.stdin.end(JSON.stringify(event));
  const { code, stdout, stderr } = await ended;
  if (code === 2)
    return { hookSpecificOutput: { permissionDecision: 'deny', permissionDecisionReason: stderr } };
  return code === 0 ? JSON.parse(stdout) : {};
};

/** Fires an event at an `http` hook with `onFailure: 'block'`. */
export const posts = (url, token) => async (event, signal?) => {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(event), signal });
  const said = await response.json();
  return response.ok
    ? said
    : { hookSpecificOutput: { permissionDecision: 'deny', permissionDecisionReason: said.detail } };
};

/** One tool call from start to end: what it ran with, if it ran, and what the model was told. */
export async function useTool(fire, call, after = { tool_response: { stdout: 'done' } }) {
  const said = (await fire(eventFor('PreToolUse', call))).hookSpecificOutput ?? {};
  const decision = said.permissionDecision;
  if (decision === 'deny' || decision === 'defer') return { decision, told: said.permissionDecisionReason };
  const ran = said.updatedInput ?? call.tool_input;
  const name = 'error' in after ? 'PostToolUseFailure' : 'PostToolUse';
  const later = await fire(eventFor(name, { ...call, tool_input: ran }, after));
  return {
    decision,
    ran,
    told: `${said.additionalContext ?? ''}${later.hookSpecificOutput?.additionalContext ?? ''}`,
  };
}

/** For the samples in the docs: a model that makes one call. */
export async function* query({ options }) {
  const session_id = options.resume ?? crypto.randomUUID();
  const call = {
    session_id,
    tool_use_id: 'toolu_1',
    tool_name: 'Bash',
    tool_input: { command: 'make deploy' },
  };
  const { decision, ran, told } = await useTool(callbacks(options), call);
  const stop_reason = decision === 'defer' ? 'tool_deferred' : 'end_turn';
  yield {
    type: 'result',
    subtype: 'success',
    session_id,
    stop_reason,
    result: ran ? `Ran ${ran.command}` : told,
  };
}
