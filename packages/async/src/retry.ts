import { setTimeout } from 'node:timers/promises';

/** Doubles from `firstMs` up to `maxMs`, with jitter so that copies do not retry in step. */
export function backoffMs(failures: number, firstMs = 50, maxMs = 2000): number {
  return Math.min(firstMs * 2 ** failures, maxMs) * (0.75 + Math.random() / 4);
}

/** Resolves after `ms`, or at once when the signal aborts. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await setTimeout(ms, undefined, { signal }).catch(() => {});
}

/** Tries until `task` succeeds. Rejects only when the signal has aborted. */
export async function persist<T>(
  task: () => Promise<T>,
  signal: AbortSignal,
  onFault: (error: unknown) => void,
): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      return await task();
    } catch (error) {
      signal.throwIfAborted();
      onFault(error);
    }
    await pause(backoffMs(failures), signal);
    signal.throwIfAborted();
  }
}
