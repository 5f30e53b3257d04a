import type { ServiceName, Topic } from '@secondkey/protocol';
import type { Logger } from 'pino';
import type { Env } from '../../config.ts';
import type { Bus, Deliver } from '../bus.ts';
import { kafkaClient } from './client.ts';
import { KafkaConsumer } from './consumer.ts';
import { kafkaProducer } from './producer.ts';

export function kafkaBus(env: Env, log: Logger, closed: AbortSignal): Bus {
  const client = kafkaClient(env);
  const producers = new Map<Topic, ReturnType<typeof kafkaProducer>>();
  const subscriptions = new Map<ServiceName, Map<string, Deliver>>();
  let consumers: KafkaConsumer[] = [];

  return {
    publish(topic, record) {
      const producer = producers.get(topic) ?? kafkaProducer(client, topic, log, closed);
      producers.set(topic, producer);
      return producer.publish(record);
    },
    subscribe(service, topic, deliver) {
      const topics = subscriptions.get(service) ?? new Map<string, Deliver>();
      subscriptions.set(service, topics.set(client.prefixed(topic), deliver));
    },
    async start() {
      consumers = [...subscriptions].map(
        ([service, topics]) => new KafkaConsumer(client, client.prefixed(service), topics, log),
      );
      await Promise.all(consumers.map((consumer) => consumer.start()));
    },
    isReceiving: () => consumers.every((consumer) => consumer.receiving),
    async stopReceiving() {
      await Promise.all(consumers.map((consumer) => consumer.stop()));
    },
    async close() {
      await Promise.all([...producers.values()].map((producer) => producer.close()));
    },
  };
}
