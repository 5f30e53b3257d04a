import { randomBytes, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, readEnv, start, tempDir } from '../packages/cli/test/cli.ts';
import { cutPower } from './support/power-cut.js';

test.runIf(process.platform === 'linux')(
  "a developer's gate loses nothing acknowledged in a power cut",
  { timeout: 600_000 },
  async () => {
    const [root, disk] = [tempDir(), tempDir()];
    const dir = join(root, '.secondkey/dev');
    const dev = ['dev', '--example', '--port', '0', '--dir', dir];
    const client = (...args) => cli(['--dotenv', join(dir, 'env'), ...args]);
    const NODE_OPTIONS = `--import=${new URL('support/power-cut.js', import.meta.url).href}`;
    let gate = await start(dev, { env: { NODE_OPTIONS, POWER_CUT_ROOT: root, POWER_CUT_DISK: disk } });
    const { SUPPORT_AGENT_TOKEN: token, SECONDKEY_ANCHORS: anchors } = readEnv(join(dir, 'env'));

    const ask = (path, body) =>
      fetch(readEnv(join(dir, 'env')).SECONDKEY_URL + path, {
        headers: {
          authorization: `Bearer ${token}`,
          'content-type': 'application/json',
          'idempotency-key': randomUUID(),
        },
        ...(body && { method: 'POST', body: JSON.stringify(body) }),
      });
    const acknowledged = [];
    async function propose(bytes) {
      const args = { to: 'customer@example.com', subject: 'Hello', body: randomBytes(bytes).toString('hex') };
      const answer = await ask('/v1/actions', { tool: 'send_email', args });
      expect(answer.ok).toBe(true);
      acknowledged.push({ id: (await answer.json()).id, args });
    }

    // Some calls are left only in the tables' files, and the later ones only in the log.
    const segments = () => readdirSync(join(dir, 'database/pgdata/pg_wal'));
    const [first] = segments().filter((name) => /^\d/.test(name));
    while (segments().includes(first) && acknowledged.length < 500) await propose(100_000);
    expect(segments()).not.toContain(first);
    expect(await client('audit', 'anchor')).toMatchObject({ code: 0 });
    const files = ['deployment', 'admin-token', 'env'].map((name) => join(dir, name));
    for (const folder of [join(dir, 'keys'), anchors])
      files.push(...readdirSync(folder).map((name) => join(folder, name)));
    const contents = () => files.map((file) => readFileSync(file, 'utf8'));
    const before = contents();
    for (let count = 0; count < 5; count++) await propose(100);

    await gate.stop('SIGKILL');
    cutPower(root, disk);
    expect(contents()).toEqual(before);
    gate = await start(dev, {});
    for (const action of acknowledged)
      expect(await (await ask(`/v1/actions/${action.id}`)).json()).toMatchObject(action);
    expect(await client('audit', 'verify')).toMatchObject({ code: 0 });
    await gate.stop();
  },
);
