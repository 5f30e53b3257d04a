import { anywhere, type Names } from './path.ts';
import { mark } from './word.ts';

const foldersMax = 4;
const variablesMax = 64;

/** What is known of a shell at one point of a command, whichever way it came there. */
export interface State {
  /** Each folder that it may be in. A `cd` can fail. */
  cwd: readonly Names[];
  /** Those that the command itself has certainly set. */
  variables: ReadonlyMap<string, string>;
}

/** The state after a command if it succeeds and if it fails. One that cannot happen is left out. */
export interface Flow {
  ok?: State;
  failed?: State;
  /** The lines that it prints, if they are known. */
  prints?: string[];
}

/** What a command's standard input is known to be. */
export type Input = { lines: string[] } | { text: string } | 'file' | undefined;

export const either = (state: State, prints?: string[]): Flow => ({ ok: state, failed: state, prints });

/** What holds on both ways. It is `one` itself if `other` adds nothing, so that a loop can tell when it is done. */
export function join(one: State, other: State | undefined): State;
export function join(one: State | undefined, other: State | undefined): State | undefined;
export function join(one: State | undefined, other: State | undefined): State | undefined {
  if (!one || !other || one === other) return one ?? other;
  const known = one.cwd.map(String);
  const added = one.cwd[0] === anywhere ? [] : other.cwd.filter((folder) => !known.includes(String(folder)));
  const variables = new Map<string, string>();
  for (const [name, value] of one.variables) {
    const second = other.variables.get(name);
    if (second === undefined) continue;
    variables.set(
      name,
      value === second ? value : [value, second].every(isNumber) ? mark.digits : mark.unknown,
    );
  }
  if (added.length === 0 && [...one.variables].every(([name, value]) => variables.get(name) === value))
    return one;
  const cwd = [...one.cwd, ...added];
  return { cwd: cwd.length > foldersMax ? [anywhere] : cwd, variables };
}

/** The state after a command, however it ended. What follows an `exit` is still judged. */
export const after = ({ ok, failed }: Flow, before: State): State => join(ok, failed) ?? before;

export const isNumber = (word: string | undefined) => word !== undefined && /^-?[\d\uFDD5]+$/.test(word);

/** Past the limit a variable is not kept, and reading it is then in doubt. */
export function withVariable(state: State, name: string, value: string | undefined): State {
  const variables = new Map(state.variables);
  variables.delete(name);
  if (value !== undefined && variables.size < variablesMax) variables.set(name, value);
  return { ...state, variables };
}
