// `VACUUM FULL` holds PGlite's one thread for as long as a table takes. This does the same in slices.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database, Queryable } from './database.ts';

const sliceMs = 40;
const slicePagesMax = 256;
/** What waited for one slice is served before the next. */
const breathMs = 10;

export interface Table {
  /** With its schema. */
  name: string;
  schema: string;
  bare: string;
  /** The columns of its primary key. */
  key: string[];
  options: string | null;
}

/** Removes what an unfinished rewrite has left, its trigger too. */
export const abandonRewrite = (db: Queryable) => db.script('DROP SCHEMA IF EXISTS rewrite CASCADE');

/** Fills a new table, which a trigger keeps up to date meanwhile, and puts it in the old one's place. */
export async function rewrite(db: Database, table: Table, signal: AbortSignal): Promise<void> {
  const { name, schema, bare, key, options } = table;
  const copy = `rewrite.${bare}`;
  try {
    await db.script(`
      CREATE SCHEMA rewrite;
      CREATE TABLE ${copy} (LIKE ${name} INCLUDING ALL) ${options ? `WITH (${options})` : ''};
      CREATE FUNCTION rewrite.follow() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF TG_OP <> 'INSERT' THEN
          DELETE FROM ${copy} kept WHERE ${key.map((column) => `kept.${column} = OLD.${column}`).join(' AND ')};
        END IF;
        IF TG_OP <> 'DELETE' THEN INSERT INTO ${copy} SELECT NEW.*; END IF;
        RETURN NULL;
      END $$;
      CREATE TRIGGER follow AFTER INSERT OR UPDATE OR DELETE ON ${name}
        FOR EACH ROW EXECUTE FUNCTION rewrite.follow()`);
    await copyRows(db, name, copy, signal);
    await db.script(`DROP TABLE ${name}; ALTER TABLE ${copy} SET SCHEMA ${schema}`);
  } finally {
    await abandonRewrite(db);
  }
}

/** A row that has not changed since the trigger was made is still on its page, and the trigger has copied the rest. */
async function copyRows(db: Queryable, from: string, to: string, signal: AbortSignal): Promise<void> {
  const [size] = await db.query<{ pages: number }>(
    "SELECT pg_relation_size($1) / current_setting('block_size')::int AS pages",
    [from],
  );
  if (!size) throw new Error(`${from} has no size`);
  for (let page = 0, step = 1; page < size.pages; ) {
    const startedAt = performance.now();
    await db.script(
      `INSERT INTO ${to} SELECT * FROM ${from} WHERE ctid >= '(${page},0)' AND ctid < '(${page + step},0)'
       ON CONFLICT DO NOTHING`,
    );
    page += step;
    step = performance.now() - startedAt < sliceMs ? Math.min(2 * step, slicePagesMax) : Math.ceil(step / 2);
    await sleep(breathMs, undefined, { signal });
  }
}
