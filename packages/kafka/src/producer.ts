import { asOutage, type GroupLimits } from '@secondkey/async';
import { recordContentType, type SignedRecord, statementHeader } from '@secondkey/protocol';
import kafkajs, { type Kafka } from 'kafkajs';

/** A batch to one partition counts against the topic's record limit as a whole. */
export const batchLimits: GroupLimits<SignedRecord> = {
  countMax: 1024,
  bytesMax: 4 * 1024 * 1024,
  bytesOf: ({ body, statement }) => Buffer.byteLength(body) + statement.length,
};
/** How long a batch waits for its answer, beyond the time that a slow link needs to carry it. */
const answerMs = 5000;
const slowLinkBytesPerMs = 256;

/**
 * A list for kafkajs's `brokers` that starts each client at the next address. Left to itself, every client
 * starts at the first, and stays there if that broker accepts connections but does not answer.
 */
export function inTurn(brokers: readonly string[]): () => string[] {
  let turn = 0;
  return () => {
    const next = turn++ % brokers.length;
    return brokers.slice(next, next + 1);
  };
}

/** Whether the topic refused a batch for its size. */
export function isTooLarge(error: unknown): boolean {
  return (
    error instanceof Error && (Reflect.get(error, 'type') === 'MESSAGE_TOO_LARGE' || isTooLarge(error.cause))
  );
}

/**
 * Sends one topic's records, one batch at a time. kafkajs reports success for records that it has lost,
 * both when it retries across a failover and when its idempotent producer reuses a sequence number. So
 * it does neither: a batch fails whole, the caller sends it again on fresh connections, and readers drop
 * repeats.
 */
export function kafkaProducer(kafka: Kafka, topic: string, onFault: (error: unknown) => void) {
  let current: ReturnType<typeof connections> | undefined;

  async function send(records: SignedRecord[]): Promise<void> {
    const used = (current ??= connections(kafka, topic));
    const sent = used.send(records);
    const bytes = records.reduce((sum, { body }) => sum + body.length, 0);
    try {
      await within(answerMs + Math.round(bytes / slowLinkBytesPerMs), sent);
    } catch (error) {
      current = undefined;
      // kafkajs cannot be interrupted, and would open again what was closed under it.
      sent.then(used.close, used.close).catch(onFault);
      throw isTooLarge(error) ? error : asOutage(error);
    }
  }

  async function close(): Promise<void> {
    const old = current;
    current = undefined;
    await old?.close().catch(onFault);
  }

  return { send, close };
}

/** One kafkajs producer, which must not be used again after a failure. */
function connections(kafka: Kafka, topic: string) {
  /** The partitions that the batch in flight is going to. */
  const awaited = new Set<number>();
  const partitionOf = kafkajs.Partitioners.DefaultPartitioner();
  const producer = kafka.producer({
    idempotent: false,
    retry: { retries: 0 },
    allowAutoTopicCreation: false,
    createPartitioner: () => (message) => {
      const partition = partitionOf(message);
      awaited.add(partition);
      return partition;
    },
  });
  const connected = producer.connect();

  async function send(records: SignedRecord[]): Promise<void> {
    await connected;
    const answers = await producer.send({
      topic,
      acks: -1,
      timeout: answerMs,
      messages: records.map(({ key, body, statement }) => ({
        key,
        value: body,
        headers: { 'content-type': recordContentType, [statementHeader]: statement },
      })),
    });
    // kafkajs leaves out a partition that has no leader, without a word.
    for (const { partition } of answers) awaited.delete(partition);
    if (awaited.size > 0) throw new Error(`no answer for partition ${[...awaited].join(', ')}`);
  }

  return { send, close: () => producer.disconnect() };
}

function within(ms: number, task: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no answer within ${ms} ms`)), ms);
    task.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
