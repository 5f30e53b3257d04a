import { join } from 'node:path';
import { kinds } from '@secondkey/protocol';
import { expect, test, vi } from 'vitest';
import { outboxTable } from '../src/index.ts';
import { deployment, textRecord } from './deployment.ts';

test('an embedded host keeps unhandled records, its folder to itself, and its migrations forward', async () => {
  const { dir, start } = deployment();
  const embedded = { embeddedDir: join(dir, 'db') };
  let context;
  const writer = (...more) => ({
    name: 'policy',
    migrations: [outboxTable('policy'), ...more],
    start: (given) => void (context = given),
  });
  const reader = (handle) => ({
    name: 'audit',
    start: (given) => given.receive('verdicts', kinds.policy, handle),
  });

  const failing = vi.fn(() => Promise.reject(new Error('down')));
  const first = await start([writer(), reader(failing)], embedded);
  (await context.outbox.add(context.db, [textRecord(context.author, 'kept')])).send();
  await vi.waitFor(() => expect(failing.mock.calls.length).toBeGreaterThan(1), 30_000);
  await expect(start([writer()], embedded)).rejects.toThrow(/in use by another Secondkey process/);
  await first.stop();

  const texts = [];
  const second = await start(
    [writer('CREATE TABLE policy.later ()'), reader(async ({ data }) => texts.push(data.text))],
    embedded,
  );
  await vi.waitFor(async () => expect(await context.db.query('TABLE policy.outbox')).toEqual([]), 30_000);
  expect(texts).toEqual(['kept']);
  expect(await context.db.query('TABLE policy.later')).toEqual([]);
  await second.stop();

  await expect(start([writer()], embedded)).rejects.toThrow(/later release/);
}, 90_000);

test('bad configuration is refused by name', async () => {
  const { start } = deployment();
  const services = [{ name: 'policy', start() {} }];
  await expect(start(services, { env: { SECONDKEY_PORT: 'eighty' } })).rejects.toThrow(/SECONDKEY_PORT/);
  await expect(start(services, { env: { SECONDKEY_DEPLOYMENT: '' } })).rejects.toThrow(
    /SECONDKEY_DEPLOYMENT: not set/,
  );
  const { url } = await start(services);
  await expect(start(services, { env: { SECONDKEY_PORT: new URL(url).port } })).rejects.toThrow(/is in use/);
});
