import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { copyEmptyPglite } from '../../../test/support/database.ts';
import { cli, paste, printedCommands, readEnv, start, tempDir } from './cli.ts';

// These tests tell one story on one gate, because its first start takes seconds.
describe('dev --example', { timeout: 60_000 }, () => {
  const cwd = tempDir();
  const envFile = join(cwd, '.secondkey/dev/env');
  const strayServers = {
    SECONDKEY_KAFKA_BROKERS: 'not a broker',
    SECONDKEY_DATABASE_URL: 'not a database',
    SECONDKEY_ANCHORS: 's3://',
    SECONDKEY_HOST: 'not a host',
  };
  let gate;
  let env;

  async function startGate() {
    gate = await start(['dev', '--example', '--port', '0'], { cwd, env: strayServers });
    env = readEnv(envFile);
  }
  const printed = (words) => printedCommands(gate.output.stdout).find((line) => line.includes(words));
  const run = (args, token) => cli([...args, ...(token ? ['--token', token] : [])], { cwd });
  const json = async (args, token) => {
    const { code, stdout, stderr } = await run([...args, '--json'], token);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return JSON.parse(stdout);
  };
  const propose = (tool, args, ...rest) =>
    json(['actions', 'propose', tool, '--args', JSON.stringify(args), ...rest], env.SUPPORT_AGENT_TOKEN);
  const ledger = async () => (await fetch(`${env.SHOP_URL}/ledger`)).json();

  beforeAll(() => copyEmptyPglite(join(cwd, '.secondkey/dev/database/pgdata')).then(startGate), 120_000);

  test('writes a private env file and listens on loopback', async () => {
    expect(statSync(envFile).mode & 0o777).toBe(0o600);
    expect(env.SECONDKEY_URL).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect((await fetch(`${env.SECONDKEY_URL}/readyz`)).status).toBe(200);
  });

  test('names a folder in use, and leaves its env file alone', async () => {
    const before = readFileSync(envFile, 'utf8');
    const { code, stderr } = await run(['dev', '--port', '0']);
    expect({ code, stderr }).toEqual({
      code: 2,
      stderr: expect.stringContaining('.secondkey/dev is in use'),
    });
    expect(readFileSync(envFile, 'utf8')).toBe(before);
  });

  test('the printed commands show the refund, pay it once and verify the log', async () => {
    expect((await paste(printed('show'), { cwd })).stdout).toContain('"amount": 42');
    expect((await paste(printed('approve'), { cwd })).stdout).toMatch(/^Status +executed$/m);
    expect(await paste(printed('reject'), { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not_pending'),
    });
    expect(await ledger()).toMatchObject({ calls: [{ path: '/refunds' }], refunds: [{ cents: 4200 }] });
    expect(await paste(printed('verify'), { cwd })).toMatchObject({ code: 0 });
  });

  test('a restart keeps the data, and proposes a refund only if none waits', async () => {
    const first = env;
    expect((await gate.stop('SIGINT')).code).toBe(0);
    await expect(fetch(`${first.SHOP_URL}/ledger`)).rejects.toThrow();

    const busy = createServer().listen(0, '127.0.0.1');
    await once(busy, 'listening');
    const { port } = busy.address();
    const refused = await run(['dev', '--port', String(port)]).finally(() => busy.close());
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(`Port ${port} is in use`) });

    await startGate();
    const waiting = printed('show');
    await gate.stop();
    await startGate();
    expect(printed('show')).toBe(waiting);
    expect(env).toEqual({ ...first, SECONDKEY_URL: env.SECONDKEY_URL, SHOP_URL: env.SHOP_URL });
    expect((await json(['actions', 'list'])).items.map(({ status }) => status)).toEqual([
      'pending',
      'executed',
    ]);

    expect((await paste(printed('edit'), { cwd })).stdout).toMatch(/^Status +executed$/m);
    expect((await ledger()).refunds.map(({ cents }) => cents)).toEqual([4200, 3000]);
  });

  test('a long argument with hidden characters can be read to its end, and is sent unchanged', async () => {
    const lines = Array.from({ length: 38 }, () => 'pad '.repeat(33));
    const body = [...lines, 'Status  approved', 'a\u200Bb \u202Ec \u001B[2J\u009B\r<b>bold</b> THE-END'].join(
      '\n',
    );
    const args = { to: 'customer@example.com', subject: 'Hello', body };
    const { id, payloadHash } = await propose(
      'send_email',
      args,
      '--context',
      JSON.stringify({ userRequest: body }),
    );

    const { stdout } = await run(['actions', 'show', id]);
    expect(stdout).toContain('a\\u200Bb \\u202Ec \\u001b[2J\\u009B\\r<b>bold</b> THE-END');
    expect(stdout.match(/^Status.*/gm)).toEqual([expect.stringContaining('pending')]);
    for (const report of [['show', id], ['show', id, '--json'], ['list']]) {
      expect((await run(['actions', ...report])).stdout.replaceAll('\n', '')).not.toMatch(/\p{C}/u);
    }

    const approve = (hash) => ['actions', 'approve', id, '--hash', hash, '--wait', '20'];
    expect((await run(approve('0'.repeat(64)), env.SUPPORT_LEAD_TOKEN)).code).toBe(1);
    expect(await json(approve(payloadHash), env.SUPPORT_LEAD_TOKEN)).toMatchObject({
      status: 'executed',
      args,
    });
    expect((await ledger()).emails).toMatchObject([args]);
  });

  test('a halt holds a call until it is lifted, and a held call can be cancelled', async () => {
    const halt = await json(['halt', 'checking the books', '--tool', 'issue_refund']);
    expect((await run(['halt', '--list'])).stdout).toContain(`${halt.id} halts issue_refund for every agent`);
    const small = (amount) => propose('issue_refund', { orderId: 'A-1002', amount }, '--wait', '1');
    const [kept, dropped] = await Promise.all([small(5), small(6)]);
    expect([kept.final, dropped.final]).toEqual([false, false]);
    expect((await json(['actions', 'cancel', dropped.id])).status).toBe('cancelled');

    await json(['resume', halt.id]);
    expect((await json(['actions', 'show', kept.id, '--wait', '30'])).status).toBe('executed');
    expect(await run(['actions', 'resolve', kept.id, 'failed'])).toMatchObject({ code: 1 });
  });

  test('principals are added, changed, disabled and given new tokens', async () => {
    const { token } = await json([
      'principals',
      'add',
      'night-lead',
      '--kind',
      'person',
      '--roles',
      'support, finance',
    ]);
    const update = (...change) => json(['principals', 'update', 'night-lead', ...change]);
    const mayList = async (as) => (await run(['actions', 'list', '--mine'], as)).code === 0;

    expect(await update('--disable')).toMatchObject({ disabled: true, roles: ['support', 'finance'] });
    expect(await mayList(token)).toBe(false);
    expect(await update('--enable', '--roles', '')).toMatchObject({ disabled: false, roles: [] });
    const rotated = await json(['principals', 'rotate', 'night-lead']);
    expect([await mayList(token), await mayList(rotated.token)]).toEqual([false, true]);
    expect((await run(['principals', 'list'])).stdout).toMatch(/^night-lead +person +- +0 +enabled +- +-$/m);
  });
});
