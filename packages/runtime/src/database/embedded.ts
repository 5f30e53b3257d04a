import { existsSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { makeFolder, replaceFile, syncToDisk } from '@secondkey/config/text-files';
import type { Database } from './database.ts';
import { lockFolder } from './folder-lock.ts';
import { openPglite } from './pglite.ts';
import { abandonRewrite } from './rewrite.ts';
import { scrub } from './scrub.ts';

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
  makeFolder(folder, 0o700);
  // Two PGlites on one folder lose commits without a word.
  const unlock = await lockFolder(folder);

  // A first start that was killed leaves half a database, which holds nothing yet and would never open.
  const data = join(folder, 'pgdata');
  const creating = join(folder, 'creating');
  if (existsSync(creating)) await rm(data, { recursive: true, force: true });
  if (!existsSync(data)) replaceFile(creating, '');
  const db = await openPglite(data, (line) => exitOnLastWords(folder, line));
  if (existsSync(creating)) {
    const names = readdirSync(data, { recursive: true, encoding: 'utf8' });
    for (const path of [...names.map((name) => join(data, name)), data, folder]) syncToDisk(path);
    await rm(creating);
  }
  // If a power cut brought `creating` back, the next start would remove the database.
  syncToDisk(folder);

  const embedded: Embedded = {
    ...db,
    folder: data,
    scrub: (serving) => scrub(embedded, data, serving),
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
