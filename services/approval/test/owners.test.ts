import { sha256 } from '@secondkey/protocol';
import { expect, test } from 'vitest';
import { propose } from '../src/actions/propose.rules.ts';
import { undo } from '../src/actions/undo.rules.ts';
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
