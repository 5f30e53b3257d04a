import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type {
  PostToolUseFailureHookInput,
  PostToolUseHookInput,
  PreToolUseHookInput,
  PreToolUseHookSpecificOutput,
  SyncHookJSONOutput,
} from '@anthropic-ai/claude-agent-sdk';
import {
  type Acquired,
  type Action,
  acquire,
  callKey,
  check,
  type Outcome,
  type Secondkey,
  SecondkeyError,
} from '../index.ts';
import { Notes } from './notes.ts';

export const hookEvents = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure'] as const;

/** How long past its wait a hook may take to answer, and how long past it the host is told to wait. */
export const slackMs = { ours: 5000, hosts: 30_000 } as const;

type Used = 'hook_event_name' | 'session_id' | 'tool_name' | 'tool_use_id';
type Before = Pick<PreToolUseHookInput, Used | 'tool_input' | 'agent_type'> & { cwd?: string };
type After =
  | Pick<PostToolUseHookInput, Used | 'tool_response'>
  | Pick<PostToolUseFailureHookInput, Used | 'error' | 'is_interrupt'>;

/** The part of a hook's input that the gate reads. */
export type ToolEvent = Before | After;

export interface AnswerOptions {
  /** How long to wait for a reviewer. */
  waitMs: number;
  /** Answer `defer`, without waiting, to a call that needs a person. */
  defer?: boolean;
  context?: Omit<Action['context'], 'runId'>;
  stateDir?: string;
  signal?: AbortSignal;
}

interface Claim {
  id: string;
  nonce: string;
}

const readOnlyTools = ['Read', 'Glob', 'Grep'];

const askAgain =
  'To keep waiting, make the same call again with exactly the same input: that does not make a second request. ' +
  'Do not reach the same end by another way.';

/** Answers one tool hook, in time and without throwing: the host would run the tool on a throw or a timeout. */
export async function answerHook(
  client: Secondkey,
  event: ToolEvent,
  options: AnswerOptions,
): Promise<SyncHookJSONOutput> {
  const isBefore = event.hook_event_name === 'PreToolUse';
  const stop = new AbortController();
  const abort = () => stop.abort(new Error('the hook was cancelled'));
  const timer = setTimeout(
    () => stop.abort(new Error('the gate did not answer in time')),
    (isBefore ? options.waitMs : 0) + slackMs.ours,
  );
  // What has run is worth reporting even when the turn was interrupted.
  if (isBefore) options.signal?.addEventListener('abort', abort);
  try {
    if (isBefore) options.signal?.throwIfAborted();
    const notes = await Notes.open(
      options.stateDir ?? join(homedir(), '.secondkey', 'claude'),
      event.session_id,
    );
    return isBefore
      ? await decide(client, event, notes, { ...options, signal: stop.signal })
      : await report(client, event, notes, stop.signal);
  } catch (error) {
    const cause = (error instanceof Error ? error.message : String(error)).replace(/\.$/, '');
    return isBefore
      ? deny(`Secondkey could not decide, so the call did not run: ${cause}.`)
      : { systemMessage: `Secondkey could not record the result of ${event.tool_name}: ${cause}.` };
  } finally {
    clearTimeout(timer);
    options.signal?.removeEventListener('abort', abort);
  }
}

async function decide(
  client: Secondkey,
  {
    session_id: runId,
    tool_use_id: use,
    tool_name: tool,
    tool_input: args,
    cwd,
    agent_type: subagent,
  }: Before,
  notes: Notes,
  { waitMs, defer, context, signal }: AnswerOptions,
): Promise<SyncHookJSONOutput> {
  const deadline = Date.now() + waitMs;
  const call = {
    tool,
    args: args as Action['args'],
    context: { cwd, subagent, ...context, runId },
  };

  // A model that tries again has a new tool_use_id. It takes over the action that the same call left open, and
  // stays tied to that action, so that a replay cannot start another.
  const open = `open ${JSON.stringify([tool, args, cwd, subagent], sortKeys)}`;
  const key = await notes.add(`key ${use}`, (await notes.read(open)) ?? callKey('claude', runId, use));

  if (await notes.read(`claim ${use}`)) return deny('This call was already allowed once. Do not repeat it.');

  const first = await check(client, call, { key, signal }).catch(async (error: unknown) => {
    // The proposal may have arrived.
    await notes.add(open, key);
    throw error;
  });
  // Noted before the wait, since the host may kill this process during it.
  if (first.status === 'pending') await notes.add(open, key);
  if (first.status === 'pending' && defer) return answer({ permissionDecision: 'defer' });

  // A fresh nonce each time: the gate grants one, so the loser of a race is refused.
  const nonce = randomUUID();
  const outcome: Acquired =
    first.action && isOpen(first)
      ? await acquire(client, call, { key, nonce, waitMs: Math.max(0, deadline - Date.now()), signal })
      : { ...first, granted: false };
  if (isOpen(outcome)) {
    await notes.add(open, key);
    return deny(outcome.action ? `${whyOpen(outcome.action)} ${askAgain}` : outcome.message);
  }
  if ((await notes.read(open)) === key) await notes.remove(open);
  if (!outcome.granted) return deny(withResult(outcome));

  const { action } = outcome;
  await notes.add(`claim ${use}`, JSON.stringify({ id: action.id, nonce } satisfies Claim));
  return answer({
    permissionDecision: 'allow',
    permissionDecisionReason: `Allowed by Secondkey as ${action.id}.`,
    ...(action.edit && { updatedInput: action.args, additionalContext: action.message }),
  });
}

/** Whether asking again could still bring this call's permission or its result. */
function isOpen({ status, action }: Outcome): boolean {
  if (status === 'executing') return action?.runBy === 'executor';
  return ['proposed', 'pending', 'approved', 'unavailable'].includes(status);
}

/** The gate's own sentence for these says not to propose again, but here asking again is the way to wait. */
function whyOpen({ id, status, reason }: Action): string {
  return status === 'pending'
    ? `The call has not run: ${id} is waiting for a person's approval (${reason}).`
    : `The call has no result yet: ${id} is ${status}.`;
}

function withResult({ message, result }: Outcome): string {
  return result === null || result === undefined ? message : `${message}\nResult: ${JSON.stringify(result)}`;
}

async function report(
  client: Secondkey,
  event: After,
  notes: Notes,
  signal: AbortSignal,
): Promise<SyncHookJSONOutput> {
  const note = await notes.read(`claim ${event.tool_use_id}`);
  if (note === undefined) {
    const warning = `${event.tool_name} ran, but Secondkey has no note of allowing it. Check that its PreToolUse hook runs.`;
    return event.hook_event_name === 'PostToolUse' ? { systemMessage: warning } : {};
  }
  const { id, nonce } = JSON.parse(note) as Claim;
  const { outcome, result } = receiptFor(event);
  const send = (value: unknown) => client.report(id, { nonce, outcome, result: value }, { signal });
  // An answer that the gate will not store, such as a binary file, must not hide that the call ran.
  const action = await send(result).catch((error: unknown) => {
    if (!(error instanceof SecondkeyError) || (error.status !== 400 && error.status !== 413)) throw error;
    return send({ omitted: error.code });
  });
  const isNews = action.edit || action.status === 'unknown' || action.votes.some(({ comment }) => comment);
  return isNews
    ? { hookSpecificOutput: { hookEventName: event.hook_event_name, additionalContext: action.message } }
    : {};
}

function receiptFor(event: After): { outcome: 'executed' | 'failed' | 'unknown'; result: unknown } {
  if (event.hook_event_name === 'PostToolUse') return { outcome: 'executed', result: event.tool_response };
  const { tool_name: tool, error, is_interrupt: interrupted } = event;
  const result = { error };
  if (readOnlyTools.includes(tool)) return { outcome: 'failed', result };
  // A command that gave an exit code did run. Any other failure may have come before or after the effect.
  const hasExited = tool === 'Bash' && !interrupted && /^Exit code \d/.test(error);
  return { outcome: hasExited ? 'executed' : 'unknown', result };
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

function answer(output: Omit<PreToolUseHookSpecificOutput, 'hookEventName'>): SyncHookJSONOutput {
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', ...output } };
}

function deny(permissionDecisionReason: string): SyncHookJSONOutput {
  return answer({ permissionDecision: 'deny', permissionDecisionReason });
}
