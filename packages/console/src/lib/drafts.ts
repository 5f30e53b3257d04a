// What a person has begun to type. It outlasts a trip to the identity provider, in this tab and for them alone.
import type { Principal } from '@secondkey/protocol';
import { useSyncExternalStore } from 'react';
import { watching } from './hooks.ts';

let prefix = '';
const drafts = new EventTarget();
const watch = watching(drafts, 'change');

function drop(isDoomed: (key: string) => boolean): void {
  for (const key of Object.keys(sessionStorage).filter(isDoomed)) sessionStorage.removeItem(key);
}

export function dropDrafts(about = ''): void {
  drop((key) => key.startsWith(prefix + about));
  drafts.dispatchEvent(new Event('change'));
}

export function keepDraftsOf({ tenant, id }: Principal): void {
  prefix = `${tenant}/${id} `;
  drop((key) => !key.startsWith(prefix));
}

/** `name` starts with the id of the action that it is about. */
export function useDraft<Text extends string = string>(name: string) {
  const text = useSyncExternalStore(watch, () => sessionStorage.getItem(prefix + name));
  function set(typed: Text | undefined) {
    if (typed === undefined) sessionStorage.removeItem(prefix + name);
    else sessionStorage.setItem(prefix + name, typed);
    drafts.dispatchEvent(new Event('change'));
  }
  return [(text ?? undefined) as Text | undefined, set] as const;
}
