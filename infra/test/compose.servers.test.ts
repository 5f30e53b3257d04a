import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { fillVolumes } from '../compose/volumes.ts';
import { condaPackage, install } from '../native/install.ts';
import { images } from '../testing/containers.ts';

const names = ['approval', 'policy', 'executor', 'audit'];

/** Reading the file needs no engine. */
async function composeConfig() {
  const args = ['--file', join(import.meta.dirname, '../../docker-compose.yml'), 'config', '--format=json'];
  if (spawnSync('docker', ['compose', 'version']).status === 0)
    return execFileSync('docker', ['compose', ...args]);
  const folder = await install(
    condaPackage('docker-compose', '5'),
    console.error,
    new AbortController().signal,
  );
  return execFileSync(join(folder, 'env/bin/docker-compose'), args);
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

test("a service's volume has its own key and credentials, the same at every start", async () => {
  const root = mkdtempSync(join(tmpdir(), 'secondkey-volumes-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const envOf = (name: string) => readFileSync(join(root, name, 'env'), 'utf8');
  await fillVolumes(root);
  const first = names.map(envOf);
  await fillVolumes(root);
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
