import { execFile } from 'node:child_process';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { generateKey, type ServiceName, signingKey, toTime } from '@secondkey/protocol';
import { expect } from 'vitest';
import { install } from '../../packages/stack/src/native/install.ts';
import { postgres } from '../../packages/stack/src/native/postgres.ts';
import { type TestGate, withPostgres } from '../support/index.ts';

async function run(program: string, ...args: string[]) {
  const folder = await install(postgres.download, () => {}, AbortSignal.timeout(300_000));
  await promisify(execFile)(join(folder, 'env/bin', program), args);
}

/** The commands of docs/backup.md. Gives the function that kills the gate and puts the backup in its place. */
export async function backUp(gate: TestGate, adminUrl: string) {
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

/** The steps of a rotation, on the files alone: the commands wait, and need a gate that runs. */
export async function addKey(gate: TestGate, service: ServiceName) {
  const path = (name: string) => join(gate.env.SECONDKEY_KEYS ?? '', name);
  async function replace(name: string, text: string) {
    await writeFile(path(`${name}.new`), text, { mode: 0o600 });
    await rename(path(`${name}.new`), path(name));
  }
  const trusted = async () => JSON.parse(await readFile(path('trusted.json'), 'utf8'));
  const pem = generateKey();
  const { publicKey } = signingKey(pem);
  const before = await trusted();
  const [old] = before[service];
  await replace('trusted.json', JSON.stringify({ ...before, [service]: [old, publicKey] }));
  const use = () => replace(`${service}.key`, pem);
  return {
    publicKey,
    use,
    async useAndRetire({ stolen }: { stolen: boolean }) {
      await use();
      const { retired = [], ...keys } = await trusted();
      const now = Date.now();
      retired.push({ service, key: old, at: toTime(now), until: toTime(stolen ? now : now + 3_600_000) });
      await replace('trusted.json', JSON.stringify({ ...keys, [service]: [publicKey], retired }));
    },
  };
}

export async function exportLog(gate: TestGate, name: string, ...flags: string[]): Promise<string> {
  const { code, stdout } = await gate.cli(['audit', 'export', ...flags]);
  expect(code).toBe(0);
  await writeFile(join(gate.dir, name), stdout);
  return stdout;
}
