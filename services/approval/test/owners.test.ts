import { isInForce } from '@secondkey/authority';
import { sha256, toTime } from '@secondkey/protocol';
import { expect, test } from 'vitest';
import { propose } from '../src/actions/propose.rules.ts';
import { undo } from '../src/actions/undo.rules.ts';
import { needsOf } from '../src/core/state.rules.ts';
import { EventStream } from '../src/events/event-stream.ts';
import { addOwnedAgent, changePrincipal } from '../src/people/principals.rules.ts';
import { setTwoAdmins, thenChange, withSecondAdmin } from '../src/people/two-admins.rules.ts';
import { needs, scene } from './world.ts';

const [id, tokenHash] = [`act_${'a'.repeat(32)}`, sha256('token')];
const [oldKey, newKey] = ['A'.repeat(43), 'E'.repeat(43)];
const call = { tool: 'refund', args: {}, context: {} };

test('under two admins, giving, changing and taking away an owner all wait', () => {
  const { run, admin, support } = scene();
  run(addOwnedAgent(support, 'owned', tokenHash));
  run(setTwoAdmins(true));
  const heldFor = (agent, owner) =>
    run(
      withSecondAdmin(
        admin,
        `act_${sha256(`${agent}${owner}`).slice(0, 32)}`,
        changePrincipal(admin, 'default', agent, { owner }),
      ),
    ).action.args;
  expect(heldFor('agent', 'support')).toMatchObject({ owner: 'support' });
  expect(heldFor('owned', 'finance')).toMatchObject({ owner: 'finance' });
  expect(heldFor('owned', undefined)).toMatchObject({ disown: true });
});

test("under two admins, a person's own agent is made once an admin has approved", () => {
  const { world, run, admin, support, judge, cast, claim, action } = scene();
  run(setTwoAdmins(true));
  run(withSecondAdmin(support, id, addOwnedAgent(support, 'mine', tokenHash), { tokenHash }));
  expect(world.accounts.get('default/mine')).toBeUndefined();
  judge(id, needs('admin'));
  cast(admin, id);
  claim(id, { recheck: needs('admin') });
  run(thenChange(action(id), { actions: [id], run() {} }));
  expect(world.accounts.get('default/mine')).toMatchObject({ tokenHash, principal: { owner: 'support' } });
});

test.each([
  ['given to somebody else', 'finance', false],
  ['given to nobody', undefined, false],
  ['given away under two admins', 'finance', true],
])('an agent that is %s loses its token, its keys and its requests in flight', (_, owner, isSeconded) => {
  const { world, run, admin, support, finance, judge, cast, claim, action } = scene();
  run(addOwnedAgent(support, 'mine', tokenHash));
  run(changePrincipal(admin, 'default', 'mine', { keys: [oldKey] }));
  const second = run(changePrincipal(admin, 'default', finance.id, { roles: ['admin'] }));
  const before = world.accounts.get('default/mine');
  run(setTwoAdmins(isSeconded));
  run(
    withSecondAdmin(admin, id, changePrincipal(admin, 'default', 'mine', { owner, keys: [oldKey, newKey] })),
  );
  if (isSeconded) {
    judge(id, needs('admin'));
    cast(second, id);
    claim(id, { recheck: needs('admin') });
    run(thenChange(action(id), { actions: [id], run() {} }));
  }
  const after = world.accounts.get('default/mine');
  expect([after.principal.owner, after.principal.keys]).toEqual([owner, [newKey]]);
  expect(after.tokenHash).not.toBe(tokenHash);
  expect(after.epoch).toBeGreaterThan(before.epoch);
});

test('an agent keeps its token when it gets its first owner, or the same one again', () => {
  const { world, run, admin } = scene();
  for (const owner of ['support', 'SUPPORT']) run(changePrincipal(admin, 'default', 'agent', { owner }));
  expect(world.accounts.get('default/agent')).toMatchObject({ tokenHash: 'agent', epoch: 0 });
});

test.each([
  ['mine', { disabled: true }, /agent has been disabled/],
  ['support', { disabled: true }, /owner has been disabled/],
  ['mine', { owner: 'admin' }, /owner has changed/],
])('after %s gets %o, a call that still waits takes no approval', (changed, changes, why) => {
  const { run, admin, support, finance, judge, cast } = scene();
  run(propose(run(addOwnedAgent(support, 'mine', tokenHash)), id, call));
  judge(id, { asks: [{ rule: 'review', owner: 'support', seats: [['finance']] }] });
  run(changePrincipal(admin, 'default', changed, changes));
  expect(cast(finance, id).message).toMatch(why);
  expect(cast(finance, id, { decision: 'reject' }).action.status).toBe('rejected');
});

test('a vote counts in the commit of the verdict, whose rows were chosen while the call was proposed', () => {
  const { world, run, support, finance, judge, cast } = scene();
  run(propose(run(addOwnedAgent(support, 'mine', tokenHash)), id, call));
  const loaded = [...needsOf(world.actions.get(id)), 'accounts/default/finance'];
  for (const key of ['default/mine', 'default/support'])
    if (!loaded.includes(`accounts/${key}`)) world.accounts.delete(key);
  judge(id, { asks: [{ rule: 'review', owner: 'support', seats: [['finance']] }] });
  expect(cast(finance, id)).toMatchObject({ action: { status: 'approved' } });
});

test("an owner cannot approve the rollback of their agent's call that somebody else asks for", () => {
  const { run, support, finance, judge, cast, action } = scene();
  run(propose(run(addOwnedAgent(support, 'mine', tokenHash)), id, call));
  judge(id, { asks: [{ rule: 'review', owner: 'support', seats: [['finance']] }] });
  const rollback = run(undo(finance, action(id), call)).action;
  judge(rollback.id, { asks: [{ rule: 'review', owner: rollback.owner, seats: [['support']] }] });
  expect(cast(support, rollback.id).code).toBe('conflict_of_interest');
});

test('an owner who is disabled and enabled again gets back no approval that they had remembered', () => {
  const { world, run, admin, support } = scene();
  const change = (changes) => run(changePrincipal(admin, 'default', 'support', changes));
  const terms = { owner: 'support', seats: [['agent.owner']], used: 0, expiresAt: toTime(world.now + 1) };
  const stands = ({ id, roles, revision: standing }) =>
    isInForce({ ...terms, voter: { id, roles, standing } }, world.accounts.get('default/support'), world.now);

  change({ roles: [] });
  expect(stands(support)).toBe(true);
  change({ disabled: true });
  const enabled = change({ disabled: false });
  expect(stands(support)).toBe(false);
  expect(stands(enabled)).toBe(true);
});

test("a stream does not send an owned agent's call to a person who has just lost the role that shows it", async () => {
  const { world, run, support, finance, judge } = scene();
  const unowned = `act_${'b'.repeat(32)}`;
  run(propose(run(addOwnedAgent(support, 'mine', tokenHash)), id, call));
  judge(id, { asks: [{ rule: 'review', owner: 'support', seats: [['finance']] }] });
  run(propose(world.accounts.get('default/agent').principal, unowned, call));

  const left = new AbortController();
  const parts = {
    feed: { listen: () => () => {} },
    reads: { changedSince: async () => ({ items: [id, unowned].map((each) => world.actions.get(each)) }) },
    capacity: { shares: { stream_bytes: { take: async () => ({ resize() {}, release() {} }) } } },
  };
  const request = {
    caller: finance,
    admission: { over: left.signal },
    confirmCaller: async () => void (request.caller = { ...finance, roles: [] }),
  };
  let sent = '';
  function write(frame) {
    sent += frame;
    left.abort();
  }
  await new EventStream(parts, request, { write }, 0).run();
  expect(sent).toContain(unowned);
  expect(sent).not.toContain(id);
});
