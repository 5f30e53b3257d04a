import { existsSync } from 'node:fs';
import { cp, mkdir, rename, rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import pg from 'pg';
import { dependencies } from '../../package.json';
import { unique } from './names.ts';

const pgliteVersion = dependencies['@electric-sql/pglite'];

export type Sql = <Row = Record<string, string>>(text: string, params?: unknown[]) => Promise<Row[]>;

export async function withPostgres<T>(url: string, work: (sql: Sql) => Promise<T>): Promise<T> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return await work(async (text, params) => (await client.query(text, params)).rows);
  } finally {
    await client.end();
  }
}

/** Making an empty PGlite takes seconds, so that is done once and copied. */
export async function copyEmptyPglite(folder: string): Promise<void> {
  const kept = fileURLToPath(new URL(`../../node_modules/.cache/pglite-${pgliteVersion}`, import.meta.url));
  if (!existsSync(kept)) {
    const draft = `${kept}-${process.pid}-${unique('draft')}`;
    await mkdir(draft, { recursive: true });
    await withPglite(draft, async () => {});
    await rename(draft, kept).catch(() => rm(draft, { recursive: true }));
  }
  await cp(kept, folder, { recursive: true });
}

export async function withPglite<T>(folder: string, work: (sql: Sql) => Promise<T>): Promise<T> {
  const { PGlite } = await import('@electric-sql/pglite');
  const db = await PGlite.create(folder);
  try {
    return await work(
      async <Row>(text: string, params?: unknown[]) => (await db.query<Row>(text, params)).rows,
    );
  } finally {
    await db.close();
  }
}

/** Each table's rows in Postgres's text form, which is what pg_dump writes. */
export type Dump = Map<string, string[]>;

export async function dump(sql: Sql, schemas: string[]): Promise<Dump> {
  const tables = await sql<{ name: string }>(
    "SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables WHERE schemaname = ANY ($1)",
    [schemas],
  );
  const dumped: Dump = new Map();
  for (const { name } of tables) {
    const rows = await sql<{ line: string }>(`SELECT whole::text AS line FROM ${name} whole`);
    dumped.set(
      name,
      rows.map(({ line }) => line),
    );
  }
  return dumped;
}

export async function restore(sql: Sql, dumped: Dump): Promise<void> {
  await sql(`TRUNCATE ${[...dumped.keys()].join(', ')}`);
  for (const [name, lines] of dumped) {
    await sql(
      `INSERT INTO ${name} OVERRIDING SYSTEM VALUE SELECT (line::${name}).* FROM unnest($1::text[]) line`,
      [lines],
    );
  }
}
