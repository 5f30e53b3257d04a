// What a coding agent's hooks say and are told, in words that are the same for every host.
import type { Context, JsonObject, Outcome } from '@secondkey/protocol';

export interface Receipt {
  outcome: Outcome;
  result: unknown;
}

interface ToolUse {
  /** The host's id for this one use of the tool, if it has any. */
  use: string | undefined;
  tool: string;
  args: JsonObject;
}

export interface Before extends ToolUse {
  kind: 'before';
  /** Only the first of a session counts, as a shell may move later. */
  workspace?: string;
  cwd?: string;
  subagent?: string;
}

export interface After extends ToolUse {
  kind: 'after';
  /** An argument that the host may have added while the tool ran. */
  added?: string;
  receipt: Receipt;
}

/** Some of the session's calls are over, and the host may not have said so of each. */
export interface Sweep {
  kind: 'sweep';
  /** Which requests nobody wants any more: those that a hook is waiting for, or all. */
  withdraw?: 'awaited' | 'all';
  /** What came of an allowed call that was never reported. Undefined if it may still be running. */
  receiptOf(use: string): Receipt | undefined;
}

export type HookEvent = Before | After | Sweep | { kind: 'start'; workspace: string };

export type HookAnswer =
  /** With `hostChecks`, the gate has no objection and the host's own permissions have the last word. */
  | { decision: 'allow'; reason: string; edit?: { args: JsonObject; note?: string }; hostChecks?: boolean }
  /** The call is only observed, so the host decides as if there were no hook. `edit` adds the sandbox's guard. */
  | { decision: 'abstain'; edit?: { args: JsonObject; note?: string } }
  | { decision: 'deny'; reason: string }
  | { decision: 'defer' }
  /** `note` is for the model, and `warning` for the person. */
  | { decision?: undefined; note?: string; warning?: string };

export type Shell = [program: string, ...flags: string[]];

export interface Host<Output = object> {
  title: string;
  /** The shell in which it runs a hook. */
  shell(): Shell;
  /** The variable in which it names the workspace to a hook. */
  workspaceVariable?: string;
  /** The events that it needs to be sent. Only the first can stop a call. */
  events: readonly [string, ...string[]];
  /** Throws if the input is none of those events. */
  read(input: JsonObject): HookEvent;
  write(answer: HookAnswer, event: string): Output;
  /** What to give on standard error, with exit code 2, so that the call stops if the host cannot read this output. */
  ifUnread(output: Output): string | undefined;
  /** The arguments with each path as the host will open it. Throws if that cannot be told. */
  opens?: (call: Before) => JsonObject;
  /** Whether the host's own permissions must still be met where no person has seen the call. */
  checks?: (tool: string, args: JsonObject, context: Context) => boolean;
  /** The host would run the model's own arguments if it could not read an edit, so the model has to make that call. */
  losesEdits?: boolean;
  /** The host lays an edit over the model's arguments, so one that takes an argument away cannot be applied. */
  mergesEdits?: true;
  /** What the hook looks at before it counts on the host's sandbox. */
  sandbox?: {
    /** A project's own settings, from its folder. */
    files: string[];
    /** Whether such a file's text switches the sandbox off or widens it. */
    loosens(text: string): boolean;
    /** Whether it hides this variable without having been told its name. */
    hides?(name: string): boolean;
    /** The host's own rules would no longer know a command that has the guard before it. */
    isBlindedByGuard?: true;
  };
}

export const unreported: Receipt = {
  outcome: 'unknown',
  result: { error: 'The host did not say what came of the call.' },
};

// A schema library would take longer to load than all the rest of a hook takes to run.
export function text(input: JsonObject, name: string): string {
  const value = optionalText(input, name);
  if (value === undefined) throw new TypeError(`${name} is missing`);
  return value;
}

export function optionalText(input: JsonObject, name: string): string | undefined {
  const value = input[name] ?? '';
  if (typeof value !== 'string') throw new TypeError(`${name} is not text`);
  return value || undefined;
}

export function object(value: unknown, name: string): JsonObject {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as JsonObject;
  throw new TypeError(`${name} is not an object`);
}

export function toolUse(input: JsonObject, use?: string): ToolUse {
  return { use, tool: text(input, 'tool_name'), args: object(input.tool_input, 'tool_input') };
}

export function otherEvent({ events }: Host<unknown>): never {
  throw new TypeError(`hook_event_name is none of ${events.join(', ')}`);
}
