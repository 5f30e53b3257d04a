import type { Env } from '@secondkey/config';
import type { Author, ServiceName, SignedRecord, Statement, Trust } from '@secondkey/protocol';
import type { Database } from '../database/database.ts';
import { migrate } from '../database/migrate.ts';
import { databaseUrl, openPostgres } from '../database/postgres.ts';
import { type Keys, loadIdentity } from '../identity.ts';
import { createLog } from '../log.ts';
import type { Service } from '../service.ts';
import { isRestored, markRecovered, markRestored } from './home.ts';

/** What a service has to work with while it is stopped. */
export interface Recovering {
  env: Env;
  db: Database;
  author: Author;
  keys: Keys;
  /** For a record that is not in the log yet. */
  trust: Trust;
  /** For the log and its exports, where an entry outlives the key that signed it. */
  logTrust: Trust;
}

/** An entry of the audit log. Nothing in it has been checked. */
export interface JournalEntry {
  statement: Statement;
  jws: string;
  /** Null once it has been erased. */
  body(): Promise<string | null>;
}

/** The audit log in pages, with the entries of each subject together. */
export type Journal = AsyncIterable<JournalEntry[][]>;

export type Recovery = Awaited<ReturnType<typeof openRecovery>>;

const outboxPageMax = 100;

/** Opens the database of every service that has one. */
export async function openRecovery(env: Env, services: readonly Service[]) {
  const databases = new Map<ServiceName, Database>();
  const forEach = <T>(work: (db: Database, name: ServiceName) => Promise<T>) =>
    Promise.all([...databases].map(([name, db]) => work(db, name)));
  const close = () => forEach((db) => db.close());
  try {
    for (const { name, migrations } of services) {
      if (!migrations) continue;
      const db = await openPostgres(databaseUrl(env, name), createLog('silent'));
      databases.set(name, db);
      await migrate(db, name, migrations);
    }
  } catch (error) {
    await close();
    throw error;
  }

  return {
    close,
    isNeeded: async () => (await forEach((db, name) => isRestored(db, name, env))).includes(true),
    /** Holds every service, also if the recovery breaks off. */
    begin: () => forEach(markRestored),
    end: () => forEach(markRecovered),

    of(name: ServiceName): Recovering {
      const db = databases.get(name);
      if (!db) throw new Error(`the ${name} service has no database`);
      const { author, keys, trust } = loadIdentity(env, name);
      return { env, db, author, keys, trust, logTrust: { deployment: trust.deployment, ...keys.current } };
    },

    /** The records that were in the outboxes. They stay there, for the services that have yet to hear them. */
    async *unsent(): AsyncGenerator<SignedRecord[]> {
      for (const [name, db] of databases) {
        if (name === 'audit') continue;
        for (let after: number | undefined = 0; after !== undefined; ) {
          const rows: (SignedRecord & { position: number })[] = await db.query(
            `SELECT position, key, body, statement FROM ${name}.outbox
             WHERE position > $1 ORDER BY position LIMIT ${outboxPageMax}`,
            [after],
          );
          yield rows;
          after = rows.at(-1)?.position;
        }
      }
    },
  };
}
