import { randomHex } from '@secondkey/protocol';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { openPostgres } from '../../packages/runtime/src/database/postgres.ts';
import { createLog } from '../../packages/runtime/src/log.ts';
import { createIntake } from '../../services/notifier/src/intake.ts';
import { Daemon, freePort, TestGate, ok, until } from '../support/index.ts';
import { buttonsOf, click, hook, slackAccount, startReceivers } from './receivers.ts';
import { noticesLogged, openWithNotifier } from './setup.ts';

const gate = new TestGate('kafka', inject('servers'));
let out, agent, support, removeFile, db;
let copies = [];

const drained = () => gate.topics.drained({ notifier: ['decisions'] });
const outstanding = (subject) =>
  db.query('SELECT event FROM notifier.deliveries WHERE subject = $1 AND doc IS NOT NULL ORDER BY due', [
    subject,
  ]);

beforeAll(async () => {
  out = await startReceivers();
  ({ agent, support, removeFile } = await openWithNotifier(gate, {
    slack: slackAccount(out),
    routes: [
      { id: 'slack', slack: 'CSUPPORT' },
      { id: 'platform', events: ['asked', 'ended'], webhook: hook(out, 'platform') },
      { id: 'alerts', events: ['security'], webhook: hook(out, 'alerts') },
    ],
  }));
  db = await openPostgres(gate.databaseUrl, createLog('silent'));
  const env = { ...gate.env, SECONDKEY_PUBLIC_URL: 'https://gate.example.com' };
  const copy = async () => new Daemon(['serve', 'notifier'], env, gate.dir, await freePort());
  copies = [await copy(), await copy()];
  await copies[0].start();
}, 120_000);

afterAll(async () => {
  await Promise.all([db?.close(), ...copies.map((copy) => copy.stop('SIGKILL'))]);
  await gate.close();
  await Promise.all([out.stop(), removeFile()]);
});

test("two copies use a click once, wait out Slack's rate limit, and send nothing twice on redelivery", {
  timeout: 90_000,
}, async () => {
  await copies[1].start();
  out.faults.set('/slack/chat.postMessage', (response) => {
    out.faults.clear();
    return response.writeHead(429, { 'retry-after': '2' }).end();
  });
  const action = await agent.propose('in_chat', { what: 'it once' });
  const post = await until('Slack has the message', () => out.slack('postMessage', action.id)[1]);
  const [first, second] = out.at('/slack/chat.postMessage');
  expect(second.at - first.at).toBeGreaterThanOrEqual(2000);
  expect(JSON.stringify(post)).toContain(`https://gate.example.com/actions/${action.id}`);

  const send = click(buttonsOf(post)[1]);
  expect(await Promise.all(copies.map(({ url }) => send(url)))).toEqual([200, 200]);
  expect(await agent.settled(action)).toMatchObject({ status: 'rejected' });
  await until('all four are logged', async () => (await noticesLogged(gate, action.id)).length === 4);

  await gate.topics.redeliver();
  await drained();
  expect(await outstanding(action.id)).toEqual([]);
  expect(out.hooks('platform', action.id).map(({ type }) => type)).toEqual([
    'secondkey.asked',
    'secondkey.ended',
  ]);
  expect(out.slack('update', action.id)).toHaveLength(1);
  expect(out.slack('postEphemeral')).toHaveLength(1);
});

test('an unsigned record raises an alert', async () => {
  await gate.topics.publish('decisions', { key: 'any', value: '{}', headers: {} });
  const alert = await until('it is told', () => out.hooks('alerts', 'set_aside')[0]);
  expect(alert.data.summary).toBe('On decisions: unsigned');
});

test('in either order, the records of an ended action leave no request or reminder', async () => {
  const pending = await agent.propose('in_chat', { what: 'it in any order' });
  const rejected = await ok(support.reject(pending));
  const route = {
    id: 'unserved',
    tenant: 'default',
    channel: 'email',
    events: ['asked', 'reminder', 'ended'],
  };
  const intake = createIntake(
    db,
    { routes: [route], remindBefore: 1000, giveUpAfter: 60_000 },
    () => gate.url,
  );
  const after = async (...revisions) => {
    const id = `act_${randomHex()}`;
    for (const revision of revisions) await intake.follow({ ...revision, id });
    return (await outstanding(id)).map(({ event }) => event);
  };
  expect(await after(pending, pending)).toEqual(['asked', 'reminder']);
  expect(await after(pending, rejected)).toEqual(['ended']);
  expect(await after(rejected, pending)).toEqual(['ended']);
});

test('a delivery outlives kill -9 of the copy that was making it', { timeout: 60_000 }, async () => {
  await copies[1].stop();
  await until(
    'nothing is on its way',
    () => out.hooks('platform', 'it in any order').at(-1).data.action.settled,
  );
  out.faults.set('/platform', () => true);
  const action = await agent.propose('in_chat', { what: 'it after a crash' });
  await until('the attempt has begun', () => out.at('/platform', action.id)[0]);
  await copies[0].stop('SIGKILL');
  out.faults.clear();
  // Readiness waits for Kafka to give up on the dead member, and the delivery does not.
  copies[1].start().catch(() => {});

  const logged = async () =>
    (await noticesLogged(gate, action.id)).filter(({ route }) => route === 'platform');
  const { delivery, outcome } = await until('it is logged', async () => (await logged())[0]);
  expect(outcome).toBe('sent');
  expect(out.at('/platform', action.id).map(({ headers }) => headers['webhook-id'])).toEqual([
    delivery,
    delivery,
  ]);
  expect(await gate.cli(['audit', 'anchor'])).toMatchObject({ code: 0 });
  expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
});
