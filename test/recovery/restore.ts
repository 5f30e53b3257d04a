import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { install } from '../../infra/native/install.ts';
import { postgres } from '../../infra/native/postgres.ts';
import { type Gate, withPostgres } from '../support/index.ts';

async function run(program: string, ...args: string[]) {
  const folder = await install(postgres.download, () => {}, AbortSignal.timeout(300_000));
  await promisify(execFile)(join(folder, 'env/bin', program), args);
}

/** The commands of docs/backup.md. Gives the function that kills the gate and puts the backup in its place. */
export async function backUp(gate: Gate, adminUrl: string) {
  const file = join(gate.dir, 'secondkey.dump');
  await run('pg_dump', '--format=custom', `--file=${file}`, gate.databaseUrl);
  return async () => {
    await gate.kill();
    const name = new URL(gate.databaseUrl).pathname.slice(1);
    await withPostgres(adminUrl, async (sql) => {
      await sql(`DROP DATABASE ${name} WITH (FORCE)`);
      await sql(`CREATE DATABASE ${name}`);
    });
    await run('pg_restore', '--single-transaction', `--dbname=${gate.databaseUrl}`, file);
  };
}

export async function exportLog(gate: Gate, name: string): Promise<string> {
  const { code, stdout } = await gate.cli(['audit', 'export']);
  expect(code).toBe(0);
  await writeFile(join(gate.dir, name), stdout);
  return stdout;
}
