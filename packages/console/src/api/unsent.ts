// The change that met the end of its session. Its form is gone by then, so the sign-in page speaks for it.
import { useEffect, useSyncExternalStore } from 'react';

let unsent: string | undefined;
const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function noteUnsent(what: string | undefined): void {
  unsent = what;
  for (const listener of listeners) listener();
}

/** Such as "Your approval". It is forgotten once the page that told of it has gone. */
export function useUnsent(): string | undefined {
  useEffect(() => () => noteUnsent(undefined), []);
  return useSyncExternalStore(subscribe, () => unsent);
}
