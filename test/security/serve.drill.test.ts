import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { CreateBucketCommand, ListObjectsV2Command } from '@aws-sdk/client-s3';
import { sha256 } from '@secondkey/protocol';
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from 'vitest';
import { ensureDeployment } from '../../packages/cli/src/deployment.ts';
import { bucketOf } from '../support/bucket.ts';
import { Daemon, freePort, TestGate, unique } from '../support/index.ts';

const gate = new TestGate('serve', inject('servers'));
let development;
beforeAll(async () => {
  await gate.open({ start: false });
  development = await ensureDeployment(join(gate.dir, 'dev'), { development: true });
});
afterAll(() => gate.close());

const database = (login) => Object.assign(new URL(gate.databaseUrl), login).href;

async function serve(args, env) {
  const daemon = new Daemon(
    ['serve', ...args],
    { ...gate.env, ...env },
    gate.dir,
    Number(new URL(gate.url).port),
  );
  onTestFinished(() => daemon.stop('SIGKILL'));
  await daemon.start();
}

async function unlockedBucket() {
  const env = { SECONDKEY_ANCHORS: `s3://${unique('unlocked')}` };
  const { s3, Bucket } = bucketOf({ ...gate.env, ...env });
  await s3.send(new CreateBucketCommand({ Bucket }));
  return { env, objects: async () => (await s3.send(new ListObjectsV2Command({ Bucket }))).KeyCount };
}

test('serve names every setting that is for development only, and no secret', async () => {
  const secretFile = join(gate.dir, 'secret');
  writeFileSync(secretFile, 'minioadmin\r\n');
  const { code, stderr } = await gate.cli(['serve'], {
    ...development,
    SECONDKEY_DATABASE_URL: database({ password: 'postgres' }),
    SECONDKEY_AUDIT_DATABASE_URL: database({ username: 'a%40b', password: 'a%40b' }),
    AWS_SECRET_ACCESS_KEY: '',
    AWS_SECRET_ACCESS_KEY_FILE: secretFile,
    SECONDKEY_ANCHORS: join(gate.dir, 'anchors'),
  });
  expect(code).toBe(2);
  for (const cause of [
    'SECONDKEY_DATABASE_URL holds',
    'SECONDKEY_AUDIT_DATABASE_URL holds',
    'AWS_SECRET_ACCESS_KEY holds',
    'audit.key was made by dev',
    'token was made by dev',
    'is a folder',
  ]) {
    expect(stderr).toContain(cause);
  }
  expect(stderr).not.toMatch(/minioadmin|sk2_/);
});

test('serve refuses a well-known admin token', async () => {
  await expect(serve([], { SECONDKEY_ADMIN_TOKEN_HASH: sha256('sk2_changeme') })).rejects.toThrow(
    'well-known',
  );
});

test('serve takes a folder when asked to, whatever other _FILE variables there are', async () => {
  const env = {
    SECONDKEY_ANCHORS: join(gate.dir, 'anchors'),
    SSL_CERT: 'x',
    SSL_CERT_FILE: join(gate.dir, 'none'),
  };
  await serve(['--allow-folder-anchors'], env);
  expect(await gate.anchor()).toMatchObject({ lockedUntil: null });
}, 60_000);

test('serve refuses a bucket without object lock', async () => {
  await expect(serve([], (await unlockedBucket()).env)).rejects.toThrow('has no object lock');
}, 60_000);

test('a bucket that was out of reach at the start, and has no lock, gets no anchor', async () => {
  const { env, objects } = await unlockedBucket();
  const port = await freePort();
  await serve([], { ...env, SECONDKEY_S3_ENDPOINT: `http://127.0.0.1:${port}` });

  const minio = new URL(gate.env.SECONDKEY_S3_ENDPOINT);
  const relay = createServer((client) =>
    pipeline(client, connect(minio.port, minio.hostname), client, () => {}),
  );
  onTestFinished(() => void relay.close());
  await once(relay.listen(port, '127.0.0.1'), 'listening');
  await expect(gate.anchor()).rejects.toThrow('has no object lock');
  expect(await objects()).toBe(0);
}, 60_000);
