import { sha256, toTime } from '@secondkey/protocol';
import { expect, it } from 'vitest';
import { rowKinds } from '../src/core/world.rules.ts';
import { markOverdue } from '../src/emergencies/emergency.rules.ts';
import { scene } from './world.ts';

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
