import kafkajs from 'kafkajs';
import { expect, test } from 'vitest';
import { kafkaClient, setupTopics } from '../src/index.ts';
import { topicWith } from './support.ts';

test('a topic that would jam or drop records is named, with the command that mends it', async () => {
  const { env, topic } = await topicWith({ 'cleanup.policy': 'compact', 'retention.ms': -1 });
  const { message } = await setupTopics(env).catch((error) => error);
  expect(message).toContain(`${topic} has max.message.bytes=1048588, but a record can take 16777216 bytes`);
  expect(message).toContain(`--topic ${topic} --add-config max.message.bytes=16777216,cleanup.policy=delete`);
  expect(message).toContain('retention.ms=-1, but erased arguments would stay');
  expect(message).not.toContain('.decisions');
}, 60_000);

test('a new topic gets only settings that Confluent Cloud lets a user set', async ({ onTestFinished }) => {
  const { env } = await topicWith({ 'max.message.bytes': 2 ** 24 });
  await setupTopics(env);
  const { kafka, prefixed } = kafkaClient(env);
  const admin = kafka.admin();
  onTestFinished(() => admin.disconnect());
  const { resources } = await admin.describeConfigs({
    resources: [{ type: kafkajs.ConfigResourceTypes.TOPIC, name: prefixed('decisions') }],
  });
  const own = resources[0].configEntries.filter(
    ({ configSource }) => configSource === kafkajs.ConfigSource.TOPIC_CONFIG,
  );
  expect(new Set(own.map(({ configName }) => configName))).toEqual(
    new Set(['cleanup.policy', 'max.message.bytes', 'min.insync.replicas']),
  );
}, 60_000);

test('a limit of 8 MiB will do once it is configured, and short retention is a warning', async () => {
  const { env, topic } = await topicWith({ 'max.message.bytes': 2 ** 23, 'retention.ms': 3_600_000 });
  const within = (bytes) => setupTopics({ ...env, SECONDKEY_KAFKA_RECORD_BYTES_MAX: String(bytes) });
  await expect(within(2 ** 20)).rejects.toThrow(/SECONDKEY_KAFKA_RECORD_BYTES_MAX.*8 MiB/s);
  expect((await within(2 ** 23))[0]).toContain(`${topic} has retention.ms=3600000`);
}, 60_000);
