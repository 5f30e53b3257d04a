import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openEmbedded } from '../../../packages/runtime/src/database/embedded.ts';
import { migrate } from '../../../packages/runtime/src/database/migrate.ts';
import { rewrite } from '../../../packages/runtime/src/database/rewrite.ts';
import { migrations } from '../src/core/migrations.ts';
import { indexEmergencies } from '../src/emergencies/emergencies.sql.ts';
import { createReads } from '../src/reads.ts';
import { scene } from './world.ts';

it('finds what the first release stored, and keeps none of its text for searching', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'secondkey-'));
  const db = await openEmbedded(folder);
  onTestFinished(() => db.close().then(() => rm(folder, { recursive: true })));
  const { world, open, cast, support } = scene();
  const id = open();
  cast(support, id, { decision: 'reject', comment: 'no photo' });
  const store = (from, to) =>
    db.query(
      `INSERT INTO approval.actions (id, tenant, agent, tool, status, created, changed, open_roles, recused, search, doc)
       SELECT 'act_' || n, 'default', 'agent', 'refund', 'rejected', n, n, '[]', '[]', 'no photo',
         (replace($1, $2, 'act_' || n)::jsonb || jsonb_build_object('created', n))::text
       FROM generate_series($3::int, $4::int) n`,
      [JSON.stringify(world.actions.get(id)), id, from, to],
    );
  await migrate(db, 'approval', migrations.slice(0, 1));
  // More than one page.
  await store(1, 510);

  await migrate(db, 'approval', migrations);
  const table = { name: 'approval.actions', schema: 'approval', bare: 'actions', key: ['id'], options: null };
  await rewrite(db, table, new AbortController().signal);

  for (const filter of [{ tool: 'refund' }, { q: 'photo', from: Date.UTC(2020, 0) }])
    expect((await createReads(db).actions(support, { ...filter, limit: 600 })).items).toHaveLength(510);
  expect(await db.query('SELECT DISTINCT search, asked_by::text FROM approval.actions')).toEqual([
    { search: null, asked_by: '["review"]' },
  ]);
  await expect(store(511, 511)).rejects.toThrow('check constraint');
}, 60_000);

it('finds an emergency that was flagged under an earlier release', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'secondkey-'));
  const db = await openEmbedded(folder);
  onTestFinished(() => db.close().then(() => rm(folder, { recursive: true })));
  const { world, open, cast, support } = scene();
  const id = open();
  cast(support, id, { decision: 'reject' });
  const state = structuredClone(world.actions.get(id));
  state.action.votes[0].emergency = true;
  const { at } = state.action.votes[0];
  await migrate(db, 'approval', migrations.slice(0, migrations.indexOf(indexEmergencies)));
  await db.query(
    `INSERT INTO approval.actions (id, tenant, agent, tool, status, created, changed, open_roles, recused, terms, doc)
     VALUES ($1, 'default', 'agent', 'refund', 'rejected', 1, 1, '[]', '[]', '', $2)`,
    [id, JSON.stringify(state)],
  );
  const emergency = { action: id, at, reviews: [{ id: 'ann', at, flagged: true }] };
  await db.query("INSERT INTO approval.keyed VALUES ('emergencies/default/bo', $1)", [
    JSON.stringify([emergency]),
  ]);

  await migrate(db, 'approval', migrations);
  const { items } = await createReads(db).actions(support, { emergency: 'flagged', limit: 10 });
  expect(items).toMatchObject([{ emergencyReviews: [{ by: 'ann', flagged: true, comment: null }] }]);
});
