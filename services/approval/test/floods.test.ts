import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { watchFloods } from '../src/load/floods.ts';

const [flooder, other] = ['flooder', 'other'].map((id) => ({ tenant: 'default', id }));
const megabyte = 1_000_000;

beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'] }));
afterEach(() => void vi.useRealTimers());

function storing(floods, agent, count) {
  let finish;
  const stored = new Promise<void>((resolve) => (finish = resolve));
  const all = Array.from({ length: count }, () => floods.during(agent, megabyte, stored));
  return () => (finish(), Promise.all(all));
}

it('takes megabytes that wait to be stored for a flood of their agent alone, until just after', async () => {
  const floods = watchFloods(new AbortController().signal);
  const finish = storing(floods, flooder, 3);
  storing(floods, other, 2);
  expect([flooder, other].map(floods.isFlooding)).toEqual([true, false]);
  await finish();
  expect(floods.isFlooding(flooder)).toBe(true);
  vi.setSystemTime(Date.now() + 250);
  expect(floods.isFlooding(flooder)).toBe(false);
});

it('gives a flood that never ends its turn after two seconds', async () => {
  const floods = watchFloods(new AbortController().signal);
  storing(floods, flooder, 3);
  const turns = [];
  const [late, prompt] = [flooder, other].map((agent) => floods.lull(agent).then(() => turns.push(agent.id)));
  await prompt;
  expect(turns).toEqual(['other']);
  vi.setSystemTime(Date.now() + 2000);
  await late;
  expect(turns).toEqual(['other', 'flooder']);
});
