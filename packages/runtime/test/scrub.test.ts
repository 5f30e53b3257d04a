import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { copyEmptyPglite } from '../../../test/support/database.ts';
import { filesHolding, newMarker } from '../../../test/support/remains.ts';
import { openEmbedded } from '../src/database/embedded.ts';
import { createScrubber } from '../src/database/scrubber.ts';

const serving = new AbortController().signal;

function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'secondkey-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

it('a scrub leaves what was replaced in no file, and the rest whole', { timeout: 180_000 }, async () => {
  const folder = tempFolder();
  await copyEmptyPglite(join(folder, 'pgdata'));
  let db = await openEmbedded(folder);
  const [plain, packed] = [newMarker(), newMarker()];
  await db.script(`
    CREATE TABLE notes (id int PRIMARY KEY, word text, doc text);
    CREATE INDEX ON notes USING gin ((word::tsvector)) WITH (fastupdate = off);
    INSERT INTO notes VALUES (1, 'kept', 'kept'), (2, '${plain}', NULL), (3, '${plain}', NULL);
    INSERT INTO notes VALUES (4, '', '${packed.slice(8)}, ${packed.slice(0, 8)}, ${packed}' || repeat('-', 900000));
    ANALYZE notes`);
  // Segments that are spent and kept for reuse.
  for (let round = 0; round < 2; round++)
    await db.script(`INSERT INTO notes VALUES (5 + ${round}, '${plain}', ''); SELECT pg_switch_wal()`);
  await db.script("UPDATE notes SET word = '', doc = '' WHERE id > 1; CHECKPOINT");
  const [{ heap, toast }] = await db.query<Record<string, string>>(
    "SELECT pg_relation_filepath(oid) AS heap, pg_relation_filepath(reltoastrelid) AS toast FROM pg_class WHERE relname = 'notes'",
  );
  // As a kill leaves them.
  mkdirSync(join(db.folder, 'base/pgsql_tmp'), { recursive: true });
  for (const name of ['base/pgsql_tmp/pgsql_tmp42.0', `${heap}999`, `${heap}999.1`])
    writeFileSync(join(db.folder, name), plain);
  expect(readFileSync(join(db.folder, toast)).includes(packed)).toBe(false);
  expect(filesHolding(db.folder, packed)).toContain(toast);
  expect(filesHolding(db.folder, plain)).toContain(heap);

  await db.scrub();
  expect([plain, packed].flatMap((marker) => filesHolding(folder, marker))).toEqual([]);

  for (let round = 0; round < 3; round++)
    await db.script(`INSERT INTO notes VALUES (10 + ${round}, 'kept', ''); SELECT pg_switch_wal()`);
  await db.close();
  db = await openEmbedded(folder);
  expect(await db.query("SELECT count(*) FROM notes WHERE word::tsvector @@ 'kept'")).toEqual([{ count: 4 }]);
  await db.close();
});

it('a large table is scrubbed in slices, loses no write meanwhile, and outlasts a stop', {
  timeout: 180_000,
}, async () => {
  const folder = tempFolder();
  await copyEmptyPglite(join(folder, 'pgdata'));
  const db = await openEmbedded(folder);
  onTestFinished(() => db.close());
  const marker = newMarker();
  await db.script(`
    CREATE SCHEMA shop;
    CREATE TABLE shop.notes (a int, "B" int, word text NOT NULL DEFAULT 'new', doc text, PRIMARY KEY (a, "B"))
      WITH (toast_tuple_target = 8160);
    CREATE INDEX ON shop.notes USING gin ((word::tsvector)) WITH (fastupdate = off) WHERE a >= 0;
    INSERT INTO shop.notes SELECT n / 2, n % 2, '${marker}', repeat('-', 500) FROM generate_series(0, 3999) n;
    UPDATE shop.notes SET word = 'kept'`);
  const shape = () =>
    db.query(`SELECT relname, reloptions, pg_get_indexdef(oid) FROM pg_class
              WHERE relnamespace::regnamespace::text IN ('shop', 'rewrite') ORDER BY 1`);
  const before = await shape();
  const expected = new Map(Array.from({ length: 4000 }, (_, n) => [n, 'kept']));

  const stopping = new AbortController();
  const stopped = db.scrub(stopping.signal).catch(({ name }) => name);
  await expect.poll(shape, { interval: 1, timeout: 30_000 }).toHaveLength(2 * before.length);
  stopping.abort();
  expect([await stopped, await shape()]).toEqual(['AbortError', before]);

  let [isOver, writesMeanwhile] = [false, 0];
  const scrubbing = db.scrub(serving).finally(() => (isOver = true));
  for (let round = 0; !isOver; round++) {
    const [changed, dropped, added] = [(round * 1237) % 4000, (round * 911 + 5) % 4000, 4000 + round];
    await db.script(`
      UPDATE shop.notes SET word = 'changed' WHERE 2 * a + "B" = ${changed};
      DELETE FROM shop.notes WHERE 2 * a + "B" = ${dropped};
      INSERT INTO shop.notes (a, "B") VALUES (${added} / 2, ${added} % 2)`);
    if (expected.has(changed)) expected.set(changed, 'changed');
    expected.set(added, 'new').delete(dropped);
    if ((await shape()).length > before.length) writesMeanwhile++;
    await setTimeout(1);
  }
  await scrubbing;
  const rows = await db.query('SELECT 2 * a + "B" AS n, word FROM shop.notes ORDER BY 1');
  expect(rows.map(({ n, word }) => [n, word])).toEqual([...expected]);
  expect(writesMeanwhile).toBeGreaterThan(3);
  expect([await shape(), filesHolding(folder, marker)]).toEqual([before, []]);
});

/** A scrubber on a log whose last erasure the test moves, and on a clock that it runs. */
function paced() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const state = { erasedAt: -1, end: 0, isOutboxHeld: false, takesMs: 0 };
  const query = async (sql) =>
    sql.includes('pg_tables') ? [{ schemaname: 'approval' }] : state.isOutboxHeld ? [{}] : [];
  const db = {
    folder: tempFolder(),
    query,
    scrub: vi.fn(async () => void vi.advanceTimersByTime(state.takesMs)),
  };
  const erasuresAfter = vi.fn(async (_db, place) => ({ isAny: state.erasedAt >= place, end: state.end }));
  const start = () => createScrubber(db, [{ erasuresAfter }], { info() {} });
  async function run(scrubber, seconds, each = () => {}) {
    for (const until = Date.now() + seconds * 1000; Date.now() < until; vi.advanceTimersByTime(1000)) {
      each();
      await scrubber.tick(serving);
    }
    return db.scrub.mock.calls.length;
  }
  return { state, start, run, erasuresAfter, erase: () => (state.erasedAt = state.end++) };
}

it.each([
  [0, 10],
  [30_000, 2],
])('steady erasing, where a scrub takes %i ms, brings %i in ten minutes', async (takesMs, count) => {
  const { state, start, run, erase } = paced();
  state.takesMs = takesMs;
  expect(await run(start(), 600, erase)).toBe(count);
});

it('a scrub is owed only for an erasure, across restarts, and until its records have left the outboxes', async () => {
  const { state, start, run, erase } = paced();
  expect(await run(start(), 100, () => state.end++)).toBe(0);
  erase();
  state.isOutboxHeld = true;
  expect(await run(start(), 3)).toBe(1);
  state.isOutboxHeld = false;
  expect(await run(start(), 200)).toBe(2);
  const last = start();
  expect(await run(last, 3)).toBe(2);
  erase();
  await last.finish();
  expect(await run(last, 0)).toBe(3);
});

it('a start looks for erasures only in what the last run had not seen', async () => {
  const { state, start, run, erasuresAfter } = paced();
  await run(start(), 5, () => state.end++);
  await run(start(), 1);
  expect(erasuresAfter).toHaveBeenLastCalledWith(expect.anything(), 5);
});
