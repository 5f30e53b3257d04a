import fc from 'fast-check';
import { expect, test } from 'vitest';
import { personTag } from '@secondkey/protocol';
import { escalatedRoles, fillSeats, mayRemember, openRoles, satisfies } from '../src/index.ts';

const id = `act_${'0'.repeat(32)}`;
const asking = (...rules) => ({
  verdict: 'ask',
  barred: [],
  asks: rules.map((seats, n) => ({ rule: `r${n}`, seats })),
});
const person = (name, ...roles) => ({ id: name, roles });

test('allow and warn need nobody, and nobody can lift a block or an ask without seats', () => {
  const everyone = [person('a', 'support')];
  expect(satisfies(id, { ...asking(), verdict: 'allow' }, [])).toBe(true);
  expect(satisfies(id, { ...asking(), verdict: 'warn' }, [])).toBe(true);
  expect(satisfies(id, { ...asking([['support']]), verdict: 'block' }, everyone)).toBe(false);
  expect(satisfies(id, asking(), everyone)).toBe(false);
});

test('a person fills one seat in each rule, however many roles or votes they have', () => {
  const both = person('a', 'support', 'finance');
  expect(satisfies(id, asking([['support']], [['finance']]), [both])).toBe(true);
  expect(satisfies(id, asking([['support'], ['finance']]), [both, both])).toBe(false);
});

test('a voter with two roles leaves both open', () => {
  const { asks } = asking([['support'], ['finance']]);
  expect(openRoles(asks, [person('a', 'support', 'finance')])).toEqual(['support', 'finance']);
  expect(openRoles(asks, [person('a', 'support')])).toEqual(['finance']);
});

test('a barred person does not count, however the agent spelt their name', () => {
  const demand = { ...asking([['support']]), barred: [personTag(id, ' Lead@Example.com ')] };
  expect(satisfies(id, demand, [person('lead@example.com', 'support')])).toBe(false);
  expect(satisfies(id, demand, [person('other', 'support')])).toBe(true);
});

test('agrees with trying every seating', () => {
  const canSeat = ([seat, ...rest], people) =>
    !seat ||
    people.some(
      (one) =>
        seat.some((role) => one.roles.includes(role)) &&
        canSeat(
          rest,
          people.filter((p) => p !== one),
        ),
    );
  const roles = fc.subarray(['a', 'b', 'c', 'd'], { minLength: 1, maxLength: 2 });
  const rules = fc.array(fc.array(roles, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 2 });
  fc.assert(
    fc.property(rules, fc.array(roles, { maxLength: 6 }), (seatLists, held) => {
      const people = held.map((list, n) => person(`p${n}`, ...list));
      expect(satisfies(id, asking(...seatLists), people)).toBe(
        seatLists.every((seats) => canSeat(seats, people)),
      );
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('a rule escalates when its time is up', () => {
  const asks = [{ escalate: { afterMs: 5, to: ['lead'] } }];
  expect([4, 5].map((waitedMs) => escalatedRoles(asks, waitedMs))).toEqual([[], ['lead']]);
});

test('a vote is remembered only for a rule that offers it, and that it fills alone', () => {
  const ask = { seats: [['support']], remember: { key: 'key' } };
  const asks = [ask, { ...ask, remember: undefined }, { ...ask, seats: [['support'], ['finance']] }];
  expect(asks.map((each) => mayRemember(each, person('a', 'support')))).toEqual([true, false, false]);
});

test("a seat is not filled by an approval that was remembered for another rule's key", () => {
  const ask = { rule: 'r', seats: [['support']], remember: { key: 'key' } };
  const use = (name, key) => ({
    ...person(name, 'support'),
    remembered: { key, use: 1, expiresAt: '2100-01-01' },
  });
  expect(fillSeats([ask], [use('a', 'other'), use('b', 'key')], 0)).toStrictEqual([
    { rule: 'r', roles: ['support'], filledBy: 'b' },
  ]);
});
