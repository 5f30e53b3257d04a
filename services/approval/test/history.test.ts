import { sha256 } from '@secondkey/protocol';
import { expect, it } from 'vitest';
import { resolve, sweep } from '../src/actions/close.rules.ts';
import { minute, scene } from './world.ts';

const key = sha256('allowance');
const ask = { rule: 'daily', seats: [['support']] };
const daily = {
  ref: 'pay#daily',
  id: 'daily',
  verdict: 'ask',
  reason: 'used up',
  ask,
  expiresInMs: minute,
  precedes: false,
};
const allowed = { verdict: 'allow', asks: [], expiresInMs: null };
const drawing = (amount) => ({
  ...allowed,
  history: [
    { ...daily, test: { kind: 'over', key, amount: `${amount}`, max: '100', windowMs: 600 * minute } },
  ],
});

it('a verdict that is delivered again draws nothing more', () => {
  const { open, judge, action } = scene();
  judge(open(drawing(50)), drawing(50));
  expect([50, 1].map((amount) => action(open(drawing(amount))).status)).toEqual(['approved', 'pending']);
});

it.each([
  ['failed', 'approved'],
  ['unknown', 'pending'],
  ['executed', 'pending'],
])('after a call that ends %s, the next is %s', (outcome, status) => {
  const { open, claim, receipt, action } = scene();
  const id = open(drawing(100));
  claim(id, { recheck: drawing(100) });
  receipt(id, outcome);
  expect(action(open(drawing(100))).status).toBe(status);
});

it('a limit that is added while calls wait is settled at their claims', () => {
  const { open, claim } = scene();
  const ids = [open(allowed), open(allowed)];
  expect(ids.map((id) => claim(id, { recheck: drawing(60) }))).toMatchObject([
    { outcome: 'granted' },
    { code: 'asked_again' },
  ]);
});

it('a rejection is remembered for its time, and no longer', () => {
  const { open, cast, action, support, world } = scene();
  const same = { repeats: { key, withinMs: minute } };
  cast(support, open(same), { decision: 'reject' });
  world.now += minute - 1;
  expect(action(open(same)).code).toBe('recently_rejected');
  world.now += 1;
  expect(action(open(same)).status).toBe('pending');
});

it('escalation admits its roles on time, and an action that nobody answers still expires', () => {
  const { open, cast, run, action, finance, world } = scene();
  const asks = [{ ...ask, escalate: { afterMs: minute, to: ['finance'] } }];
  const [answered, ignored] = [open({ asks }), open({ asks })];
  world.now += minute - 1;
  expect(cast(finance, answered)).toMatchObject({ code: 'not_a_reviewer' });
  world.now += 1;
  expect(cast(finance, answered).action.status).toBe('approved');
  run(sweep(ignored, 0));
  world.now += 60 * minute;
  run(sweep(ignored, 0));
  expect(action(ignored)).toMatchObject({ status: 'expired', escalatedTo: ['finance'] });
});

it('a vote from a chat counts only while every rule allows it', () => {
  const { open, cast, claim, support } = scene();
  const chat = { ...ask, chat: true };
  expect(cast(support, open({ asks: [chat, { ...ask, rule: 'other' }] }), { via: 'slack' })).toMatchObject({
    code: 'chat_not_allowed',
  });
  const id = open({ asks: [chat] });
  expect(cast(support, id, { via: 'slack' }).action.status).toBe('approved');
  expect(claim(id, { recheck: { asks: [ask] } })).toMatchObject({ code: 'asked_again' });
});

it('a call that counts for more at its claim is settled again', () => {
  const { open, claim } = scene();
  expect(claim(open(drawing(10)), { recheck: drawing(5000) })).toMatchObject({
    code: 'asked_again',
  });
  expect(claim(open(drawing(10)), { recheck: drawing(100) })).toMatchObject({ outcome: 'granted' });
});

it('a late receipt takes back the share that a wrong resolution freed', () => {
  const { open, claim, receipt, action, run, admin } = scene();
  const id = open(drawing(100));
  claim(id, { recheck: drawing(100) });
  receipt(id, 'unknown');
  run(resolve(admin, id, { outcome: 'failed' }));
  receipt(id, 'executed');
  expect(action(open(drawing(1))).status).toBe('pending');
});

const twoASecond = (verdict = 'ask') => ({
  ...allowed,
  history: [{ ...daily, verdict, test: { kind: 'over', key, amount: '1', max: '2', windowMs: 1000 } }],
});

/** Eight calls, each within the limit when it is judged, none of which has been claimed. */
function heldBack(terms) {
  const gate = scene();
  const ids = Array.from({ length: 8 }, () => {
    gate.world.now += 1000;
    return gate.open(terms);
  });
  const claimAll = () =>
    ids
      .filter((id) => gate.action(id).status === 'approved')
      .map((id) => gate.claim(id, { recheck: terms }).outcome)
      .filter((outcome) => outcome === 'granted').length;
  return { ...gate, ids, claimAll };
}

it.each(['ask', 'block'])('calls that have waited run no faster than a limit that would %s', (verdict) => {
  const { world, claimAll, claim, ids } = heldBack(twoASecond(verdict));
  expect(claimAll()).toBe(2);
  expect(claim(ids[7], { recheck: twoASecond(verdict) })).toMatchObject({
    outcome: 'wait',
    code: 'limit_full',
    limit: 'daily',
  });
  const granted = [999, 1, 1000, 1000].map((ms) => {
    world.now += ms;
    return claimAll();
  });
  expect(granted).toEqual([0, 2, 2, 2]);
});

it('a limit that only warns holds no call back', () => {
  expect(heldBack(twoASecond('warn')).claimAll()).toBe(8);
});

it('a call that fails leaves its room to one that waits, and a second grant needs no more room', () => {
  const { claimAll, claim, receipt, ids } = heldBack(twoASecond());
  claimAll();
  expect(claim(ids[0], { round: 2, recheck: twoASecond() }).outcome).toBe('granted');
  receipt(ids[1], 'failed');
  expect(claimAll()).toBe(1);
});

it('a call that a person approved past the limit neither waits nor makes others wait', () => {
  const { open, cast, claim, support } = scene();
  const [within, past] = [open(drawing(60)), open(drawing(60))];
  cast(support, past);
  expect([past, within].map((id) => claim(id, { recheck: drawing(60) }).outcome)).toEqual([
    'granted',
    'granted',
  ]);
});

it('a call ends at once, with the reason, where a slow vote has filled the limit past its deadline', () => {
  const { open, cast, claim, action, support, world } = scene();
  const slow = open({ history: drawing(100).history, expiresInMs: 900 * minute });
  world.now += 601 * minute;
  cast(support, slow);
  claim(slow, { recheck: drawing(100) });
  const next = open(drawing(1));
  claim(next, { recheck: drawing(1) });
  expect(action(next)).toMatchObject({ status: 'blocked', code: 'over_limit' });
  expect(action(next).message).toMatch(/filled the limit daily.*used up.*again later/);
});

it('a call that counts for more at its claim draws once, however long it then waits', () => {
  const gate = heldBack(twoASecond());
  gate.claimAll();
  const recheck = {
    ...allowed,
    history: [{ ...daily, test: { ...twoASecond().history[0].test, amount: '2' } }],
  };
  for (let claims = 0; claims < 3; claims++)
    expect(gate.claim(gate.ids[7], { recheck }).outcome).toBe('wait');
  expect(Object.values(gate.world.allowances.get(key).drawn)).toEqual(['2']);
});
