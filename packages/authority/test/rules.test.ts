// The rules that the published vectors leave out.
import { toTime, voteChallenge } from '@secondkey/protocol';
import { expect, it } from 'vitest';
import { authenticator } from '../../protocol/test/authenticator.ts';
import * as rules from '../src/index.ts';

const voter = (id, ...roles) => ({ id, roles, standing: 1, at: toTime(0) });
const person = (changes) => ({
  kind: 'person',
  roles: ['support'],
  keys: [],
  passkeys: [],
  login: null,
  passkeyPermit: null,
  hasEnrolled: false,
  disabled: false,
  ...changes,
});
const action = { id: 'act', payloadHash: 'hash' };

it('a role that a step-up rule wants counts only if it is pinned, with a passkey that has signed', () => {
  const [own, other] = [authenticator(), authenticator()];
  const pins = [
    { id: 'ann', tenant: 'default', roles: ['finance'], passkeys: [authenticator().passkey, own.passkey] },
  ];
  const asks = [
    {
      seats: [['finance', 'legal']],
      stepUp: 'passkey',
      emergency: { roles: ['oncall'] },
      escalate: { afterMs: 1, to: ['lead'] },
    },
    { seats: [['support']] },
  ];
  const vote = { ...voter('Ann', 'finance', 'legal', 'oncall', 'lead', 'support'), passkey: own.passkey.id };
  const held = (changes, more) =>
    rules.stillHeld({ ...vote, ...changes }, { pinned: { pins, tenant: 'default', asks, ...more } });
  const signed = (device, decision = 'approve') => ({
    signed: {
      action,
      assertions: [{ by: 'Ann', assertion: device.assert(voteChallenge(action, decision)) }],
    },
  });

  expect(held()).toMatchObject({ id: 'Ann', roles: ['finance', 'support'] });
  expect(held({}, signed(own))).toMatchObject({ id: 'ann', roles: ['finance', 'support'] });
  expect(rules.pinOf([{ ...pins[0], id: 'ANN' }], pins[0])?.id).toBe('ANN');
  for (const unproven of [
    held({ passkey: other.passkey.id }),
    held({}, { tenant: 'other' }),
    held({ id: 'bob' }),
    held({}, signed(other)),
    held({}, { signed: { action, assertions: [] } }),
    held({ id: 'ANN' }, signed(own)),
    held({}, signed(own, 'reject')),
    held({ emergency: true }, signed(own)),
  ])
    expect(unproven.roles).toEqual(['support']);
});

it('a vote is remembered only on the terms that policy offers', () => {
  const ask = {
    seats: [['support']],
    remember: { key: 'key', max: 2, forMs: 10 },
    escalate: { afterMs: 1, to: ['lead'] },
  };
  const terms = { key: 'key', max: 2, expiresAt: toTime(10) };
  const offered = (changes, vote = voter('ann', 'support')) =>
    rules.isOffered('act', { verdict: 'ask', asks: [ask], barred: [] }, vote, { ...terms, ...changes }, 0);
  expect(offered()).toBe(true);
  const among = (asks) =>
    rules.isOffered('act', { verdict: 'ask', asks, barred: [] }, voter('ann', 'support'), terms, 0);
  expect([among([large, ask]), among([])]).toEqual([true, false]);
  for (const changes of [{ key: 'other' }, { max: null }, { expiresAt: toTime(11) }])
    expect(offered(changes)).toBe(false);
  expect(offered({}, { ...voter('lee', 'lead'), waitedMs: 1 })).toBe(false);
  expect(offered({}, { ...voter('ann', 'support'), via: 'slack' })).toBe(false);
});

it('it is in force until it expires, is used up or its voter loses the role', () => {
  const kept = {
    voter: voter('ann', 'support'),
    seats: [['support']],
    used: 1,
    max: 2,
    expiresAt: toTime(10),
  };
  const account = { principal: person() };
  expect(rules.isInForce(kept, account, 9)).toBe(true);
  expect(rules.isInForce({ ...kept, seats: [['support', 'finance']] }, account, 9)).toBe(true);
  expect(rules.isInForce(kept, account, 10)).toBe(false);
  expect(rules.isInForce({ ...kept, used: 2 }, account, 9)).toBe(false);
  expect(rules.isInForce(kept, { ...account, lost: [['support', 2]] }, 9)).toBe(false);
});

const large = { rule: 'large', seats: [['support'], ['finance']], emergency: { roles: ['oncall'] } };
const declaring = (id) => ({ ...voter(id, 'oncall'), emergency: true });

it('an emergency vote skips what no earlier vote fills or skips', () => {
  const first = { ...declaring('otto'), skips: [{ rule: 'large', roles: ['finance'] }] };
  const support = [{ rule: 'large', roles: ['support'] }];
  expect(rules.skipsOf([large], [first], declaring('olga'))).toEqual(support);
  expect(rules.skipsOf([large], [], { ...declaring('olga'), roles: ['oncall', 'finance'] })).toEqual(support);
});

it("the second release's debt is for the seat that people left empty, though one of them would fit it", () => {
  const [ann, otto] = [voter('ann', 'support', 'finance'), declaring('otto')];
  const owes = (role, vote, earlier) => {
    const seats = [{ rule: 'large', roles: [role], filledBy: null }];
    const voters = [...earlier, vote].map(({ id }) => id);
    return rules.isDebtOf({ seats, voters }, vote, [large], earlier);
  };
  expect([owes('finance', otto, [ann]), owes('support', otto, [ann])]).toEqual([true, false]);
  expect(owes('finance', { ...otto, roles: ['oncall', 'support', 'finance'] }, [])).toBe(true);
});

it("the second release's skipped seats go to one voter", () => {
  const voters = rules.withStoredSkips([large], [declaring('otto'), declaring('olga')], ['large']);
  expect(voters.map(({ skips }) => skips)).toEqual([[{ rule: 'large', roles: [] }], []]);
});

it('they go only to an emergency vote that names none, by someone who may skip that rule', () => {
  const asks = [
    { ...large, emergency: { roles: ['oncall', 'cto'] } },
    { rule: 'other', emergency: { roles: ['lead'] } },
  ];
  const voters = [
    voter('ann', 'oncall'),
    { ...declaring('olga'), skips: [] },
    { ...declaring('lee'), roles: ['lead'] },
    declaring('otto'),
  ];
  const skips = rules.withStoredSkips(asks, voters, ['large']).map(({ skips }) => skips?.length);
  expect(skips).toEqual([undefined, 0, 0, 1]);
  expect(rules.withStoredSkips(asks, voters)).toStrictEqual(voters);
});

it('a debt goes by the last earlier vote of each voter that it names, and has only seats that were asked for', () => {
  const owes = (roles, vote, earlier, voters = ['ann', 'otto']) => {
    const seats = roles.map((role) => ({ rule: 'large', roles: [role] }));
    return rules.isDebtOf({ seats, voters }, vote, [large], earlier);
  };
  const earlier = [voter('ann', 'finance'), voter('ann', 'support'), voter('bob', 'finance')];
  expect(owes(['finance'], declaring('otto'), earlier)).toBe(true);
  expect(owes(['finance'], declaring('otto'), earlier, ['otto', 'ann'])).toBe(false);
  const roles = ['finance', 'legal'];
  const skips = roles.map((role) => ({ rule: 'large', roles: [role] }));
  expect(owes(roles, { ...declaring('otto'), skips }, earlier)).toBe(false);
});

it('the seat that people leave for an emergency is the one that stored debts were worked out by', () => {
  const asks = [{ ...large, seats: [['a'], ['b'], ['c']] }];
  const earlier = [voter('ann', 'a', 'b'), voter('bob', 'a', 'c')];
  expect(rules.skipsOf(asks, earlier, declaring('otto'))).toEqual([{ rule: 'large', roles: ['c'] }]);
});

it('one review may fill a seat of each rule', () => {
  const seats = ['large', 'other'].map((rule) => ({ rule, roles: ['support'], filledBy: null }));
  const open = { seats, voters: ['ann'], reviews: [], status: 'open' };
  expect(rules.withReview(open, voter('bob', 'support')).status).toBe('reviewed');
});

it('an emergency is reviewed by a different person in each seat, who did not approve it', () => {
  const seats = large.seats.map((roles) => ({ rule: 'large', roles, filledBy: null }));
  const open = { seats, voters: ['ann'], reviews: [], status: 'open', dueAt: toTime(10) };
  expect(rules.withReview(open, voter('ann', 'support'))).toBeUndefined();
  expect(rules.withReview(open, voter('lea', 'legal'))).toBeUndefined();
  const half = rules.withReview(open, voter('bob', 'support', 'finance'));
  const done = rules.withReview(half, { ...voter('sam', 'support'), at: toTime(20) });
  expect([half.status, done.status]).toEqual(['open', 'reviewed']);
  const stories = [half, done, { ...half, status: 'reviewed' }, { ...done, reviews: [] }];
  expect(stories.map(rules.isRightlyReviewed)).toEqual([true, true, false, false]);
  expect([9, 10, 19, 20].map((at) => rules.isOverdue(done, at))).toEqual([false, true, true, false]);
  expect(rules.isOverdue(half, 20)).toBe(true);
});

const until = (ms) => ({ cover: { support: toTime(ms) } });
const login = { issuer: 'idp', subject: 'ann' };
const passkeyPermit = { by: 'admin', until: toTime(10) };
const settled = { keys: ['key'], login, passkeyPermit, disabled: true };

it.each([
  ['a new person', undefined, { roles: [] }, { add: 'person' }],
  ['a new agent without roles', undefined, { kind: 'agent', roles: [] }, {}],
  ['a new agent with a role', undefined, { kind: 'agent' }, { add: 'agent', roles: ['support'] }],
  [
    'a new agent with an owner',
    undefined,
    { kind: 'agent', roles: [], owner: 'ann' },
    { add: 'agent', owner: 'ann' },
  ],
  ['another owner', { owner: 'ann' }, { owner: 'bob' }, { owner: 'bob' }],
  ['no owner', { owner: 'ann' }, {}, { disown: true }],
  [
    'a key for an agent without roles',
    { kind: 'agent' },
    { kind: 'agent', roles: [], keys: ['key'] },
    { keys: ['key'] },
  ],
  ['no change', settled, settled, {}],
  ['a login and a permit taken away', settled, { disabled: true }, {}],
  ['a first passkey by a permit', { passkeyPermit }, { passkeys: ['key'] }, {}],
  ['enabling', { disabled: true }, {}, { enable: true }],
  ['longer cover', until(1), until(2), until(2)],
  ['shorter cover', until(2), until(1), {}],
  ['cover made lasting', until(1), {}, { roles: ['support'] }],
  ['a key', {}, { keys: ['key'] }, { keys: ['key'] }],
  ['a login', {}, { login }, { login }],
  ['a first passkey', {}, { passkeys: ['key'] }, { passkey: 'key' }],
  ['a later passkey', { hasEnrolled: true }, { passkeys: ['key'] }, {}],
  ['a permit', {}, { passkeyPermit: { by: 'admin' } }, { passkeyPermit: true }],
])('what a second admin must approve of %s', (_what, before, after, gains) => {
  expect(rules.gainsOf(before && person(before), person(after), 0)).toStrictEqual(gains);
  expect(rules.asksFor(gains, gains)).toBe(true);
  for (const name of Object.keys(gains))
    expect(rules.asksFor({ ...gains, [name]: undefined }, gains)).toBe(false);
});

it('a loss needs no second admin, and the asker is none', () => {
  const before = person({ keys: ['key'], login });
  expect(rules.lossesOf(before, { ...before, roles: ['support', 'admin'] })).toBeUndefined();
  const losses = { roles: [], keys: [], login: null, disabled: true };
  expect(rules.lossesOf(before, person({ roles: ['admin'], disabled: true }))).toEqual(losses);
  const voters = [voter('bob', 'admin'), voter('ann', 'admin'), voter('bob', 'support')];
  expect(voters.map((each) => rules.isSeconded('ann', [each]))).toEqual([true, false, false]);
  expect([voters, []].map((each) => rules.isSeconded('ann', each))).toEqual([true, false]);
  expect(rules.lossesOf({ ...before, disabled: true }, before)).toBeUndefined();
});

it('history makes a verdict stricter, and replaces the default review only with the same seats', () => {
  const byDefault = { rule: 'default', seats: [['support']] };
  const demand = (verdict, ask, tripped = ['ref']) =>
    rules.demandOf(
      { verdict: 'ask', asks: [byDefault], barred: [], history: [{ ref: 'ref', verdict, ask }] },
      tripped,
    );
  expect([demand('block'), demand('warn'), demand('block', null, [])].map(({ verdict }) => verdict)).toEqual([
    'block',
    'ask',
    'ask',
  ]);
  const same = { ...byDefault, rule: 'daily' };
  expect(demand('ask', same).asks).toEqual([same]);
  for (const ask of [large, { ...same, remember: {} }])
    expect(demand('ask', ask).asks).toEqual([byDefault, ask]);
});

it('a limit on what runs holds a call back until there is room', () => {
  const store = { allowances: new Map(), seen: new Map() };
  const limit = [
    {
      ref: 'daily',
      verdict: 'ask',
      test: { kind: 'over', key: 'key', amount: '60', max: '100', windowMs: 10 },
    },
  ];
  const first = rules.countRun(store, limit, 0, rules.unsettled);
  const fullUntil = (at, settled) => rules.fullLimit(store, limit, at, settled)?.until;
  expect(fullUntil(9, rules.unsettled)).toBe(10);
  expect(fullUntil(10, rules.unsettled)).toBeUndefined();
  expect(fullUntil(9, first)).toBeUndefined();
  expect(fullUntil(9, { ...rules.unsettled, tripped: ['daily'] })).toBeUndefined();
});

it('only a call that took effect has been seen, and a rejection answers for a while', () => {
  const store = { allowances: new Map(), seen: new Map(), rejections: new Map() };
  const call = { firstSeen: ['key'], repeats: { key: 'call', withinMs: 10 }, shares: [] };
  const tripped = () =>
    rules.settleHistory(store, [{ ref: 'new', test: { kind: 'firstSeen', key: 'key' } }], 0).tripped;
  rules.keepPrecedent(store, call, { status: 'rejected', tookEffect: false, comment: 'no' }, 0);
  expect(tripped()).toEqual(['new']);
  expect([9, 10].map((at) => rules.rejectionOf(store, call, at)?.comment)).toEqual(['no', undefined]);
  rules.keepPrecedent(store, call, { status: 'executed', tookEffect: true, comment: null }, 0);
  expect(tripped()).toEqual([]);
});

it('only a rejection answers later calls, and only where policy remembers it', () => {
  const store = { allowances: new Map(), seen: new Map(), rejections: new Map() };
  const call = { firstSeen: [], repeats: { key: 'call', withinMs: 10 }, shares: [] };
  const forgotten = { ...call, repeats: undefined };
  rules.keepPrecedent(store, call, { status: 'expired' }, 0);
  rules.keepPrecedent(store, forgotten, { status: 'rejected' }, 0);
  for (const each of [call, forgotten]) expect(rules.rejectionOf(store, each, 0)).toBeUndefined();
});

it('a halt stops only its own tenant, tool and agent', () => {
  const call = { tenant: 'default', tool: 'refund', agent: 'Bot' };
  const halts = [{}, { tenant: 'other' }, { tool: 'pay' }, { agent: 'other' }];
  const stops = halts.map((halt) => rules.isHaltedBy({ ...call, agent: 'bot', ...halt }, call));
  expect(stops).toEqual([true, false, false, false]);
});
