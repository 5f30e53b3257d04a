import { setImmediate } from 'node:timers/promises';

/** A call needs dozens of turns of the event loop, and waits this long at each. */
const turnMs = 1;

/** Long work that says where it can pause, so that a command can do it at once and a service between its calls. */
export type Steps<Result> = Generator<void, Result, void>;

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

export async function inTurns<Result>(steps: Steps<Result>): Promise<Result> {
  for (let end = performance.now() + turnMs; ; ) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() < end) continue;
    await setImmediate();
    end = performance.now() + turnMs;
  }
}
