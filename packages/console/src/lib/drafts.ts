// A person's unfinished work. It outlasts a reload and a trip to the identity provider, in this tab and for them alone.
// A draft's name is its subject and then its purpose, in words: `act_1 cancel comment` is under `act_1 cancel`.
import type { Principal } from '@secondkey/protocol';
import { useSyncExternalStore } from 'react';
import { watching } from './hooks.ts';

let prefix = '';
let drafts: ReadonlyMap<string, unknown> = new Map();
const changes = new EventTarget();
const watch = watching(changes, 'change');

export const isUnder = (name: string, about: string) => `${name} `.startsWith(`${about} `);

export function keepDraftsOf({ tenant, id }: Principal): void {
  prefix = `draft ${tenant}/${id} `;
  const own = new Map<string, unknown>();
  for (const [key, text] of Object.entries<string>(sessionStorage)) {
    if (key.startsWith(prefix)) own.set(key.slice(prefix.length), JSON.parse(text));
    else sessionStorage.removeItem(key);
  }
  drafts = own;
}

export const readDraft = (name: string) => drafts.get(name);

/** `undefined` drops it. */
export function setDraft(name: string, value: unknown): void {
  const next = new Map(drafts);
  if (value === undefined) next.delete(name);
  else next.set(name, value);
  drafts = next;
  sessionStorage.removeItem(prefix + name);
  try {
    if (value !== undefined) sessionStorage.setItem(prefix + name, JSON.stringify(value));
  } catch {
    // The storage is full, so the draft is only in memory.
    addEventListener('beforeunload', (event) => drafts.get(name) === value && event.preventDefault());
  }
  changes.dispatchEvent(new Event('change'));
}

/** Drops the draft of that name and those under it, or else all. */
export function dropDrafts(about?: string): void {
  for (const name of drafts.keys())
    if (about === undefined || isUnder(name, about)) setDraft(name, undefined);
}

/** What is kept under a name, not counting the draft of that very name, which says that its form is open. */
export const workUnder = (about: string) =>
  [...drafts].flatMap(([name, value]) => (name.startsWith(`${about} `) ? [value] : []));

/** The value is any JSON. */
export function useDraft<Value = string>(name: string) {
  const value = useSyncExternalStore(watch, () => drafts.get(name) as Value | undefined);
  return [value, (next: Value | undefined) => setDraft(name, next)] as const;
}

/** The props of an input whose text is a draft once it differs from `initial`. */
export function useTyped(name: string, initial = '') {
  const [value = initial, set] = useDraft(name);
  return {
    value,
    onChange: ({ target }: { target: { value: string } }) =>
      set(target.value === initial ? undefined : target.value),
  };
}

function watchShared(notify: () => void) {
  const stops = [watch(notify), watching(window, 'storage')(notify)];
  return () => stops.forEach((stop) => stop());
}

/**
 * A draft that all of a person's tabs share, and that outlasts even signing out, so it must hold only ids and digests. A
 * change is made to what is stored, which another tab may just have written.
 */
export function useSharedDraft<Value>(name: string, initial: Value) {
  const read = () => localStorage.getItem(prefix + name);
  const parse = (text: string | null) => (text === null ? initial : (JSON.parse(text) as Value));
  function update(change: (value: Value) => Value) {
    const before = parse(read());
    const after = change(before);
    if (after === before) return;
    localStorage.setItem(prefix + name, JSON.stringify(after));
    changes.dispatchEvent(new Event('change'));
  }
  return [parse(useSyncExternalStore(watchShared, read)), update] as const;
}
