import { expect, test } from 'vitest';
import { arrivalOf, isLate } from '../src/arrival.ts';

function arriving(isNew = true) {
  const writes = [];
  const store = {
    add: async (run) => (writes.push(`add ${run}`), isNew),
    save: async (run) => (writes.push(`save ${run}`), true),
  };
  return { writes, arrival: arrivalOf(store, 'as it came', 'grant') };
}

test('a run is stored with its attempt, in one write', async () => {
  const { writes, arrival } = arriving();
  expect([await arrival.save('tried'), await arrival.add()]).toEqual([true, true]);
  await arrival.save('committing');
  expect(writes).toEqual(['add tried', 'save committing']);
});

test('one that is slow to get ready is stored without', async () => {
  const { writes, arrival } = arriving();
  await arrival.added;
  expect(await arrival.save('tried')).toBe(true);
  expect(writes).toEqual(['add as it came', 'save tried']);
});

test.each([true, false])('one that has been seen can store no attempt (slow: %s)', async (isSlow) => {
  const { writes, arrival } = arriving(false);
  if (isSlow) await arrival.added;
  expect([await arrival.save('tried'), writes.length]).toEqual([false, 1]);
});

test('a grant that has waited out a restart is late, though it has not expired', () => {
  const signedAt = '2030-01-31T00:00:00.000Z';
  const lateAfter = (ms) => isLate(signedAt, Date.parse(signedAt) + ms);
  expect([50, 2500, 2501, 9000].map(lateAfter)).toEqual([false, false, true, true]);
});
