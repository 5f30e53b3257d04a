import { isInForce } from '@secondkey/authority';
import { sha256, toTime } from '@secondkey/protocol';
import { expect, test } from 'vitest';
import { propose } from '../src/actions/propose.rules.ts';
import { undo } from '../src/actions/undo.rules.ts';
import { EventStream } from '../src/events/event-stream.ts';
import { addOwnedAgent, changePrincipal } from '../src/people/principals.rules.ts';
import { setTwoAdmins, thenChange, withSecondAdmin } from '../src/people/two-admins.rules.ts';
import { needs, scene } from './world.ts';

const [id, tokenHash] = [`act_${'a'.repeat(32)}`, sha256('token')];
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
