import { groupCommit, persist } from '@secondkey/async';
import { batchLimits, isTooLarge, type kafkaClient, kafkaProducer } from '@secondkey/kafka';
import type { SignedRecord } from '@secondkey/protocol';
import type { Logger } from 'pino';
import { faultLogger } from '../log.ts';

/** Longer than a failover takes. */
const stuckAfterMs = 30_000;

export type TopicWriter = ReturnType<typeof topicWriter>;

/** Publishes to one topic until Kafka has each record. One that the topic refuses holds up no other. */
export function topicWriter(
  { kafka, recordBytesMax }: ReturnType<typeof kafkaClient>,
  topic: string,
  log: Logger,
  closed: AbortSignal,
) {
  const tooLarge = `${topic} refuses a record for its size. Set the topic's max.message.bytes to ${recordBytesMax}`;
  const onFault = faultLogger(log, `cannot publish to ${topic}; trying again`);
  const onRefusal = faultLogger(log, `${tooLarge}; trying again`);
  const { send, close } = kafkaProducer(kafka, topic, onFault);
  const refused = new Set<SignedRecord>();
  let sendingSince = Infinity;

  const enqueue = groupCommit<SignedRecord>(async (records) => {
    // A send after `close` would connect again, and keep the process from exiting.
    closed.throwIfAborted();
    sendingSince = Date.now();
    const attempt = () =>
      send(records).catch((error: Error) => (isTooLarge(error) ? error : Promise.reject(error)));
    const refusal = await persist(attempt, closed, onFault);
    sendingSince = Infinity;
    if (refusal) throw refusal;
  }, batchLimits);

  async function publish(record: SignedRecord): Promise<void> {
    await persist(
      () => enqueue(record),
      closed,
      (error) => {
        refused.add(record);
        onRefusal(error);
      },
    );
    refused.delete(record);
  }

  /** Why records are not going out, if they are not. */
  function stuck(): string | undefined {
    if (refused.size > 0) return `${tooLarge}.`;
    if (Date.now() - sendingSince < stuckAfterMs) return undefined;
    return `${topic} has taken no record for ${stuckAfterMs / 1000} s. The log says why.`;
  }

  return { topic, publish, stuck, close };
}
