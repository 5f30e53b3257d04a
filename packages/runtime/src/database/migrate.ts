import { ConfigError } from '@secondkey/config';
import type { Database, Queryable } from './database.ts';

/** A script, or code for a step that SQL cannot take. */
export type Migration = string | ((transaction: Queryable) => Promise<void>);

/** What the runtime keeps for each service: which database it lives in, and how far it has read each partition. */
const runtimeTables = (schema: string) => `
  CREATE TABLE IF NOT EXISTS ${schema}.home (cluster text NOT NULL, "table" text NOT NULL, timeline text NOT NULL);
  CREATE TABLE IF NOT EXISTS ${schema}.offsets (
    topic text, partition int, "offset" bigint NOT NULL, PRIMARY KEY (topic, partition)
  )`;

/** Runs the migrations that a schema has not had yet, all or none. Copies that start together take turns. */
export async function migrate(db: Database, schema: string, migrations: readonly Migration[]): Promise<void> {
  await db.transaction(async (transaction) => {
    await transaction.query('SELECT pg_advisory_xact_lock(hashtext($1))', [`secondkey.${schema}`]);
    // IF NOT EXISTS would need the right to create schemas, which a service's own role lacks.
    const existing = await transaction.query('SELECT 1 FROM pg_namespace WHERE nspname = $1', [schema]);
    if (existing.length === 0) await transaction.script(`CREATE SCHEMA ${schema}`);
    await transaction.script(
      `CREATE TABLE IF NOT EXISTS ${schema}.migrations (id int PRIMARY KEY, ran_at timestamptz NOT NULL DEFAULT now())`,
    );
    await transaction.script(runtimeTables(schema));

    const done = (await transaction.query(`SELECT id FROM ${schema}.migrations`)).length;
    if (done > migrations.length) {
      throw new ConfigError(
        `The ${schema} schema was written by a later release of Secondkey. Run that release.`,
      );
    }
    for (const [index, step] of migrations.slice(done).entries()) {
      await (typeof step === 'string' ? transaction.script(step) : step(transaction));
      await transaction.query(`INSERT INTO ${schema}.migrations (id) VALUES ($1)`, [done + index + 1]);
    }
  });
}
