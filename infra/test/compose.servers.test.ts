import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { mountedPolicy } from '../compose/policy.ts';
import { fillVolumes } from '../compose/volumes.ts';
import { condaPackage, install } from '../../packages/stack/src/native/install.ts';
import { images } from '../testing/containers.ts';

const names = ['approval', 'policy', 'executor', 'audit'];

/** Reading the file needs no engine. */
async function composeConfig(variables = {}) {
  const options = { env: { ...process.env, SECONDKEY_POLICY: '', SECONDKEY_POLICY_DIR: '', ...variables } };
  const args = ['--file', join(import.meta.dirname, '../../docker-compose.yml'), 'config', '--format=json'];
  if (spawnSync('docker', ['compose', 'version']).status === 0)
    return execFileSync('docker', ['compose', ...args], options);
  const folder = await install(
    condaPackage('docker-compose', '5'),
    console.error,
    new AbortController().signal,
  );
  return execFileSync(join(folder, 'env/bin/docker-compose'), args, options);
}

test('Compose accepts the file, which publishes on loopback and shares no volume', {
  timeout: 180_000,
}, async () => {
  const { services } = JSON.parse(String(await composeConfig()));
  for (const [name, image] of Object.entries(images)) expect(services[name].image).toBe(image);
  const published = Object.values<{ ports?: { host_ip: string }[] }>(services).flatMap(
    ({ ports = [] }) => ports,
  );
  expect(published.map((port) => port.host_ip)).toEqual(['127.0.0.1', '127.0.0.1']);
  for (const name of names) {
    const volumes = services[name].volumes.filter(({ type }: { type: string }) => type === 'volume');
    expect(volumes).toMatchObject([{ source: name, read_only: true }]);
  }
});

/** The file that the services would read, with the mount's source standing in for its target. */
async function policyUnder(variables) {
  const { init, policy, executor } = JSON.parse(String(await composeConfig(variables))).services;
  const [mount, ...others] = [init, policy, executor].map(({ volumes }) =>
    volumes.find(({ type }) => type === 'bind'),
  );
  expect(mount).toMatchObject({ target: '/etc/secondkey/policy', read_only: true });
  expect(others).toEqual([mount, mount]);
  return { source: mount.source, file: mountedPolicy(mount.source, init.environment) };
}

test("the policy's folder is mounted only if it is named, and holds no secrets", async () => {
  const examples = join(import.meta.dirname, '../../examples');
  expect(await policyUnder({})).toEqual({ source: examples, file: join(examples, 'refunds.yaml') });

  const dir = mkdtempSync(join(tmpdir(), 'secondkey-policy-'));
  const warn = vi.spyOn(console, 'warn').mockReturnValue();
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const [usual, own] = [join(dir, 'secondkey.yaml'), join(dir, 'own.yaml')];
  writeFileSync(own, '');
  await expect(policyUnder({ SECONDKEY_POLICY_DIR: dir })).rejects.toThrow('has no secondkey.yaml');
  writeFileSync(usual, '');
  expect(await policyUnder({ SECONDKEY_POLICY_DIR: dir })).toEqual({ source: dir, file: usual });
  expect(await policyUnder({ SECONDKEY_POLICY_DIR: dir, SECONDKEY_POLICY: own })).toEqual({
    source: dir,
    file: own,
  });

  writeFileSync(join(dir, 'compose.env'), '');
  await expect(policyUnder({ SECONDKEY_POLICY_DIR: dir })).rejects.toThrow('holds compose.env');
  expect(await policyUnder({ SECONDKEY_POLICY: own })).toEqual({ source: own, file: own });
  expect(warn.mock.calls).toEqual([[expect.stringContaining('SECONDKEY_POLICY_DIR')]]);
});

test('another MinIO image can be named', async () => {
  const { services } = JSON.parse(String(await composeConfig({ SECONDKEY_MINIO_IMAGE: 'mirror/minio:1' })));
  expect(services.minio.image).toBe('mirror/minio:1');
});

test("a service's volume has its own key and credentials, the same at every start", async () => {
  const root = mkdtempSync(join(tmpdir(), 'secondkey-volumes-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const envOf = (name: string) => readFileSync(join(root, name, 'env'), 'utf8');
  await fillVolumes(root, 'policy.yaml');
  const first = names.map(envOf);
  await fillVolumes(root, 'policy.yaml');
  expect(names.map(envOf)).toEqual(first);

  for (const name of names)
    expect(readdirSync(join(root, name)).sort()).toEqual([`${name}.key`, 'env', 'trusted.json'].sort());
  expect(first.map((env) => env.match(/\w+(DATABASE_URL|SECRET_ACCESS_KEY|_TOKEN)(?==)/g)?.sort())).toEqual([
    ['SECONDKEY_APPROVAL_DATABASE_URL'],
    ['SHOP_TOKEN'],
    ['SECONDKEY_EXECUTOR_DATABASE_URL', 'SHOP_TOKEN'],
    ['AWS_SECRET_ACCESS_KEY', 'SECONDKEY_AUDIT_DATABASE_URL'],
  ]);
});
