// Postgres only marks a row as gone, and `VACUUM` leaves its bytes in the page and its words in a text index.
import { readdirSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { syncToDisk } from '@secondkey/config/text-files';
import type { Database, Queryable } from './database.ts';
import { rewrite, type Table } from './rewrite.ts';

/** A table of this size is rewritten in a few hundredths of a second. */
const atOnceBytesMax = 2 * 1024 * 1024;
/** For the two segments of the log that a scrub may start. */
const spareBytes = 32 * 1024 * 1024;
/** Postgres numbers its own relations below this. */
const firstUserOid = 16_384;

// A copy would not carry on an identity column's count. Only queues have one, and they are short.
const tablesSql = `
  SELECT oid::regclass::text AS name, relnamespace::regnamespace::text AS schema, quote_ident(relname) AS bare,
    array_to_string(reloptions, ', ') AS options, pg_total_relation_size(oid) AS bytes,
    ARRAY(
      SELECT quote_ident(attname) FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY (indkey)
      WHERE indrelid = pg_class.oid AND indisprimary
    ) AS key,
    oid >= ${firstUserOid} AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = pg_class.oid AND attidentity <> '')
      AS "mayCopy"
  FROM pg_class WHERE relkind = 'r' AND (oid >= ${firstUserOid} OR relname = 'pg_statistic') ORDER BY bytes`;

/**
 * Leaves nothing in a PGlite's files that was deleted or replaced before this began. It may be killed at any point.
 * While a gate is `serving`, it gives way to other work, and stops once that signal aborts.
 */
export async function scrub(db: Database, folder: string, serving?: AbortSignal): Promise<void> {
  await db.script(`DELETE FROM pg_statistic WHERE starelid >= ${firstUserOid}`);
  for (const { bytes, mayCopy, ...table } of await db.query<Table & { bytes: number; mayCopy: boolean }>(
    tablesSql,
  )) {
    // A full disk would end the process, and again at each start.
    const { bavail, bsize } = statfsSync(folder);
    const needed = 3 * bytes + spareBytes;
    if (bavail * bsize < needed)
      throw new Error(`rewriting ${table.name} needs ${needed} bytes free in ${folder}`);

    const isSliced = serving && bytes > atOnceBytesMax && mayCopy && table.key.length > 0;
    await (isSliced ? rewrite(db, table, serving) : db.script(`VACUUM FULL ${table.name}`));
    if (isSliced) await db.script('CHECKPOINT');
    await sleep(0, undefined, { signal: serving });
  }

  await db.transaction(async (alone) => {
    // A spent segment of the log is kept for reuse with all that it held, so the new one must not be such a one.
    await dropSpareSegments(alone, folder);
    await alone.script('SELECT pg_switch_wal(); CHECKPOINT');
    await dropSpareSegments(alone, folder);
    await dropOrphans(alone, folder);
  });
}

async function dropSpareSegments(alone: Queryable, folder: string): Promise<void> {
  const spare = await alone.query<{ name: string }>(
    'SELECT name FROM pg_ls_waldir() WHERE name COLLATE "C" > pg_walfile_name(pg_current_wal_insert_lsn())',
  );
  for (const { name } of spare) rmSync(join(folder, 'pg_wal', name));
  syncToDisk(join(folder, 'pg_wal'));
}

/** A kill leaves the files of a sort or of an unfinished rewrite, and nothing else removes them. */
async function dropOrphans(alone: Queryable, folder: string): Promise<void> {
  rmSync(join(folder, 'base/pgsql_tmp'), { recursive: true, force: true });
  const [here] = await alone.query<{ path: string; used: string[] }>(
    `SELECT (SELECT 'base/' || oid FROM pg_database WHERE datname = current_database()) AS path,
       array_agg(pg_relation_filenode(oid)::text) AS used FROM pg_class`,
  );
  if (!here) return;
  const used = new Set(here.used);
  for (const name of readdirSync(join(folder, here.path))) {
    const node = Number.parseInt(name, 10);
    if (node >= firstUserOid && !used.has(String(node))) rmSync(join(folder, here.path, name));
  }
  // A power cut must not bring back these, or the files that Postgres has just removed.
  for (const path of ['base', here.path]) syncToDisk(join(folder, path));
}
