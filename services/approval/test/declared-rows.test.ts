import { sha256, toTime } from '@secondkey/protocol';
import { expect, it } from 'vitest';
import { propose } from '../src/actions/propose.rules.ts';
import { takeVerdict } from '../src/reviews/seal.rules.ts';
import { rowKinds } from '../src/core/world.rules.ts';
import { markOverdue } from '../src/emergencies/emergency.rules.ts';
import { memoryKeys } from '../src/remembered/remembered.rules.ts';
import { minute, scene } from './world.ts';

it.each(rowKinds)('a command reads only the %s that it has declared, whatever else is loaded', (kind) => {
  const { world, run } = scene();
  world[kind].set('loaded', { marker: true });
  const read = (key) => (view) => view[kind].get(key);
  expect(run({ [kind]: ['absent'], run: read('absent') })).toBeUndefined();
  for (const key of ['absent', 'loaded']) expect(() => run({ run: read(key) })).toThrow('not declared');
  expect(() => run({ run: (view) => view[kind].copy().get('loaded') })).toThrow('not declared');
});

it('an action brings its own resource and backlog, and no other', () => {
  const { run, open } = scene();
  const [own, other] = [sha256('own'), sha256('other')];
  const actions = [open({ resource: own })];
  open({ resource: other });
  expect(run({ actions, run: (view) => view.backlogs.get('default/agent') })).toBe(2);
  expect(run({ actions, run: (view) => view.resources.get(own) })).toBeUndefined();
  expect(() => run({ actions, run: (view) => view.resources.get(other) })).toThrow('not declared');
});

it('an emergency falls overdue without its action being loaded', () => {
  const { world, run, open } = scene();
  const at = toTime(world.now);
  const owed = { action: open(), tenant: 'default', by: 'support', at, dueAt: at, revision: 1 };
  world.emergencies.set('default/support', [{ ...owed, status: 'open', seats: [], voters: [], reviews: [] }]);
  run(markOverdue('default/support'));
  expect(world.emergencies.get('default/support')).toMatchObject([{ status: 'overdue' }]);
});

it('a remembered approval whose voter was not loaded is passed over, and a person is asked', () => {
  const { world, run, action, agent, evaluation } = scene();
  const key = sha256('key');
  const ask = {
    rule: 'review',
    seats: [['support']],
    remember: { key, ruleHash: key, forMs: minute, max: null },
  };
  const voter = { id: 'support', roles: ['support'], standing: 1, at: toTime(world.now) };
  const terms = { id: `rem_${key.slice(0, 32)}`, key, max: null, expiresAt: toTime(world.now + minute) };
  const [row] = memoryKeys('default', { asks: [ask], history: [] });
  const kept = {
    ...terms,
    ...ask,
    ruleHash: key,
    agent: 'agent',
    action: `act_${world.random()}`,
    voter,
    used: 0,
  };
  world.memories.set(row, { approvals: [kept], until: world.now + minute });

  const statuses = [[], ['default/support']].map((accounts) => {
    const id = `act_${world.random()}`;
    run(propose(agent, id, { tool: 'refund', args: {}, context: {} }));
    run(takeVerdict(id, evaluation(id, { asks: [ask] }), 'verdict', { memories: [row], accounts }));
    return action(id).status;
  });
  expect(statuses).toEqual(['pending', 'approved']);
});
