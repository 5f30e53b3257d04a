import kafkajs from 'kafkajs';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { hook, startReceivers } from '../notifier/receivers.ts';
import { openWithNotifier } from '../notifier/setup.ts';
import { Daemon, freePort, TestGate, until } from '../support/index.ts';

const servers = inject('servers');
const gate = new TestGate('kafka', servers);
const brokers = servers.SECONDKEY_KAFKA_BROKERS.split(',');
const admin = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING }).admin();
let out, agent, removeFile, notifier;

beforeAll(async () => {
  out = await startReceivers();
  gate.env.SECONDKEY_TOPIC_PARTITIONS = '1';
  const routes = [{ id: 'alerts', events: ['security'], webhook: hook(out, 'alerts') }];
  ({ agent, removeFile } = await openWithNotifier(gate, { routes }));
  notifier = new Daemon(['serve', 'notifier'], gate.env, gate.dir, await freePort());
  await admin.connect();
}, 120_000);

afterAll(async () => {
  await Promise.all([notifier?.stop('SIGKILL'), admin.disconnect()]);
  await gate.close();
  await Promise.all([out.stop(), removeFile()]);
});

test('records that retention takes from stopped services are logged, counted, audited and alerted', {
  timeout: 90_000,
}, async () => {
  const topic = `${gate.env.SECONDKEY_TOPIC_PREFIX}.decisions`;
  const end = async () => Number((await admin.fetchTopicOffsets(topic))[0].high);
  await gate.topics.drained();
  await gate.stop('executor');
  const from = await end();
  const { body } = await agent.submit({ tool: 'save_note', args: { text: 'missed' } });
  await until('it is approved', async () => (await agent.read(body)).status === 'approved');
  await gate.logged(await agent.read(body));
  const to = await end();
  await until('the others have committed', async () => {
    const read = ['audit', 'policy'].map((name) =>
      admin.fetchOffsets({ groupId: `${gate.env.SECONDKEY_TOPIC_PREFIX}.${name}`, topics: [topic] }),
    );
    return (await Promise.all(read)).every(([{ partitions }]) => Number(partitions[0].offset) === to);
  });
  await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: '-1' }] });

  // The notifier has never committed.
  await Promise.all([gate.start('executor'), notifier.start()]);
  const executor = gate.process('executor');
  expect(executor.log).toMatch(/"level":(50|"error").*The executor service missed 2 records/);
  expect(await (await fetch(`${executor.url}/metrics`)).text()).toContain(
    `secondkey_kafka_gap_records_total{topic="${topic}"} 2`,
  );
  await until('the alert is sent', () =>
    JSON.stringify(out.at('/alerts')).includes(`notifier service missed ${to} records`),
  );

  await gate.logged(await agent.propose('save_note', { text: 'after' }));
  const { stdout } = await gate.cli(['audit', 'verify']);
  expect(stdout).toContain(
    `The executor service missed 2 records on partition 0 of ${topic}, from offset ${from}`,
  );
  expect(stdout).toContain(`The notifier service missed ${to} records`);
  expect(gate.shop.callsWith('missed')).toEqual([]);
  expect(await agent.read(body)).toMatchObject({ status: 'approved' });
});
