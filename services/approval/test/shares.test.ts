import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Shares } from '../src/load/shares.ts';

const who = (name) => ({ tenant: name[0], id: name });
const never = new AbortController().signal;

function fill(shares, name) {
  const holds = [];
  for (let hold; (hold = shares.tryTake(who(name), 1)); ) holds.push(hold);
  return holds;
}

it('leaves room for the next principal, and for the next tenant however many principals one has', () => {
  const shares = new Shares(800);
  expect([fill(shares, 'a1').length, fill(shares, 'a2').length]).toEqual([300, 150]);
  for (let n = 3; n < 100; n++) fill(shares, `a${n}`);
  expect(shares.usage).toBe(3 / 4);
  expect(fill(shares, 'b1')).toHaveLength(75);
});

it('serves a newcomer before a long queue, and those who wait in turn', async () => {
  const shares = new Shares(4);
  const first = shares.tryTake(who('a1'), 3);
  const order = [];
  const queued = ['a1', 'a1', 'a1', 'a2', 'a2'].map(async (name) => {
    const hold = await shares.take(who(name), 3, never);
    order.push(name);
    hold.release();
  });
  first.release();
  await Promise.all(queued);
  expect(order).toEqual(['a1', 'a2', 'a1', 'a2', 'a1']);
});

it('serves the next when the one before it stops waiting', async () => {
  const shares = new Shares(80);
  shares.tryTake(who('a1'), 20);
  const patience = new AbortController();
  const [large, small] = [shares.take(who('a1'), 20, patience.signal), shares.take(who('a1'), 1, never)];
  patience.abort();
  expect([await large, await small]).toEqual([undefined, expect.anything()]);
});

it('never gives out more than there is, serves everyone in the end, and gets it all back', async () => {
  const takes = fc.array(fc.tuple(fc.constantFrom('a1', 'a2', 'b1', 'c1'), fc.nat(75)), { maxLength: 60 });
  const property = fc.asyncProperty(takes, async (list) => {
    const shares = new Shares(100);
    const use = async ([name, amount]) => {
      const hold = await shares.take(who(name), amount, never);
      expect(shares.usage).toBeLessThanOrEqual(1);
      hold.release();
      hold.release();
      hold.resize(5);
    };
    await Promise.all(list.map(use));
    expect(shares.usage).toBe(0);
  });
  await fc.assert(property, { seed: 1 });
});
