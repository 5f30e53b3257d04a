import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { copyEmptyPglite } from '../../../test/support/database.ts';
import { openEmbedded } from '../src/database/embedded.ts';
import { tidy } from '../src/database/tidy.ts';

const folder = mkdtempSync(join(tmpdir(), 'secondkey-'));
let db;

beforeAll(async () => {
  await copyEmptyPglite(join(folder, 'pgdata'));
  db = await openEmbedded(folder);
});
afterAll(() => db.close().then(() => rmSync(folder, { recursive: true })));

test('rows that pass through a queue leave neither the table nor the log larger', async () => {
  await db.script('CREATE TABLE queue (id int PRIMARY KEY, body text) WITH (toast_tuple_target = 8160)');
  for (let megabytes = 0; megabytes < 50; megabytes++) {
    await db.query("INSERT INTO queue SELECT n, repeat('-', 4000) FROM generate_series(1, 250) n");
    await db.query('DELETE FROM queue');
    await tidy(db);
    // As a gate that is restarted often.
    if (megabytes >= 25) await db.script('SELECT pg_stat_reset(); CHECKPOINT');
  }
  const [{ bytes }] = await db.query("SELECT pg_total_relation_size('queue') AS bytes");
  expect(bytes).toBeLessThan(12e6);
  expect(readdirSync(join(db.folder, 'pg_wal')).filter((name) => /^\d/.test(name))).toHaveLength(2);
});

test('a statement that fails, as it is prepared or as it runs, leaves the session sound', async () => {
  const divide = 'SELECT 6 / $1::int AS share';
  await expect(db.query('SELECT * FROM later')).rejects.toMatchObject({ code: '42P01' });
  await expect(db.query(divide, [0])).rejects.toMatchObject({ code: '22012' });
  await db.script('CREATE TABLE later (id int PRIMARY KEY DEFERRABLE INITIALLY DEFERRED)');
  await expect(db.query('INSERT INTO later VALUES (1), (1)')).rejects.toMatchObject({ code: '23505' });

  const failing = db.transaction(async (transaction) => {
    await transaction.query('INSERT INTO later VALUES (1)');
    await transaction.query(divide, [0]);
  });
  const meanwhile = db.query('INSERT INTO later VALUES (2)');
  await expect(failing).rejects.toMatchObject({ code: '22012' });
  await meanwhile;
  expect(await db.query('SELECT * FROM later')).toEqual([{ id: 2 }]);
  expect(await db.query(divide, [2])).toEqual([{ share: 3 }]);
});
