import { pause } from '@secondkey/async';
import { ConfigError, type Env } from '@secondkey/config';
import { randomHex, type SignedRecord, type Topic } from '@secondkey/protocol';
import { kafkaClient } from './client.ts';
import { toRecord } from './consumer.ts';
import { committedConsumer, onPassedOver } from './fetching.ts';
import type { Place } from './gap-watch.ts';

const lookEveryMs = 2000;

/** A broker that has just started answers so for a moment, and kafkajs does not wait for it. */
const isLoading = (error: Error) => Reflect.get(error, 'type') === 'GROUP_LOAD_IN_PROGRESS';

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
    retry: { retries: 3, restartOnFailure: async (error: Error) => isLoading(error) },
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

    const readAt = ({ topic, partition }: Omit<Place, 'offset'>) =>
      all.find((each) => prefixed(each.topic) === topic && each.partition === partition);
    const ended = new AbortController();

    function reached(place: Place, firstAt = Infinity): void {
      const read = readAt(place);
      if (!read) return;
      read.wholeSince = Math.min(read.wholeSince, firstAt);
      read.next = place.offset;
      if (isDone()) ended.abort();
    }

    /** kafkajs passes over such records without a word, and if they were the last, nothing more comes. */
    async function requireUnreadKept(): Promise<void> {
      for (const topic of topics.map(prefixed)) {
        for (const { partition, low, high } of await admin.fetchTopicOffsets(topic)) {
          const read = readAt({ topic, partition });
          if (read && read.next < read.end && (Number(low) > read.next || Number(high) < read.end))
            throw new Error(`retention or a reset took records of ${topic} before they were read. Try again`);
        }
      }
    }

    consumer.on(consumer.events.CRASH, ({ payload }) => payload.restart || ended.abort(payload.error));
    onPassedOver(consumer, (_first, next) => reached(next));
    if (!isDone()) {
      await consumer.subscribe({ topics: topics.map(prefixed), fromBeginning: true });
      await consumer.run({
        autoCommit: false,
        async eachBatch({ batch }) {
          const { topic, partition, messages } = batch;
          if (Number(batch.firstOffset()) !== readAt(batch)?.next) await requireUnreadKept();
          await take(messages.map(toRecord));
          reached(
            { topic, partition, offset: Number(batch.lastOffset()) + 1 },
            Number(messages[0]?.timestamp),
          );
        },
      });
    }
    while (!isDone()) {
      ended.signal.throwIfAborted();
      await requireUnreadKept();
      await pause(lookEveryMs, ended.signal);
    }
    const wholeSince = (topic: Topic) =>
      Math.max(...all.filter((each) => each.topic === topic).map((each) => each.wholeSince));
    return new Map(topics.map((topic) => [topic, wholeSince(topic)]));
  } catch (cause) {
    throw new ConfigError(`Cannot read the topics back from Kafka: ${(cause as Error).message}`, { cause });
  } finally {
    await Promise.allSettled([admin.disconnect(), consumer.disconnect()]);
  }
}
