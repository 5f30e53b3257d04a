import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { randomBytes, randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { copyEmptyPglite } from '../../../test/support/database.ts';
import { cli, readEnv, start, tempDir } from './cli.ts';

const diskMiB = 96;
const hasNamespaces = spawnSync('unshare', ['--map-root-user', '--mount', '--net', 'true']).status === 0;

describe.runIf(hasNamespaces || process.env.CI)('dev on a small disk of its own', () => {
  const disk = tempDir();
  const dev = ['dev', '--example', '--port', '0', '--dir', join(disk, 'dev')];
  let holder, under, gate;
  /** The disk is mounted only in the holder's namespace. */
  const onDisk = (path) => join(`/proc/${holder.pid}/root`, disk, path);

  function ask(path, body) {
    const { SECONDKEY_URL, SUPPORT_AGENT_TOKEN } = readEnv(onDisk('dev/env'));
    const headers = {
      authorization: `Bearer ${SUPPORT_AGENT_TOKEN}`,
      'content-type': 'application/json',
      'idempotency-key': randomUUID(),
    };
    return fetch(SECONDKEY_URL + path, {
      headers,
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
  }

  /** Gives the action's id if it was acknowledged. */
  async function propose() {
    const args = { to: 'customer@example.com', subject: 'Hello', body: randomBytes(2000).toString('hex') };
    const answer = await ask('/v1/actions', { tool: 'send_email', args }).catch(() => undefined);
    return answer?.ok ? (await answer.json()).id : undefined;
  }

  beforeAll(async () => {
    const mount = `mount -t tmpfs -o size=${diskMiB}m tmpfs "$0" && echo mounted && exec cat`;
    holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', mount, disk]);
    await once(holder.stdout, 'data');
    under = ['nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'];
    await copyEmptyPglite(onDisk('dev/database/pgdata'));
    gate = await start(dev, { under });
  }, 120_000);
  afterAll(async () => {
    await gate?.stop('SIGKILL');
    holder.kill();
  });

  test('a second one is refused from another network namespace', async () => {
    const second = start(dev, { under: [...under, 'unshare', '--net'] });
    await expect(second).rejects.toThrow('is in use by another Secondkey process');
  });

  test('when the disk fills it says so and stops, and with room again has all that it acknowledged', async () => {
    const acknowledged = [await propose()];
    expect(acknowledged).toEqual([expect.stringMatching(/^act_/)]);
    expect(() => writeFileSync(onDisk('ballast'), Buffer.alloc(diskMiB * 2 ** 20))).toThrow('ENOSPC');
    for (let id = await propose(); id; id = await propose()) acknowledged.push(id);
    const refusal = { code: 2, stderr: expect.stringMatching(/^error: .*no space left on device/im) };
    expect(await gate.ended).toMatchObject(refusal);
    expect(await cli(dev, { under })).toMatchObject(refusal);

    rmSync(onDisk('ballast'));
    gate = await start(dev, { under });
    for (const id of acknowledged)
      expect(await (await ask(`/v1/actions/${id}`)).json()).toMatchObject({ id });
    const verified = await cli(['--dotenv', join(disk, 'dev/env'), 'audit', 'verify'], { under });
    expect(verified).toMatchObject({ code: 0 });
  });
});
