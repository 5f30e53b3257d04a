import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv, promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { condaPackage, install } from '../../packages/stack/src/native/install.ts';
import {
  Client,
  ok,
  runCli,
  Shop,
  Topics,
  testPolicy,
  unique,
  until,
  withPostgres,
} from '../support/index.ts';
import { podsOf, selects } from './pods.ts';

const run = promisify(execFile);
const chart = join(import.meta.dirname, '../../infra/helm/secondkey');
const manual = readFileSync(join(import.meta.dirname, '../../docs/kubernetes.md'), 'utf8');
const sample = parse(/```yaml\n(.*?)```/s.exec(manual)[1]);
const dir = mkdtempSync(join(tmpdir(), 'secondkey-chart-'));
afterAll(() => rmSync(dir, { recursive: true }));

const validator = {
  name: 'kubernetes-validate-1.37.0',
  async fetch(folder) {
    await run('python3', ['-m', 'venv', folder]);
    await run(join(folder, 'bin/python'), ['-m', 'pip', 'install', '--quiet', 'kubernetes-validate==1.37.0']);
  },
};
let helmFolder, validatorFolder;
beforeAll(async () => {
  const get = (download) => install(download, () => {}, AbortSignal.timeout(300_000));
  [helmFolder, validatorFolder] = await Promise.all(
    [condaPackage('kubernetes-helm', '4.2'), validator].map(get),
  );
}, 300_000);

async function helm(command, values) {
  const file = join(dir, `${unique('values')}.yaml`);
  writeFileSync(file, stringify(values));
  return (await run(join(helmFolder, 'env/bin/helm'), [...command, chart, '--values', file])).stdout;
}
const render = async (values) =>
  parseAllDocuments(await helm(['template', 'secondkey'], values)).map((document) => document.toJS());

const everything = {
  ...sample,
  notifier: true,
  workloads: { executor: { replicas: 0, egress: [{ to: [{ ipBlock: { cidr: '10.0.0.0/8' } }] }] } },
};

test.each([
  ["the manual's values", sample],
  ['one process', { ...sample, kafkaBrokers: [] }],
  ['every option', everything],
])('passes the linter and the Kubernetes schemas with %s', async (_name, values) => {
  expect(await helm(['lint', '--strict'], values)).toContain('0 chart(s) failed');
  const file = join(dir, 'rendered.yaml');
  writeFileSync(file, await helm(['template', 'secondkey'], values));
  const { stdout } = await run(join(validatorFolder, 'bin/kubernetes-validate'), ['--strict', file]);
  expect(stdout.match(/passed/g)).toHaveLength((await render(values)).length);
});

test('lets the approval service ask the executor, with claimAhead', async () => {
  const manifests = await render({ ...sample, claimAhead: true });
  const find = (wanted, name) =>
    manifests.find(({ kind, metadata }) => kind === wanted && metadata.name === name);
  const approval = find('Deployment', 'secondkey-approval');
  expect(approval.spec.template.spec.containers[0].env).toContainEqual({
    name: 'SECONDKEY_EXECUTOR_URL',
    value: 'http://secondkey-executor:8700',
  });
  const [{ from }] = find('NetworkPolicy', 'secondkey-executor').spec.ingress;
  expect(from.some(({ podSelector }) => selects(podSelector.matchLabels, approval))).toBe(true);
});

test('names a value that is missing or misspelt', async () => {
  await expect(render({ ...sample, deployment: '' })).rejects.toThrow('deployment');
  await expect(render({ ...sample, workloads: { aproval: {} } })).rejects.toThrow('aproval');
});

test('lets into each service only those that ask it, and gives it only its own Secret', async () => {
  const manifests = await render({ ...everything, networkPolicy: { clients: [] } });
  const deployments = manifests.filter(({ kind }) => kind === 'Deployment');
  const namesOf = (peers) =>
    deployments
      .filter((each) =>
        peers.some(({ podSelector }) => podSelector && selects(podSelector.matchLabels, each)),
      )
      .map(({ metadata }) => metadata.name.replace('secondkey-', ''));
  const policies = manifests.filter(({ kind }) => kind === 'NetworkPolicy');
  expect(
    Object.fromEntries(
      policies.map(({ metadata, spec }) => [metadata.name, spec.ingress.map(({ from }) => namesOf(from))]),
    ),
  ).toEqual({
    'secondkey-approval': [['executor', 'notifier']],
    'secondkey-policy': [['approval']],
    'secondkey-audit': [['approval']],
    'secondkey-executor': [],
    'secondkey-notifier': [],
    'secondkey-setup-hook': [],
  });
  const named = (among) => among.find(({ metadata }) => metadata.name === 'secondkey-executor');
  expect(namesOf(named(policies).spec.egress.flatMap(({ to }) => to))).toEqual(['approval']);
  expect(named(deployments).spec.replicas).toBe(0);
  for (const { metadata, spec } of deployments)
    expect(JSON.stringify(spec).match(/"secret(Name|KeyRef|Ref)?":[^}]*/g)).toEqual([
      `"secret":{"name":"${metadata.name}"`,
    ]);
});

test("makes the setup Job's network policy before the Job", async () => {
  const hooks = (await render(sample))
    .map(({ kind, metadata: { annotations = {} } }) => [
      kind,
      annotations['helm.sh/hook'],
      Number(annotations['helm.sh/hook-weight'] ?? 0),
    ])
    .filter(([, when]) => when);
  expect(hooks.toSorted((a, b) => a[2] - b[2])).toEqual([
    ['NetworkPolicy', 'pre-install,pre-upgrade', -1],
    ['Job', 'pre-install,pre-upgrade', 0],
  ]);
});

describe.each(['separate services', 'one process'])('as %s', (way) => {
  test('what is rendered sets up, becomes ready, runs a refund and follows its policy', {
    timeout: 120_000,
  }, async () => {
    const {
      SECONDKEY_DATABASE_URL: adminUrl,
      SECONDKEY_KAFKA_BROKERS: brokers,
      ...bucket
    } = inject('servers');
    const [name, home, shop] = [unique('chart'), mkdtempSync(join(dir, 'home-')), new Shop()];
    await Promise.all([shop.start(), runCli(['init'], {}, home)]);
    const read = (path) => readFileSync(join(home, '.secondkey', path), 'utf8');
    const made = parseEnv(read('env'));
    const urlWith = (parts) => Object.assign(new URL(adminUrl), { pathname: name, ...parts }).href;
    const stateful = ['approval', 'executor', 'audit'];
    const roles = stateful.map((service) => ({
      [`SECONDKEY_${service.toUpperCase()}_DATABASE_URL`]: urlWith({
        username: `${name}_${service}`,
        password: unique('pw'),
      }),
    }));
    const variables = {
      approval: { ...roles[0], SECONDKEY_ADMIN_TOKEN_HASH: made.SECONDKEY_ADMIN_TOKEN_HASH },
      policy: { SHOP_URL: shop.url },
      executor: { ...roles[1], SHOP_URL: shop.url, SHOP_TOKEN: shop.token },
      audit: { ...roles[2], ...bucket },
    };
    const dotenv = (...parts) =>
      Object.entries(Object.assign({}, ...parts))
        .map((pair) => pair.join('='))
        .join('\n');
    const secretOf = (...services) => ({
      env: dotenv(...services.map((service) => variables[service])),
      ...Object.fromEntries(services.map((service) => [`${service}.key`, read(`keys/${service}.key`)])),
    });
    const stored = {
      ...Object.fromEntries(
        Object.keys(variables).map((service) => [`secondkey-${service}`, secretOf(service)]),
      ),
      'secondkey-gate': secretOf(...Object.keys(variables)),
      'secondkey-setup': { env: dotenv({ SECONDKEY_DATABASE_URL: urlWith({}) }, ...roles, bucket) },
      'secondkey-trusted': { 'trusted.json': read('keys/trusted.json') },
      'secondkey-policy-file': {
        'secondkey.yaml': testPolicy('first'),
        'reviewers.yaml': 'version: 1\nreviewers: []',
      },
    };
    const manifests = await render({
      ...sample,
      deployment: made.SECONDKEY_DEPLOYMENT,
      anchors: `s3://${name}`,
      kafkaBrokers: way === 'one process' ? [] : brokers.split(','),
      env: { SECONDKEY_TOPIC_PREFIX: name, SECONDKEY_ANCHOR_RETENTION: '1d' },
    });
    const { runJob, daemons, sync } = await podsOf(manifests, stored, home);
    await withPostgres(adminUrl, (sql) => sql(`CREATE DATABASE ${name}`));
    onTestFinished(async () => {
      await Promise.all([shop.stop(), ...Object.values(daemons).map((daemon) => daemon.stop('SIGKILL'))]);
      const topics = new Topics(brokers, name);
      await topics.connect().then(() => topics.remove());
      await withPostgres(adminUrl, async (sql) => {
        await sql(`DROP DATABASE ${name} WITH (FORCE)`);
        await sql(`DROP ROLE IF EXISTS ${stateful.map((service) => `${name}_${service}`).join()}`);
      });
    });

    expect(await runJob()).toMatchObject({ code: 0 });
    await Promise.all(Object.values(daemons).map((daemon) => daemon.start()));
    for (const { metadata, spec } of manifests.filter(({ kind }) => kind === 'Deployment')) {
      const [{ startupProbe, livenessProbe, readinessProbe }] = spec.template.spec.containers;
      for (const { httpGet } of [startupProbe, livenessProbe, readinessProbe])
        expect((await fetch(daemons[metadata.name].url + httpGet.path)).status).toBe(200);
    }

    const { url } = daemons['secondkey-approval'] ?? daemons['secondkey-gate'];
    const root = new Client(url, 'admin', made.SECONDKEY_TOKEN);
    const agent = await root.addPrincipal({ id: 'agent', kind: 'agent' });
    const refund = await agent.refund(shop.addOrder(), 42);
    await ok((await root.addPrincipal({ id: 'lead', kind: 'person', roles: ['support'] })).approve(refund));
    expect([(await agent.settled(refund)).status, shop.effects.length]).toEqual(['executed', 1]);
    expect((await root.send('GET', `/v1/actions/${refund.id}/proof`)).status).toBe(200);

    stored['secondkey-policy-file']['secondkey.yaml'] = testPolicy('second');
    sync();
    await until(
      'the new policy is in force',
      async () => (await agent.propose('probe', {})).reason === 'second',
    );
  });
});
