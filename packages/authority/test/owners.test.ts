import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  fillSeats,
  isDebtOf,
  isInForce,
  isOnOwnBehalf,
  openRoles,
  ownerRole,
  stillHeld,
  withReview,
} from '../src/index.ts';

const roles = fc.subarray(['sre', 'lead', ownerRole]);
const someRoles = roles.filter(({ length }) => length > 0);
const key = 'k';
const maybe = (value) => fc.option(value, { nil: undefined });
const anyAsk = fc.record({
  rule: fc.constant('rule'),
  owner: fc.constantFrom('dana', undefined),
  seats: fc.array(someRoles, { minLength: 1, maxLength: 3 }),
  escalate: maybe(fc.record({ afterMs: fc.constant(1), to: someRoles })),
  emergency: maybe(fc.record({ roles: someRoles })),
  remember: maybe(fc.constant({ key })),
});
const anyVoter = fc.record({
  id: fc.constantFrom('dana', 'DANA', 'eli', 'fay'),
  roles,
  waitedMs: fc.constantFrom(0, 5),
  emergency: fc.constantFrom(true, undefined),
  remembered: fc.constantFrom(undefined, undefined, { key, use: 1, expiresAt: '2100-01-01T00:00:00Z' }),
});

test("by no kind of vote does an owner fill another seat, or anybody else the owner's", () => {
  fc.assert(
    fc.property(anyAsk, fc.array(anyVoter, { maxLength: 4 }), (ask, voters) => {
      for (const { roles, filledBy, skipped } of fillSeats([ask], voters, 0)) {
        if (ask.owner && filledBy?.toLowerCase() === ask.owner)
          expect(roles.includes(ownerRole) && !skipped).toBe(true);
        else if (filledBy) expect(roles).not.toEqual([ownerRole]);
      }
    }),
    { seed: 26, numRuns: 2000 },
  );
});

const ask = { rule: 'rule', owner: 'dana', seats: [[ownerRole], ['sre']] };
const dana = { id: 'dana', roles: [], standing: 1 };

test('an owner needs no role for their seat', () => {
  expect(openRoles([ask], [])).toEqual([ownerRole, 'sre']);
  expect(openRoles([ask], [dana])).toEqual(['sre']);
  const kept = { ...ask, seats: [[ownerRole]], voter: dana, used: 0, max: null, expiresAt: '2100-01-01' };
  const principal = { kind: 'person', roles: [], passkeys: [] };
  expect(isInForce(kept, { principal }, 0)).toBe(true);
  expect(isInForce(kept, { principal: { ...principal, disabled: true } }, 0)).toBe(false);
});

test("an owner cannot review the emergency of their agent's call", () => {
  const seats = [{ rule: 'rule', roles: ['sre'], filledBy: null }];
  const emergency = { owner: 'dana', seats, voters: ['fay'], reviews: [], status: 'open' };
  expect(withReview(emergency, { id: 'dana', roles: ['sre'] })).toBeUndefined();
  expect(withReview(emergency, { id: 'eli', roles: ['sre'] }).status).toBe('reviewed');
});

test("where reviewers are pinned, an owner's passkey counts only if it is", () => {
  const pinned = (pins) => ({ pinned: { pins, tenant: 't', asks: [{ ...ask, stepUp: 'passkey' }] } });
  const vote = { ...dana, passkey: 'own' };
  expect(stillHeld(vote, pinned([])).passkey).toBeUndefined();
  expect(stillHeld(vote, pinned([{ ...dana, tenant: 't', passkeys: [{ id: 'own' }] }])).passkey).toBe('own');
});

test('only an owner loses an unpinned passkey, under any rule of theirs that wants step-up', () => {
  const asks = [ask, { seats: [['sre']] }].map((each) => ({ ...each, stepUp: 'passkey' }));
  const passkeyOf = (id) =>
    stillHeld({ ...dana, id, passkey: 'own' }, { pinned: { pins: [], tenant: 't', asks } }).passkey;
  expect(['dana', 'eli'].map(passkeyOf)).toEqual([undefined, 'own']);
});

test("an owner's vote does not come back when they are enabled again", () => {
  const principal = { kind: 'person', roles: [], passkeys: [] };
  const held = (revision) =>
    stillHeld(dana, { account: { principal, at: 0, lost: [[ownerRole, revision]] } });
  expect([held(1), held(2)]).toEqual([dana, undefined]);
});

const fay = { id: 'fay', roles: ['oncall'], emergency: true };
const urgent = { ...ask, emergency: { roles: ['oncall'] } };

test('an emergency skips a seat that the owner shares with a role', () => {
  expect(fillSeats([{ ...urgent, seats: [[ownerRole, 'sre']] }], [fay])[0].filledBy).toBe('fay');
});

test("an emergency's debt names the owner of every rule", () => {
  const debt = { seats: [{ rule: 'rule', roles: ['sre'] }], voters: ['fay'], owner: 'dana' };
  expect(isDebtOf(debt, fay, [urgent], [])).toBe(true);
  expect(isDebtOf({ ...debt, owner: undefined }, fay, [urgent], [])).toBe(false);
  expect(isDebtOf(debt, fay, [urgent, { rule: 'other', seats: [['sre']] }], [])).toBe(false);
});

test('a call is on behalf of whom it names, unless they own the agent, however that is spelt', () => {
  const account = { principal: { id: 'dana', login: { subject: 'u1' } }, aliases: ['dana@example.com'] };
  const isOwn = (onBehalfOf, owner) => isOnOwnBehalf(account, { action: { context: { onBehalfOf }, owner } });
  expect(['Dana@example.com', 'u1', 'eli', undefined].map((name) => isOwn(name))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect([isOwn('u1', 'DANA'), isOwn('u1', 'eli')]).toEqual([false, true]);
  expect(isOnOwnBehalf(undefined, { action: { context: { onBehalfOf: 'u1' } } })).toBe(false);
});
