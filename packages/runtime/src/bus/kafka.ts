import { groupCommit, persist } from '@secondkey/async';
import type { Env } from '@secondkey/config';
import {
  batchLimits,
  type Deliver,
  type GapKeeper,
  kafkaClient,
  KafkaConsumer,
  kafkaProducer,
  lagOf,
} from '@secondkey/kafka';
import type { ServiceName, SignedRecord, Topic } from '@secondkey/protocol';
import type { Logger } from 'pino';
import { faultLogger } from '../log.ts';
import type { Bus } from './bus.ts';

export function kafkaBus(env: Env, log: Logger, closed: AbortSignal): Bus {
  const { kafka, prefixed } = kafkaClient(env);
  const producers = new Map<Topic, ReturnType<typeof producerOf>>();
  const subscriptions = new Map<ServiceName, Map<string, Deliver>>();
  const keepers = new Map<ServiceName, GapKeeper>();
  const bulkReaders = new Set<ServiceName>();
  let consumers: KafkaConsumer[] = [];

  function producerOf(topic: string) {
    const onFault = faultLogger(log, `cannot publish to ${topic}; trying again`);
    const { send, close } = kafkaProducer(kafka, topic, onFault);
    const publish = groupCommit<SignedRecord>((records) => {
      // A send after `close` would connect again, and keep the process from exiting.
      closed.throwIfAborted();
      return persist(() => send(records), closed, onFault);
    }, batchLimits);
    return { publish, close };
  }

  function consumerOf(service: ServiceName, topics: Map<string, Deliver>): KafkaConsumer {
    const groupId = prefixed(service);
    const onFault = faultLogger(
      log,
      `cannot read from Kafka as ${groupId}; trying again (has setup been run?)`,
    );
    return new KafkaConsumer(kafka, groupId, topics, onFault, keepers.get(service), bulkReaders.has(service));
  }

  return {
    publish(topic, record) {
      const producer = producers.get(topic) ?? producerOf(prefixed(topic));
      producers.set(topic, producer);
      return producer.publish(record);
    },
    subscribe(service, topic, deliver, inBulk) {
      if (inBulk) bulkReaders.add(service);
      const topics = subscriptions.get(service) ?? new Map<string, Deliver>();
      subscriptions.set(service, topics.set(prefixed(topic), deliver));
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
      await Promise.all([...producers.values()].map((producer) => producer.close()));
    },
  };
}
