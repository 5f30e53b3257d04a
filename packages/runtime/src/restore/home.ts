import { type Env, readConfig } from '@secondkey/config';
import { z } from 'zod';
import type { Queryable } from '../database/database.ts';

// A schema remembers where it lives. A dump that is restored gets new tables, and recovery from an archive or
// a standby starts a new timeline. Any role may read these.
const hereSql = (schema: string) => `
  SELECT system_identifier::text AS cluster, '${schema}.home'::regclass::oid::text AS "table",
    left(pg_walfile_name(pg_current_wal_lsn()), 8) AS timeline
  FROM pg_control_system()`;

const Config = z.object({ SECONDKEY_DATABASE_FAILOVER: z.enum(['lossy', 'lossless']).default('lossy') });

/** Makes a new schema remember this database. */
export async function settle(db: Queryable, schema: string): Promise<void> {
  await db.query(`INSERT INTO ${schema}.home ${hereSql(schema)} WHERE NOT EXISTS (TABLE ${schema}.home)`);
}

/** Whether the schema was written somewhere else, and so may lack what has happened since. */
export async function isRestored(db: Queryable, schema: string, env: Env): Promise<boolean> {
  const strange = await db.query(
    `SELECT 1 FROM ${schema}.home, (${hereSql(schema)}) here
     WHERE (home.cluster, home."table") <> (here.cluster, here."table") OR (home.timeline <> here.timeline AND $1)`,
    [readConfig(Config, env).SECONDKEY_DATABASE_FAILOVER === 'lossy'],
  );
  return strange.length > 0;
}

export async function markRestored(db: Queryable, schema: string): Promise<void> {
  await db.query(`INSERT INTO ${schema}.home VALUES ('', '', '')`);
}

export async function markRecovered(db: Queryable, schema: string): Promise<void> {
  await db.query(
    `WITH forgotten AS (DELETE FROM ${schema}.home) INSERT INTO ${schema}.home ${hereSql(schema)}`,
  );
}
