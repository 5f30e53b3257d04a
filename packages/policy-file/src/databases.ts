// The Postgres databases that tools preview and run statements on.
import type { Env } from '@secondkey/config';
import { didYouMean, type Place } from '@secondkey/config/files';
import { z } from 'zod';
import { Text } from './scalars.ts';
import { fillVariables, parseVariables } from './template.ts';

export const DatabaseEntry = z.strictObject({
  read: Text.describe('A postgres:// URL for a role that can only read. Previews and reads use it'),
  write: Text.optional().describe(
    'A postgres:// URL for the role that makes changes. Only the executor uses it',
  ),
});
export type DatabaseEntry = z.infer<typeof DatabaseEntry>;

export interface Database {
  name: string;
  /** Without the values of its variables. */
  written: DatabaseEntry;
  /** Throws unless the environment makes it usable. Errors name variables, never their values. */
  url(credential: keyof DatabaseEntry, env: Env): string;
}

export type Databases = ReadonlyMap<string, Database>;

export function compileDatabases(entries: Record<string, DatabaseEntry>, place: Place): Databases {
  return new Map(
    Object.entries(entries).map(([name, entry]) => [name, compileDatabase(name, entry, place.at(name))]),
  );
}

function compileDatabase(name: string, written: DatabaseEntry, place: Place): Database {
  const templates = {
    read: parseVariables(written.read, place.at('read')),
    write: written.write === undefined ? undefined : parseVariables(written.write, place.at('write')),
  };
  return {
    name,
    written,
    url(credential, env) {
      const template = templates[credential];
      if (!template) throw place.at(credential).error('is missing');
      const url = fillVariables(template, env);
      if (/^postgres(ql)?:\/\//.test(url) && URL.canParse(url)) return url;
      throw template.place.error('is not a URL such as postgres://user:password@host/database');
    },
  };
}

export function databaseNamed(name: string, databases: Databases, place: Place): Database {
  const database = databases.get(name);
  if (database) return database;
  throw place.error(`the file has no such database${didYouMean(name, databases.keys())}`);
}
