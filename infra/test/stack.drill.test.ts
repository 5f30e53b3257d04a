import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { afterAll, expect, test, vi } from 'vitest';
import { missingPrerequisites } from '../../packages/stack/src/native/servers.ts';
import { freePort } from '../../packages/stack/src/processes/ports.ts';

const cli = join(import.meta.dirname, '../../dist/secondkey.js');
const names = ['kafka', 'postgres', 'minio', 'approval', 'policy', 'executor', 'audit'];
const dir = mkdtempSync(join(tmpdir(), 'secondkey-stack-'));
const stacks: ReturnType<typeof stack>[] = [];

function stack(port: number) {
  const child = spawn(process.execPath, [cli, 'stack', '--dir', dir, '--port', `${port}`]);
  const started = { child, output: '', exit: once(child, 'close').then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (started.output += text));
  return started;
}

async function stackThatSays(port: number, text: string) {
  const started = stack(port);
  stacks.push(started);
  await vi.waitUntil(() => started.output.includes(text) || started.child.exitCode !== null, 240_000);
  expect(started.output).toContain(text);
  return started;
}

const pidOf = (name: string) => Number(readFileSync(join(dir, `${name}.pid`), 'utf8'));
const isAlive = (pid: number) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};
const allGone = (pids: number[]) => vi.waitFor(() => expect(pids.filter(isAlive)).toEqual([]), 30_000);

afterAll(async () => {
  for (const { child } of stacks) child.kill();
  await Promise.all(stacks.map(({ exit }) => exit));
  rmSync(dir, { recursive: true });
});

test('a busy port is named', async () => {
  const port = await freePort();
  const squatter = createServer().listen(port, '127.0.0.1');
  const refused = await stackThatSays(port, `Port ${port}`).finally(() => squatter.close());
  expect(await refused.exit).not.toBe(0);
});

// A machine that has only Docker cannot run `stack` at all. CI must be able to.
test.runIf(process.env.CI || missingPrerequisites().length === 0)(
  'the stack outlives crashes, keeps its data and stops cleanly',
  { timeout: 480_000 },
  async () => {
    const port = await freePort();
    const first = await stackThatSays(port, 'Secondkey is ready');
    const envText = readFileSync(join(dir, 'env'), 'utf8');
    const env = parseEnv(envText) as Record<string, string>;
    expect(statSync(join(dir, 'env')).mode & 0o777).toBe(0o600);
    expect(names.map(pidOf).filter(isAlive)).toHaveLength(7);

    const principals = (body?: object) =>
      fetch(`${env.SECONDKEY_URL}/v1/principals`, {
        headers: { authorization: `Bearer ${env.SECONDKEY_TOKEN}`, 'content-type': 'application/json' },
        ...(body && { method: 'POST', body: JSON.stringify(body) }),
      });
    const isKept = async () => expect(await (await principals()).text()).toContain('night-agent');
    expect((await principals({ id: 'night-agent', kind: 'agent' })).status).toBe(201);

    const second = await stackThatSays(await freePort(), 'in use by another Secondkey process');
    expect(await second.exit).not.toBe(0);

    const victims = ['approval', 'postgres'];
    const killed = victims.map(pidOf);
    for (const pid of killed) process.kill(pid, 'SIGKILL');
    await allGone(killed);
    await vi.waitFor(isKept, { timeout: 60_000, interval: 250 });
    expect(victims.map(pidOf).filter(isAlive)).toHaveLength(2);

    const orphans = names.map(pidOf);
    first.child.kill('SIGKILL');
    await first.exit;
    const third = await stackThatSays(port, 'Secondkey is ready');
    await allGone(orphans);
    expect(readFileSync(join(dir, 'env'), 'utf8')).toBe(envText);
    await isKept();

    const pids = names.map(pidOf);
    third.child.kill('SIGTERM');
    expect(await third.exit).toBe(0);
    await allGone(pids);
    expect(names.filter((name) => existsSync(join(dir, `${name}.pid`)))).toEqual([]);

    const interrupted = await stackThatSays(port, 'Starting kafka');
    const starting = await vi.waitFor(() => names.slice(0, 3).map(pidOf), 30_000);
    interrupted.child.kill('SIGINT');
    expect(await interrupted.exit).toBe(0);
    await allGone(starting);
  },
);
