// PGlite is one process, so it has neither Postgres's autovacuum nor its checkpointer.
import { setImmediate as giveWay } from 'node:timers/promises';
import type { Queryable } from './database.ts';

/** All that a start after a crash has to replay, and half a segment of the log. */
const stretchBytes = 8 * 1024 * 1024;

/** By the place in the log and not by the distance from a checkpoint, since each restart makes one. */
const isDueSql = `
  SELECT div(pg_current_wal_insert_lsn() - '0/0', ${stretchBytes}) > div(redo_lsn - '0/0', ${stretchBytes}) AS "isDue"
  FROM pg_control_checkpoint()`;

/** A restart loses the counts of dead rows, so every service's tables are taken. A vacuum skips unchanged pages. */
const tablesSql = `
  SELECT oid::regclass::text AS name FROM pg_class
  WHERE relkind = 'r' AND CASE relnamespace::regnamespace::text
    WHEN 'pg_catalog' THEN pg_stat_get_dead_tuples(oid) > 50
    WHEN 'information_schema' THEN false
    WHEN 'rewrite' THEN false
    ELSE pg_relation_size(oid) > 0
  END`;

/** Frees the room of dead rows and of the log, once enough has been written. Call every second or so. */
export async function tidy(db: Queryable): Promise<void> {
  const [log] = await db.query<{ isDue: boolean }>(isDueSql);
  if (!log?.isDue) return;
  for (const { name } of await db.query<{ name: string }>(tablesSql)) {
    await db.script(`VACUUM ${name}`);
    await giveWay();
  }
  await db.script('CHECKPOINT');
}
