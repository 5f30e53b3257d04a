import { useEffect, useEffectEvent, useState, useSyncExternalStore } from 'react';

/** For `useSyncExternalStore`. */
export const watching = (target: EventTarget, type: string) => (notify: () => void) => {
  target.addEventListener(type, notify);
  return () => target.removeEventListener(type, notify);
};

const clock = new EventTarget();
const watchClock = watching(clock, 'tick');
let now = Date.now();
setInterval(() => {
  now = Date.now();
  clock.dispatchEvent(new Event('tick'));
}, 1000);

/** Something read off the clock. The component renders again only when that reading changes. */
export function useClock<Reading extends string | boolean>(read: (now: number) => Reading): Reading {
  return useSyncExternalStore(watchClock, () => read(now));
}

export function useDebounced<Value>(value: Value, delayMs: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return settled;
}

/** Single-key shortcuts, which rest while a field or a dialog has the keyboard. They never decide anything. */
export function useShortcuts(shortcuts: Record<string, () => void>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const run = shortcuts[event.key];
    if (!run || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if ((event.target as Element).closest('input, textarea, select, dialog')) return;
    event.preventDefault();
    run();
  });
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}
