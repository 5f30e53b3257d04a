import { ConfigError, type Env } from '@secondkey/config';
import { randomHex, type SignedRecord, type Topic } from '@secondkey/protocol';
import { kafkaClient } from './client.ts';
import { toRecord } from './consumer.ts';
import { committedConsumer, onPassedOver } from './fetching.ts';
import type { Place } from './gap-watch.ts';

/**
 * Hands over all that Kafka still holds of some topics, and moves no service's offsets. For each topic, gives
 * the time from which it is sure to be whole: 0 if retention has taken nothing.
 */
export async function replayTopics(
  env: Env,
  topics: readonly Topic[],
  take: (records: SignedRecord[]) => Promise<void>,
): Promise<Map<Topic, number>> {
  const { kafka, prefixed } = kafkaClient(env);
  const admin = kafka.admin();
  const config = {
    groupId: prefixed(`recovery-${randomHex()}`),
    maxWaitTimeInMs: 100,
    allowAutoTopicCreation: false,
    retry: { retries: 3, restartOnFailure: async () => false },
  };
  // No service writes a batch that cannot be read, so it is a stranger's, which recovery passes over.
  const consumer = committedConsumer(kafka, config, () => {});
  try {
    await Promise.all([admin.connect(), consumer.connect()]);
    const partitions = [];
    for (const topic of topics) {
      for (const { partition, low, high } of await admin.fetchTopicOffsets(prefixed(topic))) {
        const wholeSince = low === '0' ? 0 : Date.now();
        partitions.push({ topic, partition, next: Number(low), end: Number(high), wholeSince });
      }
    }
    const all = partitions;
    const isDone = () => all.every(({ next, end }) => next >= end);

    await consumer.subscribe({ topics: topics.map(prefixed), fromBeginning: true });
    await new Promise<void>((resolve, reject) => {
      if (isDone()) return resolve();
      consumer.on(consumer.events.CRASH, ({ payload }) => reject(payload.error));
      function reached(place: Place, firstAt = Infinity): void {
        const read = all.find(
          ({ topic, partition }) => prefixed(topic) === place.topic && partition === place.partition,
        );
        if (!read) return;
        read.wholeSince = Math.min(read.wholeSince, firstAt);
        read.next = place.offset;
        if (isDone()) resolve();
      }
      onPassedOver(consumer, (_first, next) => reached(next));
      consumer
        .run({
          autoCommit: false,
          async eachBatch({ batch }) {
            await take(batch.messages.map(toRecord));
            const { topic, partition, messages } = batch;
            reached(
              { topic, partition, offset: Number(batch.lastOffset()) + 1 },
              Number(messages[0]?.timestamp),
            );
          },
        })
        .catch(reject);
    });
    const wholeSince = (topic: Topic) =>
      Math.max(...all.filter((each) => each.topic === topic).map((each) => each.wholeSince));
    return new Map(topics.map((topic) => [topic, wholeSince(topic)]));
  } catch (cause) {
    throw new ConfigError(`Cannot read the topics back from Kafka: ${(cause as Error).message}`, { cause });
  } finally {
    await Promise.allSettled([admin.disconnect(), consumer.disconnect()]);
  }
}
