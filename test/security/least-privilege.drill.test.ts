import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as S3 from '@aws-sdk/client-s3';
import { kafkaClient, lagOf, replayTopics } from '@secondkey/kafka';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { condaPackage, install } from '../../packages/stack/src/native/install.ts';
import access from '../../packages/cli/src/kafka-acls.json';
import { startSecureKafka } from '../../infra/testing/secure-kafka.ts';
import { bucketOf } from '../support/bucket.ts';
import { Daemon, freePort, TestGate, runCli, services, unique, withPostgres } from '../support/index.ts';

// The gate supplies keys, a shop, a database and a bucket. Its services are run here, with less.
const gate = new TestGate('serve', inject('servers'));
const users = [...services, 'notifier', 'recovery']
  .map((name) => `secondkey.${name}`)
  .concat('admin', 'agents', 'inbox');
const passwords = Object.fromEntries(users.map((user) => [user, unique('password')]));
const stateful = ['approval', 'executor', 'audit'];
const roles = {};
const bucketUsers = {};
const undo = [];
let broker;

function inFile(text) {
  const path = join(gate.dir, unique('secret'));
  writeFileSync(path, `${text}\n`);
  return path;
}

const kafkaEnv = (user) => ({
  SECONDKEY_KAFKA_BROKERS: broker.brokers,
  SECONDKEY_KAFKA_CA: readFileSync(broker.files.ca, 'utf8'),
  SECONDKEY_KAFKA_CERT: readFileSync(broker.files.cert, 'utf8'),
  SECONDKEY_KAFKA_KEY: readFileSync(broker.files.key, 'utf8'),
  SECONDKEY_KAFKA_USERNAME: user,
  SECONDKEY_KAFKA_PASSWORD: passwords[user],
});

const fromFiles = (env) =>
  Object.fromEntries(Object.entries(env).map(([name, value]) => [`${name}_FILE`, inFile(value)]));

async function addBucketUsers() {
  const { SECONDKEY_S3_ENDPOINT, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY } = gate.env;
  const folder = await install(
    condaPackage('minio-client', '2025'),
    console.error,
    new AbortController().signal,
  );
  const MC_HOST_own = SECONDKEY_S3_ENDPOINT.replace('//', `//${AWS_ACCESS_KEY_ID}:${AWS_SECRET_ACCESS_KEY}@`);
  const mc = (...args) =>
    execFileSync(join(folder, 'env/bin/mc'), ['admin', ...args], { env: { HOME: gate.dir, MC_HOST_own } });
  for (const kind of ['writer', 'reader']) {
    const [name, secret] = [unique(kind), unique('secret')];
    const policy = readFileSync(new URL(`../../infra/security/bucket-${kind}.json`, import.meta.url), 'utf8');
    mc(
      'policy',
      'create',
      'own',
      name,
      inFile(policy.replaceAll('secondkey-anchors', bucketOf(gate.env).Bucket)),
    );
    undo.push(() => mc('policy', 'remove', 'own', name));
    mc('user', 'add', 'own', name, secret);
    undo.push(() => mc('user', 'remove', 'own', name));
    mc('policy', 'attach', 'own', name, '--user', name);
    bucketUsers[kind] = { AWS_ACCESS_KEY_ID: name, AWS_SECRET_ACCESS_KEY: secret };
  }
}

beforeAll(async () => {
  await gate.open({ start: false });
  undo.push(() => gate.close());
  broker = await startSecureKafka(join(gate.dir, 'kafka'), passwords);
  undo.push(() => broker.stop());
  await addBucketUsers();

  const urlVariable = (service) => `SECONDKEY_${service.toUpperCase()}_DATABASE_URL`;
  const admin = (text) => withPostgres(gate.databaseUrl, (sql) => sql(text));
  await admin(`DROP SCHEMA ${stateful.join(', ')} CASCADE`);
  for (const service of stateful) {
    const username = `${bucketOf(gate.env).Bucket}_${service}`;
    roles[service] = Object.assign(new URL(gate.databaseUrl), {
      username,
      password: unique('password'),
    }).href;
  }
  const setup = await gate.cli(['setup', '--acls', '--platform', 'agents', '--frontend', 'inbox'], {
    ...kafkaEnv('admin'),
    ...Object.fromEntries(stateful.map((service) => [urlVariable(service), roles[service]])),
  });
  expect(setup).toMatchObject({ code: 0, stdout: expect.stringContaining('ACLs:     ready') });

  const ports = { approval: Number(new URL(gate.url).port) };
  for (const service of services) ports[service] ??= await freePort();
  const open = Object.entries(gate.env).filter(
    ([name]) => !/DATABASE_URL|_TOKEN$|AUDIT_KEY|^AWS_.*KEY/.test(name),
  );
  const secrets = { audit: bucketUsers.writer, policy: { SHOP_TOKEN: gate.shop.token } };
  secrets.executor = secrets.policy;
  const daemons = services.map((service) => {
    const env = {
      ...Object.fromEntries(open),
      ...Object.fromEntries(
        services.map((name) => [`SECONDKEY_${name.toUpperCase()}_URL`, `http://127.0.0.1:${ports[name]}`]),
      ),
      ...fromFiles({
        ...kafkaEnv(`secondkey.${service}`),
        ...secrets[service],
        ...(roles[service] && { [urlVariable(service)]: roles[service] }),
      }),
    };
    return new Daemon(['serve', service], env, gate.dir, ports[service]);
  });
  undo.push(() => Promise.all(daemons.map((daemon) => daemon.stop('SIGKILL'))));
  await Promise.all(daemons.map((daemon) => daemon.start()));
}, 240_000);

afterAll(async () => {
  for (const task of undo.toReversed()) await task();
});

test('an action is approved, run, anchored and verified, with every secret in a file', async () => {
  const { agent, support } = await gate.team();
  const action = await agent.refund(gate.shop.addOrder(), 200);
  expect((await support.approve(action)).status).toBe(200);
  const settled = await agent.settled(action);
  expect(settled.status).toBe('executed');
  await gate.logged(settled);
  await gate.anchor();
  const verified = await gate.cli(['audit', 'verify', '--json'], bucketUsers.reader);
  expect(JSON.parse(verified.stdout)).toMatchObject({ valid: true, actions: 1, weakAnchors: [] });
}, 60_000);

describe.concurrent('Kafka', () => {
  const topics = ['proposals', 'decisions', 'verdicts', 'executions', 'notices'];
  const retry = { retries: 0 };

  async function asAdminClient(env, work) {
    const admin = kafkaClient(env).kafka.admin({ retry });
    try {
      await admin.connect();
      return await work(admin);
    } finally {
      await admin.disconnect();
    }
  }

  /** Any other fault fails the test. */
  const isAllowed = (attempt) =>
    attempt.then(
      () => true,
      (error) => {
        if (/AUTHORIZATION_FAILED/.test(error.type ?? error.cause?.type ?? error.errors?.[0].type))
          return false;
        throw error;
      },
    );

  async function allowedOf(names, attempt) {
    const allowed = [];
    for (const name of names) if (await isAllowed(attempt(name))) allowed.push(name);
    return allowed;
  }

  async function write(user, topic) {
    const producer = kafkaClient(kafkaEnv(user)).kafka.producer({ retry, allowAutoTopicCreation: false });
    await producer.connect();
    await producer
      .send({ topic: `secondkey.${topic}`, messages: [{ value: '' }] })
      .finally(() => producer.disconnect());
  }

  async function read(user, groupId, topic) {
    const consumer = kafkaClient(kafkaEnv(user)).kafka.consumer({
      groupId,
      maxWaitTimeInMs: 50,
      allowAutoTopicCreation: false,
      retry: { ...retry, restartOnFailure: async () => false },
    });
    const fetched = new Promise((resolve, reject) => {
      consumer.on(consumer.events.FETCH, resolve);
      consumer.on(consumer.events.CRASH, ({ payload }) => reject(payload.error));
    });
    const start = async () => {
      await consumer.connect();
      await consumer.subscribe({ topics: [`secondkey.${topic}`] });
      await consumer.run({ autoCommit: false, eachMessage: async () => {} });
    };
    await Promise.all([fetched, start()]).finally(() => consumer.disconnect());
  }

  /** kafkajs reports a refused group as one without a coordinator, so a superuser shows that it has one. */
  async function expectShutOut(user, groupId) {
    await asAdminClient(kafkaEnv('admin'), (admin) => admin.describeGroups([groupId]));
    await expect(read(user, groupId, 'decisions')).rejects.toThrow('Failed to find group coordinator');
  }

  // First, as kafkajs spends ten seconds on a failing handshake while the other tests run.
  test.each([
    ['a wrong password', { SECONDKEY_KAFKA_PASSWORD: 'wrong' }, /Authentication failed/],
    ['a broker that no known CA vouches for', { SECONDKEY_KAFKA_CA: '' }, /unable to verify/],
    [
      'no client certificate',
      { SECONDKEY_KAFKA_CERT: '', SECONDKEY_KAFKA_KEY: '' },
      /certificate|Closed|EPIPE|RESET/,
    ],
    ['a path in place of PEM', { SECONDKEY_KAFKA_CA: 'ca.crt' }, /add _FILE/],
    ['a user with no password', { SECONDKEY_KAFKA_PASSWORD: '' }, /Set both/],
  ])('%s gets no connection', async (_, change, cause) => {
    const env = { ...kafkaEnv('inbox'), ...change };
    await expect(asAdminClient(env, (admin) => admin.listTopics())).rejects.toThrow(cause);
  });

  test.each([
    ['secondkey.approval', ['decisions'], ['proposals', 'decisions', 'verdicts', 'executions']],
    ['secondkey.policy', ['verdicts'], ['decisions', 'verdicts']],
    ['secondkey.executor', ['executions'], ['decisions', 'executions']],
    ['secondkey.audit', [], ['decisions', 'verdicts', 'executions', 'notices']],
    ['secondkey.notifier', ['notices'], ['decisions', 'notices']],
    ['secondkey.recovery', [], ['decisions', 'verdicts', 'executions', 'notices']],
    ['agents', ['proposals'], ['proposals', 'decisions']],
    ['inbox', [], ['decisions']],
  ])('%s writes %j, and sees only %j', { timeout: 60_000 }, async (user, writes, sees) => {
    expect(await allowedOf(topics, (topic) => write(user, topic))).toEqual(writes);
    const visible = await asAdminClient(kafkaEnv(user), (admin) => admin.listTopics());
    expect(visible.sort()).toEqual(sees.map((topic) => `secondkey.${topic}`).sort());
  });

  test('a platform and a frontend read decisions alone, in their own groups alone', async () => {
    for (const user of ['agents', 'inbox']) {
      const readable = await allowedOf(['proposals', 'decisions'], (topic) =>
        read(user, `${user}.${topic}`, topic),
      );
      expect(readable).toEqual(['decisions']);
    }
    for (const group of ['secondkey.executor', 'inbox.decisions']) await expectShutOut('agents', group);
  });

  test("recovery reads the topics back, and cannot join a service's group", async () => {
    const records = [];
    await replayTopics(
      kafkaEnv('secondkey.recovery'),
      topics.slice(1),
      async (more) => void records.push(...more),
    );
    expect(records).not.toEqual([]);
    await expectShutOut('secondkey.recovery', 'secondkey.audit');
  });

  test.each(services)('%s can ask for its own offsets, as lag and gaps need', async (service) => {
    const name = `secondkey.${service}`;
    const reads = access.services[service].reads.map((topic) => `secondkey.${topic}`);
    expect(await lagOf(kafkaClient(kafkaEnv(name)).kafka, name, reads)).toHaveLength(reads.length);
  });

  test('a service cannot delete its topic', async () => {
    const remove = (admin) => admin.deleteTopics({ topics: ['secondkey.decisions'] });
    expect(await isAllowed(asAdminClient(kafkaEnv('secondkey.approval'), remove))).toBe(false);
  });

  test("setup refuses a user whose groups would include the services'", async () => {
    const { stderr } = await gate.cli(['setup', '--frontend', 'secondkey'], kafkaEnv('admin'));
    expect(stderr).toContain('Cannot give "secondkey" access');
  });
});

describe('Postgres', () => {
  test.each(stateful)('the %s role reaches its own schema and nothing else', async (service) => {
    const others = stateful.filter((other) => other !== service);
    await withPostgres(roles[service], async (sql) => {
      expect(await sql(`TABLE ${service}.migrations`)).not.toEqual([]);
      for (const text of [
        ...others.flatMap((other) => [
          `TABLE ${other}.migrations`,
          `DELETE FROM ${other}.migrations WHERE false`,
          `CREATE TABLE ${other}.more ()`,
          `SET ROLE ${new URL(roles[other]).username}`,
        ]),
        'CREATE SCHEMA more',
        'CREATE TABLE public.more ()',
        `CREATE ROLE ${unique('role')}`,
      ]) {
        await expect(sql(text), text).rejects.toMatchObject({ code: '42501' });
      }
    });
  });

  test('setup refuses a role that can make roles', async () => {
    const username = unique('role');
    await withPostgres(gate.databaseUrl, (sql) => sql(`CREATE ROLE ${username} CREATEROLE`));
    undo.push(() => withPostgres(gate.databaseUrl, (sql) => sql(`DROP ROLE ${username}`)));
    const SECONDKEY_APPROVAL_DATABASE_URL = Object.assign(new URL(roles.approval), { username }).href;
    const { stderr } = await runCli(['setup'], { ...gate.env, SECONDKEY_APPROVAL_DATABASE_URL }, gate.dir);
    expect(stderr).toContain('can reach beyond one schema');
  });
});

test.each(['writer', 'reader'])("the bucket's %s cannot remove, unlock or add unlocked", async (kind) => {
  const { name: Key } = await gate.anchor();
  const { s3, Bucket } = bucketOf({ ...gate.env, ...bucketUsers[kind] });
  const put = (ObjectLockMode) =>
    new S3.PutObjectCommand({
      Bucket,
      Key: unique('note'),
      Body: 'text',
      ...(ObjectLockMode && { ObjectLockMode, ObjectLockRetainUntilDate: new Date(Date.now() + 60_000) }),
    });
  const { VersionId } = await s3.send(new S3.HeadObjectCommand({ Bucket, Key }));
  for (const command of [
    new S3.DeleteObjectCommand({ Bucket, Key }),
    new S3.DeleteObjectCommand({ Bucket, Key, VersionId }),
    new S3.PutBucketVersioningCommand({ Bucket, VersioningConfiguration: { Status: 'Suspended' } }),
    new S3.PutObjectLockConfigurationCommand({
      Bucket,
      ObjectLockConfiguration: { ObjectLockEnabled: 'Enabled' },
    }),
    new S3.CreateBucketCommand({ Bucket: unique('other') }),
    put(),
    put('GOVERNANCE'),
    ...(kind === 'reader' ? [put('COMPLIANCE')] : []),
  ]) {
    await expect(s3.send(command), command.constructor.name).rejects.toMatchObject({ name: 'AccessDenied' });
  }
});
