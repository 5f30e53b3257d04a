// How many rows a transaction has changed, by the server's own account. A command's tag tells only of its outermost
// statement, and nothing of what a CTE, a function or a DO block has done.
import type { Session } from '@secondkey/outbound/postgres';

// A statement can change the search path, so every function and table here is named in full.
const changedRows = `pg_catalog.pg_stat_get_xact_tuples_inserted(c.oid) + pg_catalog.pg_stat_get_xact_tuples_updated(c.oid)
  + pg_catalog.pg_stat_get_xact_tuples_deleted(c.oid)`;
/** Objects below this id are the server's own. */
const firstUserOid = 16384;
const tables = `pg_catalog.pg_class c WHERE c.relkind IN ('r', 'm') AND c.relpersistence <> 't' AND c.oid >= ${firstUserOid}`;

const tallySql = `
  WITH held AS (
    SELECT relation, mode FROM pg_catalog.pg_locks WHERE pid = pg_catalog.pg_backend_pid() AND locktype = 'relation'
  )
  SELECT (SELECT coalesce(pg_catalog.sum(${changedRows}), 0) FROM ${tables}) AS rows,
    pg_catalog.current_setting('track_counts') AS counting,
    EXISTS (
      SELECT FROM held JOIN pg_catalog.pg_foreign_table ON ftrelid = relation WHERE mode <> 'AccessShareLock'
    ) AS "isRemote",
    (
      SELECT coalesce(pg_catalog.json_object_agg(relation, pg_catalog.pg_relation_filenode(relation)), '{}')
      FROM held WHERE mode = 'AccessExclusiveLock'
    ) AS files`;

const filesSql = `SELECT coalesce(pg_catalog.json_object_agg(c.oid, c.relfilenode), '{}') AS files FROM ${tables}`;

type Tally = Record<'rows' | 'counting' | 'isRemote' | 'files', string>;
/** By table. A table gets a new file when it is emptied or rewritten, and has none once it is dropped. */
type Files = Record<string, string | null>;

/** Starts counting. What it gives tells how many rows have changed since, or why that cannot be known. */
export async function countFromNow(session: Session): Promise<() => Promise<number | string>> {
  const tally = () => session.row<Tally>(tallySql);
  const files = JSON.parse((await session.row<Pick<Tally, 'files'>>(filesSql)).files) as Files;
  // A connection's counts include its earlier transactions, until it has reported them.
  const before = await tally();

  return async () => {
    const after = await tally();
    if (before.counting !== 'on' || after.counting !== 'on') return 'the server has track_counts off';
    if (after.isRemote === 't') return 'it writes to a foreign table';
    const locked = Object.entries(JSON.parse(after.files) as Files);
    if (locked.some(([table, file]) => table in files && files[table] !== file))
      return 'it drops, truncates or rewrites a table';
    return Number(after.rows) - Number(before.rows);
  };
}
