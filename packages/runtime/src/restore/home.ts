import { type Env, readConfig } from '@secondkey/config';
import { z } from 'zod';
import type { Queryable } from '../database/database.ts';

/** Empty if the server hides it, as Aurora does unless logical replication is on. Never ask in a transaction. */
async function timelineOf(db: Queryable): Promise<string> {
  try {
    const [here] = await db.query<{ timeline: string }>(
      'SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8) AS timeline',
    );
    return here?.timeline ?? '';
  } catch (error) {
    // The SQLSTATE would not tell this from a standby's refusal, which must stay an error.
    if ((error as Error).message.includes('wal_level')) return '';
    throw error;
  }
}

// A schema remembers where it lives. A dump that is restored gets new tables, and recovery from an archive or
// a standby starts a new timeline. Any role may read these.
const hereSql = (schema: string) => `
  SELECT system_identifier::text AS cluster, '${schema}.home'::regclass::oid::text AS "table", $1::text AS timeline
  FROM pg_control_system()`;

const Config = z.object({ SECONDKEY_DATABASE_FAILOVER: z.enum(['lossy', 'lossless']).default('lossy') });

const watchesTimeline = (env: Env) => readConfig(Config, env).SECONDKEY_DATABASE_FAILOVER === 'lossy';

/** Makes a new schema remember this database, and an old one a timeline that was hidden before. */
export async function settle(db: Queryable, schema: string): Promise<void> {
  const timeline = await timelineOf(db);
  await db.query(`INSERT INTO ${schema}.home ${hereSql(schema)} WHERE NOT EXISTS (TABLE ${schema}.home)`, [
    timeline,
  ]);
  await db.query(`UPDATE ${schema}.home SET timeline = $1 WHERE timeline = ''`, [timeline]);
}

/** Whether a new timeline should count as a restore, but the server will not tell of one. */
export async function isTimelineHidden(db: Queryable, env: Env): Promise<boolean> {
  return watchesTimeline(env) && (await timelineOf(db)) === '';
}

/** Whether the schema was written somewhere else, and so may lack what has happened since. */
export async function isRestored(db: Queryable, schema: string, env: Env): Promise<boolean> {
  const strange = await db.query(
    `SELECT 1 FROM ${schema}.home, (${hereSql(schema)}) here
     WHERE (home.cluster, home."table") <> (here.cluster, here."table")
       OR (home.timeline <> here.timeline AND '' NOT IN (home.timeline, here.timeline) AND $2)`,
    [await timelineOf(db), watchesTimeline(env)],
  );
  return strange.length > 0;
}

export async function markRestored(db: Queryable, schema: string): Promise<void> {
  await db.query(`INSERT INTO ${schema}.home VALUES ('', '', '')`);
}

export async function markRecovered(db: Queryable, schema: string): Promise<void> {
  await db.query(
    `WITH forgotten AS (DELETE FROM ${schema}.home) INSERT INTO ${schema}.home ${hereSql(schema)}`,
    [await timelineOf(db)],
  );
}
