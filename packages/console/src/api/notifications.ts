import type { Action, Principal } from '@secondkey/protocol';
import { useEffect, useState, useSyncExternalStore } from 'react';
import { watching } from '../lib/hooks.ts';
import { holdsAny } from '../lib/action.ts';

const storageKey = 'secondkey.notify';

export const canNotify = isSecureContext && 'Notification' in window;

const isNotifying = () =>
  canNotify && Notification.permission === 'granted' && localStorage.getItem(storageKey) === 'on';

const onStorage = watching(window, 'storage');

export const useIsNotifying = () => useSyncExternalStore(onStorage, isNotifying);

/** Whether this is the one tab that listens for calls while it is hidden. */
export function useIsListener(): boolean {
  const isOn = useIsNotifying();
  const [hasLock, setHasLock] = useState(false);
  useEffect(() => {
    if (!isOn) return;
    const over = new AbortController();
    const hold = () =>
      new Promise((release) => {
        setHasLock(true);
        over.signal.addEventListener('abort', release);
      });
    navigator.locks.request(storageKey, { signal: over.signal }, hold).catch(() => {});
    return () => {
      over.abort();
      setHasLock(false);
    };
  }, [isOn]);
  return hasLock;
}

export async function setNotifying(isOn: boolean): Promise<void> {
  if (isOn && (await Notification.requestPermission()) !== 'granted')
    throw new Error("The browser does not allow notifications. Allow them in this site's settings.");
  localStorage.setItem(storageKey, isOn ? 'on' : 'off');
  // The browser tells only other tabs.
  dispatchEvent(new Event('storage'));
}

const shown = new Map<string, Notification>();

/** Shows a notification for as long as the action waits for this person. It may be on a lock screen, so it has no arguments. */
export function announce(action: Action, me: Principal, open: (path: string) => void): void {
  const { id, status, seats, escalatedTo, votes } = action;
  const wanted = [...seats.flatMap(({ roles, filledBy }) => (filledBy ? [] : roles)), ...escalatedTo];
  const isMine =
    status === 'pending' && holdsAny(me, action, wanted) && votes.every(({ by }) => by !== me.id);
  if (!isMine) {
    shown.get(id)?.close();
    shown.delete(id);
  } else if (isNotifying() && !document.hasFocus() && !shown.has(id)) {
    const notification = new Notification(`${action.agent} asks to use ${action.tool}`, {
      tag: id,
      requireInteraction: true,
    });
    notification.addEventListener('click', () => {
      focus();
      open(`/actions/${id}`);
    });
    shown.set(id, notification);
  }
}
