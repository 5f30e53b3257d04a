import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Progress } from '../src/terminal/progress.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** What twelve seconds of work write, with an update each millisecond. */
function written(output, shareOf = (done) => done / 12_000) {
  const writes = [];
  const progress = new Progress('Replaying', { ...output, write: (text) => writes.push(text) });
  for (let done = 1; done <= 12_000; done++) {
    vi.advanceTimersByTime(1);
    progress.update(done, shareOf(done));
  }
  progress.clear();
  return writes;
}

it('redraws one line on a terminal, within its width, and clears it', () => {
  const writes = written({ isTTY: true, columns: 80 });
  expect(writes).toHaveLength(121);
  expect(writes[59]).toBe(`\r\x1b[KReplaying  ${'█'.repeat(12)}${'░'.repeat(12)}  50%  6,000 entries`);
  expect(writes.at(-1)).toBe('\r\x1b[K');
  expect(written({ isTTY: true, columns: 12 })[0]).toBe('\r\x1b[KReplaying  ');
});

it('prints an occasional plain line elsewhere, with no share if the end is not known', () => {
  expect(written({})).toEqual(['Replaying  41%  5,000 entries\n', 'Replaying  83%  10,000 entries\n']);
  expect(written({}, () => undefined)[0]).toBe('Replaying  5,000 entries\n');
});
