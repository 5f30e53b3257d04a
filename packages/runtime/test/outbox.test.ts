import { afterEach, expect, test, vi } from 'vitest';
import { Outbox } from '../src/outbox.ts';

afterEach(() => vi.useRealTimers());

test('stops flowing while the bus leaves its oldest record untaken', async () => {
  vi.useFakeTimers();
  const takes = [];
  const outbox = new Outbox(null, 'approval', () => new Promise((take) => takes.push(take)));
  const send = () => outbox.stage([{ key: 'key', body: 'body', statement: 'statement' }]).send();

  send();
  expect(outbox.isFlowing).toBe(true);
  await vi.advanceTimersByTimeAsync(1000);
  send();
  expect(outbox.isFlowing).toBe(false);
  takes[0]();
  await vi.advanceTimersByTimeAsync(0);
  expect(outbox.isFlowing).toBe(true);
});
