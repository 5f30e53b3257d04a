// No host says whether a command will run in its sandbox, so the command finds out before it does anything else.
import type { Before } from '@secondkey/hosts';
import type { JsonObject } from '@secondkey/protocol';
import type { Notes } from './notes.ts';

/** What the hook can reach, and a confined command must not. */
export interface Probe {
  /** A folder that the hook can write. */
  outside: string;
  /** The hook's network namespace. */
  network: string;
  /** Files that the hook can read: the canary, and secrets. */
  files: string[];
  /** Secret variables. The host takes them away, but a shell's start-up file may set them again. */
  variables: string[];
}

/** Gives a probe, or says why commands in this workspace cannot be confined. */
export type Prober = (workspace: string) => Probe | string;

/** A command is confined if it has a probe. The note is for the model. */
export interface Confinement {
  probe?: Probe;
  note?: string;
}

const unconfinedMark = /^\s*# unconfined\b/;

const howToLeave =
  'Commands run in a sandbox, without secrets, the network or writes outside the workspace. For one that needs ' +
  'those, make "# unconfined" its first line, and set the shell tool\'s own option for leaving the sandbox ' +
  '(dangerouslyDisableSandbox, or sandbox_permissions: "require_escalated"). A person decides each such command. ' +
  'If a secret is still hidden then, ask the user to run the command.';

export const asksToLeave = ({ command, dangerouslyDisableSandbox }: JsonObject) =>
  Boolean(dangerouslyDisableSandbox) || unconfinedMark.test(String(command));

/** Undefined for any call but a command. */
export function confinementOf(
  { tool, args }: Before,
  notes: Notes,
  prober: Prober,
  workspace?: string,
): Confinement | undefined {
  if (tool !== 'Bash' || typeof args.command !== 'string') return undefined;
  if (asksToLeave(args) || notes.read('unconfined')) return {};
  const probe = workspace ? prober(workspace) : 'the workspace is not known';
  return typeof probe === 'string'
    ? { note: `Secondkey cannot count on the sandbox, so a person decides on all code: ${probe}.` }
    : { probe, note: howToLeave };
}

const quote = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

// The id is filled in only as it stops, so a listing of processes does not read as a stop.
const script = [
  'stop() { printf "Secondkey stopped %s: the sandbox does not hold, as %s. The command did not run. ' +
    'Make the same call again, in the foreground, and a person will decide it. ' +
    'Tell the user to run: secondkey hook check\\n" "$0" "$1" >&2; exit 1; }',
  '[ -w "$1" ] && stop "$1 is writable"',
  'own=$(readlink /proc/self/ns/net) || stop "its network is not known"',
  '[ "$own" = "$2" ] && stop "the network is open"',
  'shift 2',
  'for file; do [ -f "$file" ] && [ -r "$file" ] && stop "$file is readable"; done',
  'exit 0',
].join('; ');

/**
 * The guard is a whole statement, so nothing after it can join it or undo it. It has a shell of its own, so it meets
 * no alias and leaves no variable, and it shares the command's first line, so line numbers stay.
 */
export function guarded(command: string, id: string, { outside, network, files, variables }: Probe): string {
  const words = [script, id, outside, network, ...files].map(quote).join(' ');
  const unset = variables.length > 0 ? `unset ${variables.map(quote).join(' ')}; ` : '';
  return `/bin/sh -c ${words} || exit 77; ${unset}${command}`;
}

/** What the host is to run in place of an allowed command. A session hears each note once. */
export function underGuard(
  { probe, note }: Confinement,
  notes: Notes,
  { id, args, note: ofEdit }: { id: string; args: JsonObject; note?: string },
) {
  const news = note && !notes.read('told', note) && notes.add('told', note, true) && note;
  if (!probe && !news) return undefined;
  const command = probe && typeof args.command === 'string' ? guarded(args.command, id, probe) : args.command;
  return {
    edit: { args: { ...args, command }, note: [ofEdit, news].filter(Boolean).join(' ') || undefined },
  };
}

export const hasGuard = ({ command }: JsonObject) =>
  typeof command === 'string' && command.startsWith(`/bin/sh -c ${quote(script)}`);

export const wasStopped = (id: string, result: unknown) =>
  JSON.stringify(result ?? '').includes(`Secondkey stopped ${id}:`);
