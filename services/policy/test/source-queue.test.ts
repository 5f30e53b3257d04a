import { setTimeout } from 'node:timers/promises';
import { it } from 'vitest';
import { SourceBusy, SourceQueue } from '../src/source-queue.ts';

/** How many of these calls are turned away while their source answers nothing. */
async function refusedOf(count, bytes) {
  const queue = new SourceQueue(10_000);
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  const calls = Array.from({ length: count }, () => queue.run(bytes, () => answered).catch((error) => error));
  await calls.at(-1);
  answer();
  return (await Promise.all(calls)).filter((result) => result instanceof SourceBusy).length;
}

it.concurrent('keeps 64 requests open to a silent source, and 640 calls or 8 MiB waiting', async ({
  expect,
}) => {
  expect(await Promise.all([refusedOf(1000, 100), refusedOf(100, 2 ** 20)])).toEqual([
    1000 - 64 - 640,
    100 - 64 - 8,
  ]);
});

it.concurrent('turns nothing away from a burst that its source can answer in time', async ({ expect }) => {
  const queue = new SourceQueue(10_000);
  const calls = Array.from({ length: 4096 }, () => queue.run(10_000, () => setTimeout(50, 'fact')));
  expect(new Set(await Promise.all(calls))).toEqual(new Set(['fact']));
});
