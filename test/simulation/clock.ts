const start = Date.UTC(2030, 0, 1);

let now = start;
let state = 0;
/** The soonest last. Those that are due together wake in the order in which they fell asleep. */
let sleepers = [];

/** Mulberry32. */
function random() {
  state = (state + 0x6d2b79f5) | 0;
  let mixed = Math.imul(state ^ (state >>> 15), state | 1);
  mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
  return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
}

export const chance = (share) => random() < share;
export const between = (least, most) => least + Math.floor(random() * (most - least + 1));
export const pick = (items) => items[between(0, items.length - 1)];
export const hex = () => Array.from({ length: 32 }, () => between(0, 15).toString(16)).join('');

export function sleep(ms) {
  return new Promise((wake) => {
    const at = now + Math.ceil(ms);
    sleepers.splice(sleepers.findLastIndex((other) => other.at > at) + 1, 0, { at, wake });
  });
}

function timeout(ms) {
  const controller = new AbortController();
  void sleep(ms).then(() => controller.abort());
  return controller.signal;
}

/** Runs `main` with time and chance taken from the seed. It is given the way to start other tasks. */
export async function withClock(seed, main) {
  const real = { now: Date.now, random: Math.random, timeout: AbortSignal.timeout.bind(AbortSignal) };
  [now, state, sleepers] = [start, seed, []];
  [Date.now, Math.random] = [() => now, random];
  AbortSignal.timeout = timeout;
  let ending;
  const spawn = (task) => void task().catch((error) => (ending ??= { error }));
  try {
    spawn(async () => {
      const value = await main(spawn);
      ending ??= { value };
    });
    for (;;) {
      // Everything that can go on without time passing does so first.
      await new Promise((resolve) => setImmediate(resolve));
      if (ending) break;
      const next = sleepers.pop();
      now = next.at;
      next.wake();
    }
  } finally {
    [Date.now, Math.random] = [real.now, real.random];
    AbortSignal.timeout = real.timeout;
  }
  if ('error' in ending) throw ending.error;
  return ending.value;
}
