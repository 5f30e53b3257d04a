import fc from 'fast-check';
import { expect, it } from 'vitest';
import { giveBack, satisfies, settleHistory } from '../src/index.ts';

const windowMs = 100_000;
const newStore = () => ({ allowances: new Map(), seen: new Map() });
const rule = (amount, max = 100) => ({
  ref: 'daily',
  test: { kind: 'over', key: 'key', amount: `${amount}`, max: `${max}`, windowMs },
});

it('trips exactly when the calls of the window that were not given back, with this one, pass the limit', () => {
  const step = fc.record({
    afterMs: fc.oneof(fc.nat(30_000), fc.constant(windowMs)),
    amount: fc.nat(60),
    undone: fc.option(fc.nat()),
  });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 60 }), (steps) => {
      const store = newStore();
      const calls = [];
      let now = 0;
      for (const { afterMs, amount, undone } of steps) {
        now += afterMs;
        const { tripped, shares } = settleHistory(store, [rule(amount)], now);
        calls.push({ at: now, amount, shares });
        const total = calls
          .filter(({ at }) => at > now - windowMs)
          .reduce((sum, call) => sum + call.amount, 0);
        expect(tripped.length > 0).toBe(total > 100);
        if (undone !== null) giveBack(store, calls.splice(undone % calls.length, 1)[0].shares);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('keeps a busy allowance small, and errs only towards asking', () => {
  const store = newStore();
  const trips = Array.from(
    { length: 3000 },
    (_, n) => settleHistory(store, [rule(1, 999)], n * 100).tripped.length,
  );
  expect(trips.indexOf(1)).toBe(999);
  expect(trips.lastIndexOf(0)).toBe(998);
  expect(Object.keys(store.allowances.get('key').drawn).length).toBeLessThanOrEqual(513);
});

it('draws once for a rule that is settled twice', () => {
  const store = newStore();
  const first = settleHistory(store, [rule(60)], 0);
  expect(settleHistory(store, [rule(60)], 1, first)).toEqual(first);
});

it.each([
  [{ roles: ['manager'], waitedMs: 999 }, false],
  [{ roles: ['manager'], waitedMs: 1000 }, true],
  [{ roles: ['other'], waitedMs: 1000 }, false],
  [{ roles: ['support'], via: 'slack' }, false],
])('under a rule that escalates and has no chat, %j is enough: %s', (voter, enough) => {
  const asks = [{ rule: 'large', seats: [['support']], escalate: { afterMs: 1000, to: ['manager'] } }];
  expect(satisfies('act_1', { verdict: 'ask', asks, barred: [] }, [{ id: 'someone', ...voter }])).toBe(
    enough,
  );
});
