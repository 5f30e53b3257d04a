import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, inject, onTestFinished, test, vi } from 'vitest';
import { freePort } from '../../../test/support/cli.ts';
import { withPostgres } from '../../../test/support/database.ts';
import { unique } from '../../../test/support/names.ts';
import { until } from '../../../test/support/until.ts';
import { openPostgres } from '../src/database/postgres.ts';
import { createLog } from '../src/log.ts';
import { openWhenRecovered } from '../src/restore/hold.ts';
import { isRestored, markRecovered, markRestored } from '../src/restore/home.ts';
import { deployment } from './deployment.ts';

const adminUrl = inject('servers').SECONDKEY_DATABASE_URL;
const withSbin = { PATH: `${process.env.PATH}${delimiter}/usr/sbin` };
const hasPgBouncer = spawnSync('pgbouncer', ['--version'], { env: withSbin }).status === 0;

async function newDatabase() {
  const name = unique('hosted');
  await withPostgres(adminUrl, (sql) => sql(`CREATE DATABASE ${name}`));
  onTestFinished(() => withPostgres(adminUrl, (sql) => sql(`DROP DATABASE ${name} WITH (FORCE)`)));
  return Object.assign(new URL(adminUrl), { pathname: name });
}

async function openService(url, log = createLog('silent')) {
  const service = { name: 'audit', migrations: ['CREATE TABLE audit.notes (text text)'] };
  const db = await openWhenRecovered(service, { SECONDKEY_DATABASE_URL: url }, log, {
    host: '127.0.0.1',
    port: 0,
  });
  onTestFinished(() => db.close());
  return db;
}

/** With its default settings, which are session mode and no startup parameter ignored. */
async function startPgBouncer({ hostname, port, username, password, pathname }) {
  const { dir } = deployment();
  const ownPort = await freePort();
  // It will not run as root, and `nobody` must be able to read its files.
  const asUser = process.getuid() === 0 ? ['--user=nobody'] : [];
  chmodSync(dir, 0o755);
  writeFileSync(join(dir, 'users'), `"${username}" "${decodeURIComponent(password)}"\n`);
  const settings = `[databases]
    * = host=${hostname} port=${port}
    [pgbouncer]
    listen_addr = 127.0.0.1
    listen_port = ${ownPort}
    unix_socket_dir =
    auth_type = scram-sha-256
    auth_file = users\n`;
  writeFileSync(join(dir, 'pgbouncer.ini'), settings);
  const child = spawn('pgbouncer', [...asUser, 'pgbouncer.ini'], {
    cwd: dir,
    env: withSbin,
    stdio: 'ignore',
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child, 'spawn');
  const url = `postgres://${username}:${password}@127.0.0.1:${ownPort}${pathname}`;
  await until('PgBouncer answers', () => withPostgres(url, (sql) => sql('SELECT 1')));
  return url;
}

test.runIf(hasPgBouncer || process.env.CI)(
  'through PgBouncer a service migrates, commits, hears other copies and keeps its limit on idle transactions',
  async () => {
    const url = await startPgBouncer(await newDatabase());
    const db = await openService(url);
    const wake = vi.fn();
    db.listen('changes', wake);
    await until('it listens', () => wake.mock.calls.length);

    const other = await openPostgres(url, createLog('silent'));
    await other.transaction(async (transaction) => {
      await transaction.query('INSERT INTO audit.notes VALUES ($1)', ['kept']);
      await transaction.script("NOTIFY changes, 'one'");
    });
    await other.close();
    await until('it hears', () => wake.mock.lastCall[0] === 'one');
    expect(await db.query('TABLE audit.notes')).toEqual([{ text: 'kept' }]);
    expect(await db.query('SHOW idle_in_transaction_session_timeout')).toEqual([
      { idle_in_transaction_session_timeout: '10s' },
    ]);
  },
);

test('a large value is compressed by lz4, if the server has it', async () => {
  const db = await openPostgres((await newDatabase()).href, createLog('silent'));
  onTestFinished(() => db.close());
  await db.script("CREATE TABLE large AS SELECT repeat('x', 100000) AS text");
  const [{ enumvals }] = await db.query(
    "SELECT enumvals FROM pg_settings WHERE name = 'default_toast_compression'",
  );
  expect(await db.query('SELECT pg_column_compression(text) AS method FROM large')).toEqual([
    { method: enumvals.includes('lz4') ? 'lz4' : 'pglz' },
  ]);
});

// A stand-in: one database of a real Postgres is given Aurora's refusal.
const becomeAurora = `
  ALTER FUNCTION pg_current_wal_lsn RENAME TO real_wal_lsn;
  CREATE FUNCTION pg_catalog.pg_current_wal_lsn() RETURNS pg_lsn LANGUAGE plpgsql AS $$
    BEGIN RAISE object_not_in_prerequisite_state USING MESSAGE = 'wal_level must be set to ''logical'''; END $$`;
const showTimeline = `
  DROP FUNCTION pg_current_wal_lsn;
  ALTER FUNCTION real_wal_lsn RENAME TO pg_current_wal_lsn`;

test('on Aurora a service starts, says what it cannot notice, and notices the rest', async () => {
  const url = (await newDatabase()).href;
  await withPostgres(url, (sql) => sql(becomeAurora));
  const log = createLog('silent');
  const warn = vi.spyOn(log, 'warn');
  await openService(url, log);
  expect(warn.mock.calls).toEqual([[{ service: 'audit' }, expect.stringContaining('recover --force')]]);

  const db = await openPostgres(url, log);
  onTestFinished(() => db.close());
  async function isRestoredIf(change) {
    const [home] = await db.query('TABLE audit.home');
    await db.script(`UPDATE audit.home SET ${change}`);
    const restored = await isRestored(db, 'audit', {});
    await db.query('UPDATE audit.home SET "table" = $1, timeline = $2', [home.table, home.timeline]);
    return restored;
  }
  expect(await isRestoredIf(`"table" = '1'`)).toBe(true);
  expect(await isRestoredIf("timeline = '00000007'")).toBe(false);

  await markRestored(db, 'audit');
  await markRecovered(db, 'audit');
  expect(await isRestored(db, 'audit', {})).toBe(false);

  await db.script(showTimeline);
  await openService(url, log);
  expect(warn).toHaveBeenCalledOnce();
  expect(await db.query('SELECT timeline FROM audit.home')).toEqual([
    { timeline: expect.stringMatching(/^\w{8}$/) },
  ]);
  expect(await isRestoredIf("timeline = 'FFFFFFFF'")).toBe(true);
});
