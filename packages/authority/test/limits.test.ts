import fc from 'fast-check';
import { expect, it } from 'vitest';
import { countRun, fullLimit, giveBack, satisfies, settleHistory, unsettled } from '../src/index.ts';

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

it('ends the first 256 shares exactly, and rounds the next up to a 256th of the window', () => {
  const store = newStore();
  const ends = Array.from({ length: 257 }, (_, at) => settleHistory(store, [rule(1)], at).shares[0].until);
  expect(ends.slice(-2)).toEqual([windowMs + 255, 257 * Math.ceil(windowMs / 256)]);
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

it('settles a rule again that counts the call for more or allows less, in place of its first share', () => {
  const again = (changed) => {
    const store = newStore();
    return settleHistory(store, [changed], 1, settleHistory(store, [rule(60)], 0)).tripped;
  };
  expect([rule(100), rule(101), rule(60, 59)].map(again)).toEqual([[], ['daily'], ['daily']]);
});

it('does not settle `firstSeen` twice', () => {
  const history = [{ ref: 'new', test: { kind: 'firstSeen', key: 'key' } }];
  expect(settleHistory(newStore(), history, 0, { ...unsettled, refs: ['new'] }).tripped).toEqual([]);
  expect(countRun(newStore(), history, 0, unsettled)).toEqual(unsettled);
});

it('keeps an allowance until its last share ends, and gives back nothing that has gone', () => {
  const store = newStore();
  const [, { shares }] = [0, 5].map((at) => settleHistory(store, [rule(10)], at));
  expect(store.allowances.get('key').until).toBe(windowMs + 5);
  giveBack(store, shares);
  expect(store.allowances.get('key')).toEqual({ drawn: { [windowMs]: '10' }, until: windowMs });
  const swept = newStore();
  giveBack(swept, shares);
  expect(swept.allowances.size).toBe(0);
});

it('holds a call back until enough has left the window, under the enforced limit that takes longest', () => {
  const store = newStore();
  // Keys as large as real times keep the order in which they were added.
  const now = Date.UTC(2030, 0);
  for (const at of [2, 0, 1]) countRun(store, [rule(30)], now + at, unsettled);
  const waitOf = (...rules) => fullLimit(store, rules, now + 2, unsettled)?.until;
  const ends = now + windowMs;
  expect([waitOf(rule(10)), waitOf(rule(40)), waitOf(rule(40), rule(80))]).toEqual([
    undefined,
    ends,
    ends + 2,
  ]);
  for (const lenient of [{ verdict: 'warn' }, { observed: 'block' }])
    expect(waitOf({ ...rule(80), ...lenient })).toBeUndefined();
});

it('counts a call that is granted again once, and spares it only its own share of that limit', () => {
  const store = newStore();
  const first = countRun(store, [rule(60)], 0, unsettled);
  const second = countRun(store, [rule(60)], 1, first);
  const isFull = (shares) => fullLimit(store, [rule(60)], 1, { ...unsettled, shares }) !== undefined;
  const [own] = second.shares;
  expect([own, { ...own, ref: 'other' }, { ...own, key: 'other' }].map((share) => isFull([share]))).toEqual([
    false,
    true,
    true,
  ]);
  expect(fullLimit(newStore(), [rule(60)], 1, second)).toBeUndefined();
});
