import { expect, test } from 'vitest';
import { asOutage, groupCommit, inOrderByKey } from '../src/index.ts';

test('what queues up goes together, in order, cut by count and by bytes', async () => {
  const groups = [];
  const run = async (items) => {
    groups.push(items);
    return items.map((item) => -item);
  };
  const submit = groupCommit(run, { countMax: 3, bytesMax: 10, bytesOf: (item) => item });
  expect(await Promise.all([1, 2, 3, 4, 7, 50, 1].map(submit))).toEqual([-1, -2, -3, -4, -7, -50, -1]);
  expect(groups).toEqual([[1, 2, 3], [4], [7], [50], [1]]);
});

test('a fault fails its own group and no later one', async () => {
  const submit = groupCommit(
    async ([item]) => (item === 'bad' ? Promise.reject(new Error('down')) : [item]),
    {
      countMax: 1,
    },
  );
  const [bad, good] = await Promise.allSettled([submit('bad'), submit('good')]);
  expect([bad.status, good.value]).toEqual(['rejected', 'good']);
});

test('a slow record holds up only those with its key', async () => {
  const inOrder = inOrderByKey();
  const done = [];
  let release;
  const slow = inOrder('a', () => new Promise((resolve) => (release = resolve)));
  const next = inOrder('a', async () => done.push('a'));
  await inOrder('b', async () => done.push('b'));
  expect(done).toEqual(['b']);
  release();
  await Promise.all([slow, next]);
  expect(done).toEqual(['b', 'a']);
});

test("one item's fault fails that item alone, but an outage is not tried item by item", async () => {
  const groups = [];
  const submit = groupCommit(async (items) => {
    groups.push(items);
    if (items.includes('down')) throw asOutage(new Error('down'));
    if (items.includes('bad')) throw new Error('bad');
    return items;
  });
  const outcomes = (...items) => Promise.all(items.map((item) => submit(item).catch(String)));
  expect(await outcomes('a', 'bad', 'b')).toEqual(['a', 'Error: bad', 'b']);
  groups.length = 0;
  expect(await outcomes('a', 'down')).toEqual(['Error: down', 'Error: down']);
  expect(groups).toHaveLength(1);
});
