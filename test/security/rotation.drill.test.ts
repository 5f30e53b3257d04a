import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import {
  generateKey,
  kinds,
  peekStatement,
  randomHex,
  sha256,
  signingKey,
  signRecord,
  stepsOf,
} from '@secondkey/protocol';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { TestGate, ok, services, unique, until } from '../support/index.ts';

const gate = new TestGate('kafka', inject('servers'));
beforeAll(() => gate.open(), 120_000);
afterAll(() => gate.close());

const file = (name) => join(gate.env.SECONDKEY_KEYS, name);
const keyOf = (service) => signingKey(readFileSync(file(`${service}.key`), 'utf8'));
const trusted = () => JSON.parse(readFileSync(file('trusted.json'), 'utf8'));
const signerOf = (jws) => JSON.parse(Buffer.from(jws.split('.')[0], 'base64url')).kid;
/** An entry's statement, and those of the policy service that it holds. */
const statementsOf = ({ fields, statement: { type, claims } }) => [
  fields.statement,
  ...(type === kinds.action.type ? stepsOf(claims).flatMap(({ evaluation }) => evaluation ?? []) : []),
];
const verify = async () => JSON.parse((await gate.cli(['audit', 'verify', '--json'])).stdout);

async function keys(...args) {
  const { code, stderr } = await gate.cli(['keys', ...args]);
  return code === 0 ? 'done' : stderr;
}

/** Publishes a record as the policy service, and gives its subject. */
async function publishPolicy(key, at) {
  const text = unique('text');
  const version = sha256(text);
  const draft = { subject: version, tenant: null, at, data: { text }, claims: { version } };
  const record = signRecord({ deployment: gate.deployment, writer: 'policy', key }, kinds.policy, draft);
  const headers = { 'secondkey-statement': record.statement };
  await gate.topics.publish('verdicts', { key: version, value: record.body, headers });
  return version;
}

/** Publishes a revision that holds a direct verdict by this key, and gives its subject. */
async function publishJudged(key) {
  const { deployment } = gate;
  const about = { subject: `act_${randomHex()}`, tenant: 'default', at: Date.now(), data: {} };
  const verdict = signRecord({ deployment, writer: 'policy', key }, kinds.verdict, { ...about, claims: {} });
  const steps = [{ status: 'proposed' }];
  const blocked = { revision: 1, status: 'blocked', code: null, agent: 'agent', payloadHash: sha256('') };
  const { body, statement } = signRecord(
    { deployment, writer: 'approval', key: keyOf('approval') },
    kinds.action,
    {
      ...about,
      claims: { ...blocked, evaluation: verdict.statement, steps },
    },
  );
  const headers = { 'secondkey-statement': statement };
  await gate.topics.publish('decisions', { key: about.subject, value: body, headers });
  return about.subject;
}

const loggedOf = async (subjects) => {
  await gate.topics.drained();
  const logged = (await gate.log()).map(({ statement }) => statement.subject);
  return subjects.map((subject) => logged.includes(subject));
};

test('every key is rotated under load, and nothing is lost, repeated or restarted', async () => {
  const { agent, support } = await gate.team();
  const old = Object.fromEntries(services.map((service) => [service, keyOf(service)]));
  const before = Date.now();
  await gate.anchor();

  const rotated = new AbortController();
  const outcomes = [];
  async function load() {
    while (!rotated.signal.aborted) {
      const action = await agent.refund(gate.shop.addOrder(), 200);
      await support.approve(action);
      outcomes.push(await agent.settled(action));
      await setTimeout(400);
    }
  }
  const loading = Promise.all([load(), load(), load()]);
  try {
    expect(await keys('use', 'audit')).toContain('First: keys add audit');
    for (const service of services) expect(await keys('add', service)).toBe('done');
    expect(await keys('add', 'audit')).toContain('Next: keys use audit');
    expect(await keys('retire', 'audit')).toContain('First: keys use audit');
    for (const service of services) expect(await keys('use', service)).toBe('done');
    expect(await keys('add', 'audit')).toContain('Next: keys retire audit');
    for (const service of services) expect(await keys('retire', service)).toBe('done');
    // Each of the three loads may have one under way, so the fourth began under the new keys.
    const ended = outcomes.length;
    await until('more have run', () => outcomes.length > ended + 3);
  } finally {
    rotated.abort();
    await loading;
  }

  expect(new Set(outcomes.map(({ status }) => status))).toEqual(new Set(['executed']));
  expect(gate.shop.callsWith('order')).toHaveLength(outcomes.length);
  await gate.topics.drained();
  const log = await gate.log();
  expect(log.filter(({ statement }) => statement.type === kinds.setAside.type)).toEqual([]);
  for (const service of services) {
    const used = new Set(
      log
        .flatMap(statementsOf)
        .filter((jws) => peekStatement(jws).writer === service)
        .map(signerOf),
    );
    expect([...used]).toEqual([old[service].publicKey, ...trusted()[service]]);
  }

  const prove = () => ok(gate.root.send('GET', `/v1/actions/${outcomes[0].id}/proof`));
  expect(signerOf((await prove()).signature)).toBe(keyOf('audit').publicKey);

  // A new process finds the last anchor, which the retired key signed.
  await gate.stop('audit');
  await gate.start('audit');
  await gate.anchor();
  expect(gate.process('audit').log).not.toContain('passed over');
  expect(await verify()).toMatchObject({ valid: true, actions: outcomes.length, unanchored: 0, inFlight: 0 });

  writeFileSync(join(gate.dir, 'proof.json'), JSON.stringify(await prove()));
  expect(await gate.cli(['audit', 'verify', 'proof.json'])).toMatchObject({ code: 0 });

  const late = [await publishPolicy(old.policy, before), await publishPolicy(old.policy, Date.now())];
  expect(await loggedOf(late)).toEqual([true, false]);
}, 360_000);

test('a record that comes before its key has been loaded is logged, after the key', async () => {
  const key = signingKey(generateKey());
  writeFileSync(
    file('trusted.json'),
    JSON.stringify({ ...trusted(), policy: [...trusted().policy, key.publicKey] }),
  );
  expect(await loggedOf([await publishPolicy(key, Date.now())])).toEqual([true]);
  expect(await verify()).toMatchObject({ valid: true });
}, 60_000);

test('a key that is still in use is retired only as stolen, and then nothing of it is believed', async () => {
  const old = keyOf('policy');
  const before = Date.now();
  expect([await keys('add', 'policy'), await keys('use', 'policy')]).toEqual(['done', 'done']);
  await setTimeout(2000);
  for (const publish of [publishJudged, publishPolicy]) {
    expect(await loggedOf([await publish(old, Date.now())])).toEqual([true]);
    expect(await keys('retire', 'policy')).toContain('still signs with the old key');
  }
  expect(await keys('retire', 'policy', '--stolen')).toBe('done');
  await until('the log has the retirement', async () =>
    (await gate.log()).some(({ statement }) =>
      statement.claims.retired?.some(({ key }) => key === old.publicKey),
    ),
  );
  expect(await loggedOf([await publishPolicy(old, before)])).toEqual([false]);
}, 90_000);

test('the audit service will not start on a key that the log has not introduced', async () => {
  await gate.stop('audit');
  expect(await keys('add', 'audit')).toBe('done');
  copyFileSync(file('audit.next.key'), file('audit.key'));
  await expect(gate.start('audit')).rejects.toThrow('The log has not introduced audit.key');
}, 60_000);
