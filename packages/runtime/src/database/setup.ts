import { ConfigError, type Env, readConfig } from '@secondkey/config';
import pg from 'pg';
import { z } from 'zod';
import { createLog } from '../log.ts';
import { settle } from '../restore/home.ts';
import type { Service } from '../service.ts';
import type { Database } from './database.ts';
import { migrate } from './migrate.ts';
import { databaseUrl, openPostgres } from './postgres.ts';

const Config = z.object({ SECONDKEY_DATABASE_URL: z.url() });

/** Gives each service with state the role that its URL names, a schema that only it can use, and its tables. */
export async function setupDatabase(env: Env, services: readonly Service[]): Promise<void> {
  const adminUrl = readConfig(Config, env).SECONDKEY_DATABASE_URL;
  for (const { name, migrations } of services) {
    if (!migrations) continue;
    const url = databaseUrl(env, name);
    const ownRole = new URL(url).username !== new URL(adminUrl).username;
    if (ownRole) await using(adminUrl, (admin) => createOwner(admin, name, new URL(url)));
    await using(url, (db) => migrate(db, name, migrations).then(() => settle(db, name)));
  }
}

async function createOwner(admin: Database, schema: string, { username, password }: URL): Promise<void> {
  const name = decodeURIComponent(username);
  const role = pg.escapeIdentifier(name);
  const [exists] = await admin.query<{ powerful: boolean }>(
    'SELECT rolsuper OR rolcreaterole OR rolreplication AS powerful FROM pg_roles WHERE rolname = $1',
    [name],
  );
  if (exists?.powerful) {
    throw new ConfigError(`The role ${name} can reach beyond one schema. Name a new role for ${schema}.`);
  }
  const login = password ? `LOGIN PASSWORD ${pg.escapeLiteral(decodeURIComponent(password))}` : 'LOGIN';
  await admin.script(`${exists ? 'ALTER' : 'CREATE'} ROLE ${role} ${login}`);
  // A hosted database's administrator is no superuser, and may only give a schema to a role that it holds.
  await admin.script(
    `GRANT ${role} TO CURRENT_USER; CREATE SCHEMA IF NOT EXISTS ${schema} AUTHORIZATION ${role}`,
  );
}

async function using(url: string, work: (db: Database) => Promise<void>): Promise<void> {
  const db = await openPostgres(url, createLog('silent'));
  try {
    await work(db);
  } finally {
    await db.close();
  }
}
