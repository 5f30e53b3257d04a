import { type SignedRecord, statementHeader } from '@secondkey/protocol';
import type { Consumer, EachBatchPayload, Kafka, KafkaMessage, TopicPartitionOffset } from 'kafkajs';
import { pause, persist } from '../../retry.ts';
import type { Deliver } from '../bus.ts';

/** The broker's minimum. It is how long a killed copy's partitions wait for a new owner. */
const sessionTimeoutMs = 6000;
const heartbeatMs = 1000;
const commitEveryMs = 1000;
const unhandledBytesMax = 24 * 1024 * 1024;
const unhandledCountMax = 4096;

/** Any part of a record can be missing, and a repeated header arrives as an array. */
function toRecord({ key, value, headers }: KafkaMessage): SignedRecord {
  const text = (part: unknown) => (Buffer.isBuffer(part) ? part.toString() : '');
  return { key: text(key), body: text(value), statement: text(headers?.[statementHeader]) };
}

/**
 * One member of a consumer group. Fetching runs ahead of handling, up to a limit, and an
 * offset is committed in the background once everything before it has been handled.
 */
export class KafkaConsumer {
  receiving = false;
  readonly #kafka: Kafka;
  readonly #groupId: string;
  readonly #topics: ReadonlyMap<string, Deliver>;
  readonly #onFault: (error: unknown) => void;
  readonly #stopping = new AbortController();
  /** Per partition: settles when all that was fetched from it has been handled. */
  readonly #handled = new Map<string, Promise<unknown>>();
  readonly #toCommit = new Map<string, TopicPartitionOffset>();
  readonly #unhandled = { bytes: 0, count: 0 };
  #running: Promise<void> | undefined;

  constructor(
    kafka: Kafka,
    groupId: string,
    topics: ReadonlyMap<string, Deliver>,
    onFault: (error: unknown) => void,
  ) {
    this.#kafka = kafka;
    this.#groupId = groupId;
    this.#topics = topics;
    this.#onFault = onFault;
  }

  /** Resolves once the group has been joined. */
  start(): Promise<void> {
    return new Promise((joined) => {
      this.#running = persist(() => this.#consume(joined), this.#stopping.signal, this.#onFault).catch(
        () => {},
      );
    });
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#running;
  }

  /** One consumer's life. kafkajs gives up for good on some faults, so after any fault it is built anew. */
  async #consume(joined: () => void): Promise<void> {
    const consumer = this.#kafka.consumer({
      groupId: this.#groupId,
      sessionTimeout: sessionTimeoutMs,
      rebalanceTimeout: 10_000,
      heartbeatInterval: heartbeatMs,
      maxWaitTimeInMs: 500,
      allowAutoTopicCreation: false,
      retry: { retries: 3, initialRetryTime: 100, restartOnFailure: async () => false },
    });
    const crash = new AbortController();
    const ended = AbortSignal.any([crash.signal, this.#stopping.signal]);
    consumer.on(consumer.events.CRASH, ({ payload }) => crash.abort(payload.error));
    consumer.on(consumer.events.GROUP_JOIN, () => {
      this.receiving = true;
      joined();
    });

    try {
      await consumer.connect();
      // Without `fromBeginning`, an offset that retention has passed would jump to the end.
      await consumer.subscribe({ topics: [...this.#topics.keys()], fromBeginning: true });
      await consumer.run({ autoCommit: false, eachBatch: (payload) => this.#take(payload) });
      while (!ended.aborted) {
        await pause(commitEveryMs, ended);
        await this.#commit(consumer).catch(this.#onFault);
      }
      crash.signal.throwIfAborted();
    } finally {
      this.receiving = false;
      await consumer.disconnect();
    }
  }

  async #take(payload: EachBatchPayload): Promise<void> {
    const { topic, partition, messages } = payload.batch;
    const deliver = this.#topics.get(topic);
    if (!deliver) throw new Error(`not subscribed to ${topic}`);

    const bytes = messages.reduce((sum, { value }) => sum + (value?.length ?? 0), 0);
    this.#count(bytes, messages.length);
    const delivered = Promise.all(messages.map((message) => deliver(toRecord(message)))).finally(() =>
      this.#count(-bytes, -messages.length),
    );
    const place = `${topic}/${partition}`;
    const offset = String(BigInt(payload.batch.lastOffset()) + 1n);
    const handled = Promise.all([this.#handled.get(place), delivered]).then(() => {
      this.#toCommit.set(place, { topic, partition, offset });
    });
    // A delivery is only ever given up at shutdown, and then its offset stays uncommitted.
    handled.catch(() => {});
    this.#handled.set(place, handled);

    while (this.#isFull() && !this.#stopping.signal.aborted) {
      await pause(10, this.#stopping.signal);
      await payload.heartbeat();
    }
  }

  #count(bytes: number, count: number): void {
    this.#unhandled.bytes += bytes;
    this.#unhandled.count += count;
  }

  #isFull(): boolean {
    return this.#unhandled.bytes > unhandledBytesMax || this.#unhandled.count > unhandledCountMax;
  }

  async #commit(consumer: Consumer): Promise<void> {
    const offsets = [...this.#toCommit];
    if (offsets.length === 0) return;
    await consumer.commitOffsets(offsets.map(([, offset]) => offset));
    for (const [place, offset] of offsets)
      if (this.#toCommit.get(place) === offset) this.#toCommit.delete(place);
  }
}
