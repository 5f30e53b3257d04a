import { recordContentType, type SignedRecord, statementHeader } from '@secondkey/protocol';
import kafkajs, { type Kafka, type Producer } from 'kafkajs';
import type { GroupLimits } from '../../group-commit.ts';

/** A batch to one partition counts against the topic's record limit as a whole. */
export const batchLimits: GroupLimits<SignedRecord> = {
  countMax: 1024,
  bytesMax: 4 * 1024 * 1024,
  bytesOf: ({ body, statement }) => Buffer.byteLength(body) + statement.length,
};
const ackTimeoutMs = 10_000;

/**
 * Sends one topic's records, one batch at a time. kafkajs reports success for records that it has lost,
 * both when it retries across a failover and when its idempotent producer reuses a sequence number. So
 * it does neither: a batch fails whole, the caller sends it again on fresh connections, and readers drop
 * repeats.
 */
export function kafkaProducer(kafka: Kafka, topic: string, onFault: (error: unknown) => void) {
  let producer: Producer | undefined;
  /** The partitions that the batch in flight is going to. */
  const awaited = new Set<number>();

  function createPartitioner(): ReturnType<typeof kafkajs.Partitioners.DefaultPartitioner> {
    const partitionOf = kafkajs.Partitioners.DefaultPartitioner();
    return (message) => {
      const partition = partitionOf(message);
      awaited.add(partition);
      return partition;
    };
  }

  async function send(records: SignedRecord[]): Promise<void> {
    try {
      if (!producer) {
        producer = kafka.producer({
          idempotent: false,
          retry: { retries: 0 },
          allowAutoTopicCreation: false,
          createPartitioner,
        });
        await producer.connect();
      }
      awaited.clear();
      const answers = await producer.send({
        topic,
        acks: -1,
        timeout: ackTimeoutMs,
        messages: records.map(({ key, body, statement }) => ({
          key,
          value: body,
          headers: { 'content-type': recordContentType, [statementHeader]: statement },
        })),
      });
      // kafkajs leaves out a partition that has no leader, without a word.
      for (const { partition } of answers) awaited.delete(partition);
      if (awaited.size > 0) throw new Error(`no answer for partition ${[...awaited].join(', ')}`);
    } catch (error) {
      void close();
      throw error;
    }
  }

  async function close(): Promise<void> {
    const old = producer;
    producer = undefined;
    await old?.disconnect().catch(onFault);
  }

  return { send, close };
}
