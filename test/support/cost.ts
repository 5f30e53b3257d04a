// Limits on work that hold on any machine. CPU time is only ever compared with other CPU time of the same moment.
import { expect, vi } from 'vitest';

type Work = () => unknown;

/** Noise only ever adds, so one try within the limit is proof enough. */
const tries = 4;

async function cpuMsOf(work: Work): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function expectRatioUnder(limit: number, work: Work, yardstick: Work): Promise<void> {
  let ratio = Infinity;
  await yardstick();
  for (let tried = 0; tried < tries && ratio >= limit; tried++) {
    const unit = Math.min(await cpuMsOf(yardstick), await cpuMsOf(yardstick));
    ratio = Math.min(ratio, (await cpuMsOf(work)) / unit);
  }
  expect(ratio, 'its CPU time, in yardsticks').toBeLessThan(limit);
}

/** Eight times the size costs eight times as much if the work is linear, and 64 times if it is quadratic. */
export const expectLinear = (size: number, workOf: (size: number) => Work) =>
  expectRatioUnder(20, workOf(size), workOf(size / 8));

const ordinaryWork = () =>
  JSON.parse(JSON.stringify(Array.from({ length: 20_000 }, (_, n) => ({ name: `item ${n}` }))));
const ordinaryWorkMs = 10;

/** For work that a limit cuts short, so that it has no growth to measure. A slower machine gets more than `ms`. */
export async function expectCheaperThan(ms: number, work: Work): Promise<void> {
  if ((await cpuMsOf(work)) >= ms) await expectRatioUnder(ms / ordinaryWorkMs, work, ordinaryWork);
}

/** Gives the shell reader all the time that it allows on a busy machine, so that a slow one finds the same. */
export function unhurried<Result>(work: () => Result): Result {
  const usage = vi.spyOn(process, 'cpuUsage').mockReturnValue({ user: 0, system: 0 });
  try {
    return work();
  } finally {
    usage.mockRestore();
  }
}
