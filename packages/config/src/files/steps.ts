import { setImmediate, setTimeout } from 'node:timers/promises';

/** A call needs dozens of turns of the event loop, and waits this long at each. */
const turnMs = 1;
/** After a step that overran by this much, the work rests as long, so that a call meets no second one. */
const longStepMs = 20;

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
    const overMs = performance.now() - end;
    if (overMs < 0) continue;
    await (overMs < longStepMs ? setImmediate() : setTimeout(overMs));
    end = performance.now() + turnMs;
  }
}
