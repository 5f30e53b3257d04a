import { randomHex } from '@secondkey/protocol';
import kafkajs from 'kafkajs';
import { inject, onTestFinished } from 'vitest';
import { KafkaConsumer, kafkaClient } from '../src/index.ts';

/** A deployment with a topic of one partition that somebody else has made. */
export async function topicWith(settings = {}, name = 'proposals') {
  const env = {
    SECONDKEY_KAFKA_BROKERS: inject('servers').SECONDKEY_KAFKA_BROKERS,
    SECONDKEY_TOPIC_PREFIX: `kafka-${randomHex()}`,
    SECONDKEY_TOPIC_PARTITIONS: '1',
  };
  const { kafka, prefixed } = kafkaClient(env);
  const topic = prefixed(name);
  const admin = kafka.admin();
  await admin.connect();
  onTestFinished(async () => {
    await admin.deleteTopics({
      topics: (await admin.listTopics()).filter((name) => name.startsWith(prefixed(''))),
    });
    await admin.disconnect();
  });
  const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value: String(value) }));
  await admin.createTopics({ waitForLeaders: false, topics: [{ topic, numPartitions: 1, configEntries }] });

  async function producer(options = {}) {
    const made = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner, ...options });
    await made.connect();
    onTestFinished(() => made.disconnect());
    return made;
  }

  async function read() {
    const seen = { records: [], faults: [], gaps: [] };
    const keeper = {
      report: async (gap) => void seen.gaps.push(gap),
      recall: async () => [],
      remember: async () => {},
    };
    const topics = new Map([[topic, async (record) => void seen.records.push(record)]]);
    const consumer = new KafkaConsumer(
      kafka,
      prefixed('reader'),
      topics,
      (fault) => seen.faults.push(fault),
      keeper,
    );
    onTestFinished(() => consumer.stop());
    await consumer.start();
    return seen;
  }

  return { env, kafka, admin, topic, group: prefixed('reader'), producer, read };
}
