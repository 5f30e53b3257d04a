// AWS is a stand-in here, as MinIO takes any region and asks for no checksum.
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { openAnchors } from '../src/index.ts';

const dir = mkdtempSync(join(tmpdir(), 'secondkey-aws-'));
const requests = [];
const server = createServer((request, response) => {
  requests.push(request);
  request.resume().on('end', () => response.end());
});
let url;

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${server.address().port}`;
  const profiles = '[default]\nregion = eu-west-1\n[profile audit]\nregion = ap-south-1\n[profile bare]\n';
  writeFileSync(join(dir, 'config'), profiles);
  const env = {
    AWS_CONFIG_FILE: join(dir, 'config'),
    AWS_SHARED_CREDENTIALS_FILE: join(dir, 'credentials'),
    AWS_REGION: undefined,
    AWS_PROFILE: undefined,
    AWS_ENDPOINT_URL_S3: url,
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_REQUEST_CHECKSUM_CALCULATION: 'WHEN_REQUIRED',
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
});
beforeEach(() => void requests.splice(0));
afterAll(() => {
  server.close();
  rmSync(dir, { recursive: true });
});

async function anchor(env) {
  const store = await openAnchors('s3://anchors', {
    AWS_ACCESS_KEY_ID: 'id',
    AWS_SECRET_ACCESS_KEY: 'key',
    ...env,
  });
  await store.put({ size: 1, time: new Date().toISOString() }, 'note', new Date());
  expect(requests).toHaveLength(1);
  return requests[0].headers;
}
const regionUnder = async (env) => (await anchor(env)).authorization.split('/')[2];

test('an anchor has a checksum, even if the SDK is told to send as few as it can', async () => {
  expect(await anchor({})).toHaveProperty('x-amz-checksum-crc32');
});

test.each([
  [{}, 'eu-west-1'],
  [{ AWS_PROFILE: 'audit' }, 'ap-south-1'],
  [{ AWS_PROFILE: 'audit', AWS_REGION: 'ca-central-1' }, 'ca-central-1'],
  [{ AWS_PROFILE: 'bare' }, 'us-east-1'],
])('with %j, the region is %s', async (env, region) => {
  expect(await regionUnder(env)).toBe(region);
});

test.each([
  [{}, 'us-east-1'],
  [{ AWS_PROFILE: 'audit' }, 'ap-south-1'],
])('on another server, with %j, the region is %s', async (env, region) => {
  expect(await regionUnder({ ...env, SECONDKEY_S3_ENDPOINT: url })).toBe(region);
});
