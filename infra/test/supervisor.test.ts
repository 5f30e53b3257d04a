import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { type Download, install } from '../../packages/stack/src/native/install.ts';
import { recordProcess } from '../../packages/stack/src/processes/pid-files.ts';
import { supervise } from '../../packages/stack/src/processes/supervisor.ts';
import { serviceEnv } from '../../packages/stack/src/environments.ts';

const quiet = () => {};
const { signal } = new AbortController();

function folder() {
  const dir = mkdtempSync(join(tmpdir(), 'secondkey-infra-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

test('a leftover is stopped, and a process that merely has its id is not', async () => {
  const dir = folder();
  const [leftover, bystander] = ['leftover', 'bystander'].map((name) => {
    const child = spawn('sleep', ['30']);
    onTestFinished(() => void child.kill());
    recordProcess(dir, name, Number(child.pid), 'SIGTERM');
    return child;
  });
  const record = join(dir, '.bystander.started');
  writeFileSync(record, JSON.stringify({ ...JSON.parse(readFileSync(record, 'utf8')), birth: 'earlier' }));

  await (await supervise(dir, quiet)).stop();
  await vi.waitFor(() => expect(leftover?.signalCode).toBe('SIGTERM'), 30_000);
  expect(bystander?.signalCode).toBeNull();
});

test('a program that cannot start is reported with its own words', async () => {
  const supervisor = await supervise(folder(), quiet);
  const argv = [process.execPath, '-e', 'console.error("line 3 is wrong"); process.exit(2)'] as const;
  const starting = supervisor.start(
    [{ name: 'policy', argv, env: {}, ports: [], isReady: async () => false }],
    signal,
  );
  await expect(starting).rejects.toThrow(/policy did not start \(exit code 2\).*line 3 is wrong/s);
  await supervisor.stop();
});

test('a broken download is not used, and two at once fetch once', async () => {
  vi.stubEnv('SECONDKEY_CACHE', folder());
  onTestFinished(() => void vi.unstubAllEnvs());
  let fetches = 0;
  const download: Download = {
    name: 'thing-1',
    tool: 'mvn',
    async fetch(into) {
      writeFileSync(join(into, 'file'), `attempt ${++fetches}`);
      if (fetches === 1) throw new Error('cut off');
    },
  };
  await expect(install(download, quiet, signal)).rejects.toThrow('cut off');
  const folders = await Promise.all([install(download, quiet, signal), install(download, quiet, signal)]);
  expect(folders.map((each) => readFileSync(join(each, 'file'), 'utf8'))).toEqual(['attempt 2', 'attempt 2']);
});

test("a service gets the caller's variables but no other service's credentials", () => {
  const stack = {
    SECONDKEY_TOKEN: 'admin',
    SECONDKEY_DATABASE_URL: 'superuser',
    SECONDKEY_AUDIT_DATABASE_URL: 'audit',
    SECONDKEY_EXECUTOR_DATABASE_URL: 'executor',
    AWS_SECRET_ACCESS_KEY: 'bucket',
  };
  expect(serviceEnv('executor', { ...stack, BANK_TOKEN: 'bank' }, stack)).toEqual({
    BANK_TOKEN: 'bank',
    SECONDKEY_EXECUTOR_DATABASE_URL: 'executor',
  });
});
