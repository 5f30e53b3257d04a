import type { Env } from '@secondkey/config';
import {
  type Deliver,
  type GapKeeper,
  kafkaClient,
  KafkaConsumer,
  lagOf,
  UnreadableBatch,
} from '@secondkey/kafka';
import type { ServiceName, Topic } from '@secondkey/protocol';
import type { Logger } from 'pino';
import { faultLogger } from '../log.ts';
import type { Bus } from './bus.ts';
import { type TopicWriter, topicWriter } from './topic-writer.ts';

export function kafkaBus(env: Env, log: Logger, closed: AbortSignal): Bus {
  const client = kafkaClient(env);
  const { kafka, prefixed, recordBytesMax } = client;
  const writers = new Map<Topic, TopicWriter>();
  const subscriptions = new Map<ServiceName, Map<string, Deliver>>();
  const keepers = new Map<ServiceName, GapKeeper>();
  const bulkReaders = new Set<ServiceName>();
  let consumers: KafkaConsumer[] = [];

  function consumerOf(service: ServiceName, topics: Map<string, Deliver>): KafkaConsumer {
    const groupId = prefixed(service);
    const onOutage = faultLogger(
      log,
      `cannot read from Kafka as ${groupId}; trying again (has setup been run?)`,
    );
    const onUnreadable = faultLogger(log, 'skipped records that cannot be read');
    const onFault = (error: unknown) => (error instanceof UnreadableBatch ? onUnreadable : onOutage)(error);
    return new KafkaConsumer(kafka, groupId, topics, onFault, keepers.get(service), bulkReaders.has(service));
  }

  return {
    recordBytesMax,
    publish(topic, record) {
      const writer = writers.get(topic) ?? topicWriter(client, prefixed(topic), log, closed);
      writers.set(topic, writer);
      return writer.publish(record);
    },
    publishing: () => [...writers.values()].map(({ topic, stuck }) => ({ topic, stuck: stuck() })),
    subscribe(service, topic, deliver, inBulk) {
      if (inBulk) bulkReaders.add(service);
      const topics = subscriptions.get(service) ?? new Map<string, Deliver>();
      const earlier = topics.get(prefixed(topic));
      const both: Deliver = (record) => Promise.all([earlier?.(record), deliver(record)]).then(() => {});
      subscriptions.set(service, topics.set(prefixed(topic), earlier ? both : deliver));
    },
    watchGaps: (service, keeper) => keepers.set(service, keeper),
    async start() {
      consumers = [...subscriptions].map(([service, topics]) => consumerOf(service, topics));
      await Promise.all(consumers.map((consumer) => consumer.start()));
    },
    isReceiving: () => consumers.every((consumer) => consumer.receiving),
    async lag() {
      const lags = [...subscriptions].map(async ([service, topics]) =>
        (await lagOf(kafka, prefixed(service), [...topics.keys()])).map((lag) => ({ service, ...lag })),
      );
      return (await Promise.all(lags)).flat();
    },
    async stopReceiving() {
      await Promise.all(consumers.map((consumer) => consumer.stop()));
    },
    async close() {
      await Promise.all([...writers.values()].map((writer) => writer.close()));
    },
  };
}
