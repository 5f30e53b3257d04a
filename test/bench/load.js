import { randomUUID } from 'node:crypto';

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Keeps `concurrency` actions going, each on an order of its own, for `seconds` or until `count` have begun. */
export async function drive(act, { concurrency, seconds = Infinity, count = Infinity }) {
  const end = performance.now() + seconds * 1000;
  const latencies = [];
  let begun = 0;
  async function lane() {
    while (performance.now() < end && begun++ < count) {
      const start = performance.now();
      await act(randomUUID());
      latencies.push(performance.now() - start);
    }
  }
  await Promise.all(Array.from({ length: concurrency }, lane));
  return { count: latencies.length, medianMs: median(latencies) };
}
