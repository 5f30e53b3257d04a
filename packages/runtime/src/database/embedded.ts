import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PGlite, type Transaction, types } from '@electric-sql/pglite';
import type { Database, Queryable } from './database.ts';
import { lockFolder } from './folder-lock.ts';
import { abandonRewrite } from './rewrite.ts';
import { scrub } from './scrub.ts';

function queryable(session: PGlite | Transaction): Queryable {
  return {
    async query<Row>(sql: string, params: readonly unknown[] = []) {
      return (await session.query<Row>(sql, [...params])).rows;
    },
    async script(sql) {
      await session.exec(sql);
    },
  };
}

/** With the SQLSTATE before it: a line that ends a session, or that says the disk is full. */
const lastWords = /^(?:\w{5} (?:PANIC|FATAL)|53100 ERROR): +(.*)/;

/**
 * PGlite answers a panic by spinning, so that no timer or signal is ever handled again, and on a full disk a panic
 * is only a matter of time. Ending here is as safe as `kill -9`: a commit is in the log before it is acknowledged.
 */
function exitOnLastWords(folder: string, line: string): boolean {
  const [, why] = lastWords.exec(line) ?? [];
  if (!why) return false;
  console.error(
    `error: The database in ${folder} cannot go on: ${why}\n` +
      '  If the disk is full, make room. Then start again: nothing that was acknowledged is lost.',
  );
  process.exit(2);
}

export interface Embedded extends Database {
  /** Where Postgres has its files. */
  folder: string;
  scrub(serving?: AbortSignal): Promise<void>;
}

export async function openEmbedded(folder: string): Promise<Embedded> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // Two PGlites on one folder lose commits without a word.
  const unlock = await lockFolder(folder);

  // A first start that was killed leaves half a database, which holds nothing yet and would never open.
  const data = join(folder, 'pgdata');
  const creating = join(folder, 'creating');
  if (existsSync(creating)) await rm(data, { recursive: true, force: true });
  if (!existsSync(data)) await writeFile(creating, '');
  const db = await PGlite.create(data, {
    parsers: { [types.INT8]: Number },
    startParams: [...PGlite.defaultStartParams, '-c', 'log_line_prefix=%e '],
    onStderr: (line) => exitOnLastWords(folder, line),
  });
  await rm(creating, { force: true });

  const embedded: Embedded = {
    ...queryable(db),
    folder: data,
    scrub: (serving) => scrub(embedded, data, serving),
    transaction: (work) => db.transaction((transaction) => work(queryable(transaction))),
    // The lock rules out another copy, so there is nobody to hear from.
    listen() {},
    async close() {
      await db.close();
      unlock();
    },
  };
  await abandonRewrite(embedded);
  return embedded;
}
