// PGlite is one process, so it has neither Postgres's autovacuum nor its checkpointer.
import { setImmediate as giveWay } from 'node:timers/promises';
import type { Queryable } from './database.ts';

/** All that a start after a crash has to replay, and half a segment of the log. */
const logBytesMax = 8 * 1024 * 1024;

/** A vacuum reads all of a table's indexes, so a larger table waits for more dead rows. */
const untidySql = `
  SELECT oid::regclass::text AS name FROM pg_class
  WHERE relkind IN ('r', 't') AND relnamespace::regnamespace::text <> 'rewrite'
    AND pg_stat_get_dead_tuples(oid) > 50 + 0.02 * reltuples`;

/** Frees the room of dead rows and of the log, once enough has been written. Call every second or so. */
export async function tidy(db: Queryable): Promise<void> {
  const [log] = await db.query<{ bytes: number }>(
    'SELECT (pg_current_wal_insert_lsn() - redo_lsn)::bigint AS bytes FROM pg_control_checkpoint()',
  );
  if (!log || log.bytes < logBytesMax) return;
  for (const { name } of await db.query<{ name: string }>(untidySql)) {
    await db.script(`VACUUM ${name}`);
    await giveWay();
  }
  await db.script('CHECKPOINT');
}
