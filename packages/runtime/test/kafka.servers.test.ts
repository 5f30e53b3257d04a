import { asOutage } from '@secondkey/async';
import { setupTopics } from '@secondkey/kafka';
import { kinds, randomHex } from '@secondkey/protocol';
import { expect, inject, test, vi } from 'vitest';
import { topicWith } from '../../kafka/test/support.ts';
import { deployment, textRecord } from './deployment.ts';

test('an offset is committed only once every record before it has been handled or given up', async () => {
  const { env, start } = deployment({
    SECONDKEY_KAFKA_BROKERS: inject('servers').SECONDKEY_KAFKA_BROKERS,
    SECONDKEY_TOPIC_PREFIX: `runtime-${randomHex()}`,
    SECONDKEY_TOPIC_PARTITIONS: '1',
  });
  await setupTopics(env);
  let writer;
  await start([{ name: 'policy', start: (context) => void (writer = context) }]);
  const publish = (text) => writer.publish(textRecord(writer.author, text));

  async function read(isStuck = () => false) {
    const texts = [];
    const handle = async ({ data: { text } }) => {
      if (isStuck(text)) throw asOutage(new Error('stuck'));
      if (text === 'poison') throw new TypeError('poison');
      texts.push(text);
    };
    const host = await start([
      { name: 'audit', start: (context) => context.receive('verdicts', kinds.policy, handle) },
    ]);
    const hears = (...expected) => vi.waitFor(() => expect(texts).toEqual(expected), 10_000);
    return { host, hears };
  }

  const first = await read((text) => text === 'stuck');
  await publish('poison');
  await publish('before');
  await first.hears('before');
  const scrape = async () => (await fetch(`${first.host.url}/metrics`)).text();
  await vi.waitFor(async () => expect(await scrape()).toMatch(/given_up_total\S+ 1/), {
    timeout: 20_000,
    interval: 500,
  });
  await publish('stuck');
  await publish('after');
  await first.hears('before', 'after');
  await first.host.stop();

  await (await read()).hears('stuck', 'after');
}, 60_000);

test('a record that its topic refuses holds up no other, shows in /readyz, and goes once it may', async () => {
  const { env, admin, topic } = await topicWith({}, 'verdicts');
  let writer;
  const { url } = await deployment(env).start([
    { name: 'policy', start: (context) => void (writer = context) },
  ]);
  const publish = (letter, length) => writer.publish(textRecord(writer.author, letter.repeat(length)));
  const get = async (path) => (await fetch(url + path)).text();

  const large = publish('a', 1_500_000);
  // Each of these fits, but not all in one batch.
  await Promise.all([publish('b', 700_000), publish('c', 700_000), publish('d', 1)]);
  expect(await get('/readyz')).toContain(`${topic} refuses a record for its size`);
  expect(await get('/metrics')).toContain(`secondkey_kafka_publishing_stuck{topic="${topic}"} 1`);

  const configEntries = [{ name: 'max.message.bytes', value: String(2 ** 24) }];
  await admin.alterConfigs({ resources: [{ type: 2, name: topic, configEntries }] });
  await large;
  expect(await get('/readyz')).toBe('{"status":"ready"}');
}, 60_000);
