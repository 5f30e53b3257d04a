import { setTimeout } from 'node:timers/promises';

const pollMsMax = 200;

/** Asks until the answer is truthy, and gives that answer. An error counts as "not yet". */
export async function until<T>(
  what: string,
  ask: () => T | Promise<T>,
  withinMs = 40_000,
): Promise<Exclude<T, false | null | undefined>> {
  const deadline = Date.now() + withinMs;
  let cause: unknown;
  for (let pollMs = 25; Date.now() < deadline; pollMs = Math.min(pollMs * 1.5, pollMsMax)) {
    try {
      const answer = await ask();
      if (answer) return answer as Exclude<T, false | null | undefined>;
      cause = undefined;
    } catch (error) {
      cause = error;
    }
    await setTimeout(pollMs);
  }
  throw new Error(`Waited ${withinMs} ms in vain until ${what}`, { cause });
}
