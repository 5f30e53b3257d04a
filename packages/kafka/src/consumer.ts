import { Lanes, pause, persist } from '@secondkey/async';
import { readTrace, type SignedRecord, statementHeader } from '@secondkey/protocol';
import type { Consumer, EachBatchPayload, Kafka, KafkaMessage } from 'kafkajs';
import { committedConsumer, onPassedOver } from './fetching.ts';
import { type GapKeeper, type Place, placeKey, watchGaps } from './gap-watch.ts';

/** The broker's minimum. It is how long a killed copy's partitions wait for a new owner. */
const sessionTimeoutMs = 6000;
const heartbeatMs = 1000;
const commitEveryMs = 1000;
const unhandledMax = { count: 4096, bytes: 24 * 1024 * 1024 };
const fetchAtOnce = { minBytes: 1, maxWaitTimeInMs: 500 };
const fetchInBulk = { minBytes: 512 * 1024, maxWaitTimeInMs: 150 };

/** Resolves once the record has been handled. Rejects only at shutdown. */
export type Deliver = (record: SignedRecord) => Promise<void>;

/** Any part of a record can be missing, and a repeated header arrives as an array. */
export function toRecord({ key, value, headers }: KafkaMessage): SignedRecord {
  const text = (part: unknown) => (Buffer.isBuffer(part) ? part.toString() : '');
  const trace = readTrace({ traceparent: text(headers?.traceparent), tracestate: text(headers?.tracestate) });
  return {
    key: text(key),
    body: text(value),
    statement: text(headers?.[statementHeader]),
    ...(trace && { trace }),
  };
}

/**
 * One member of a consumer group. Fetching runs ahead of handling, up to a limit, and an
 * offset is committed in the background once everything before it has been handled.
 */
export class KafkaConsumer {
  receiving = false;
  readonly #kafka: Kafka;
  readonly #groupId: string;
  readonly #fetching: typeof fetchAtOnce;
  readonly #topics: ReadonlyMap<string, Deliver>;
  readonly #onFault: (error: unknown) => void;
  readonly #stopping = new AbortController();
  /** Per partition: settles when all that was fetched from it has been handled. */
  readonly #handled = new Map<string, Promise<unknown>>();
  readonly #toCommit = new Map<string, Place>();
  readonly #unhandled = new Lanes(unhandledMax);
  readonly #keeper: GapKeeper | undefined;
  readonly #gaps: ReturnType<typeof watchGaps> | undefined;
  /** Settles when any gap in the partitions that were last assigned has been reported. */
  #checked: Promise<void> | undefined;
  #running: Promise<void> | undefined;

  constructor(
    kafka: Kafka,
    groupId: string,
    topics: ReadonlyMap<string, Deliver>,
    onFault: (error: unknown) => void,
    keeper?: GapKeeper,
    inBulk = false,
  ) {
    this.#fetching = inBulk ? fetchInBulk : fetchAtOnce;
    this.#kafka = kafka;
    this.#groupId = groupId;
    this.#topics = topics;
    this.#onFault = onFault;
    this.#keeper = keeper;
    this.#gaps = keeper && watchGaps(kafka, groupId, [...topics.keys()], keeper);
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
    const config = {
      groupId: this.#groupId,
      sessionTimeout: sessionTimeoutMs,
      rebalanceTimeout: 10_000,
      heartbeatInterval: heartbeatMs,
      ...this.#fetching,
      allowAutoTopicCreation: false,
      retry: { retries: 3, initialRetryTime: 100, restartOnFailure: async () => false },
    };
    const consumer = committedConsumer(this.#kafka, config, this.#onFault);
    const crash = new AbortController();
    const ended = AbortSignal.any([crash.signal, this.#stopping.signal]);
    consumer.on(consumer.events.CRASH, ({ payload }) => crash.abort(payload.error));
    // Before kafkajs has fetched, and with that overwritten an offset that is out of range.
    let found = await this.#gaps?.check();
    consumer.on(consumer.events.GROUP_JOIN, ({ payload: { memberAssignment } }) => {
      const isOwn = ({ topic, partition }: Place) => memberAssignment[topic]?.includes(partition);
      this.#checked = Promise.resolve(found ?? this.#gaps?.check()).then((places) =>
        places?.filter(isOwn).forEach((place) => this.#commitAfter(place)),
      );
      this.#checked.catch((error) => crash.abort(error));
      found = undefined;
      this.receiving = true;
      joined();
    });
    // kafkajs does not wait for a listener, so the batches that follow do.
    let passed = Promise.resolve();
    onPassedOver(consumer, (first, next) => {
      passed = passed.then(() => this.#passOver(first, next));
      passed.catch((error) => crash.abort(error));
    });

    try {
      let lookedAt = Date.now();
      await consumer.connect();
      // Without `fromBeginning`, an offset that retention has passed would jump to the end.
      await consumer.subscribe({ topics: [...this.#topics.keys()], fromBeginning: true });
      await consumer.run({
        autoCommit: false,
        eachBatch: (payload) => passed.then(() => this.#take(payload)),
      });
      while (!ended.aborted) {
        await pause(commitEveryMs, ended);
        await this.#commit(consumer).catch(this.#onFault);
        // kafkajs would send no heartbeat until the clock had caught up, and so lose its place in the group.
        if (Date.now() < lookedAt) throw new Error('the clock was set back');
        lookedAt = Date.now();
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
    const { fetchedOffset } = payload.batch as typeof payload.batch & { fetchedOffset: unknown };
    await this.#watch({ topic, partition, offset: Number(String(fetchedOffset)) });

    // Each record makes room as it is handled, so that one that waits does not keep its whole batch's.
    const delivered = Promise.all(
      messages.map((message) => {
        const leave = this.#unhandled.enter('all', message.value?.length ?? 0);
        return deliver(toRecord(message)).finally(leave);
      }),
    );
    const next = { topic, partition, offset: Number(payload.batch.lastOffset()) + 1 };
    this.#advance(next, delivered);

    while (!this.#unhandled.fits('all') && !this.#stopping.signal.aborted) {
      await pause(10, this.#stopping.signal);
      await payload.heartbeat();
    }
  }

  /** Markers and aborted records need no handling, but their offsets count. */
  async #passOver(first: Place, next: Place): Promise<void> {
    await this.#watch(first);
    this.#advance(next);
  }

  /** Retention can also overtake a copy that is running, if it is frozen or far behind. */
  async #watch(from: Place): Promise<void> {
    if (!this.#gaps) return;
    await this.#checked;
    if (!this.#gaps.expects(from)) await this.#gaps.check();
  }

  #advance(next: Place, delivered?: Promise<unknown>): void {
    this.#gaps?.reached(next);
    this.#commitAfter(next, delivered);
  }

  #commitAfter(place: Place, delivered?: Promise<unknown>): void {
    const key = placeKey(place);
    const handled = Promise.all([this.#handled.get(key), delivered]).then(() => {
      this.#toCommit.set(key, place);
    });
    // A delivery is only ever given up at shutdown, and then its offset stays uncommitted.
    handled.catch(() => {});
    this.#handled.set(key, handled);
  }

  async #commit(consumer: Consumer): Promise<void> {
    const offsets = [...this.#toCommit];
    if (offsets.length === 0) return;
    const places = offsets.map(([, place]) => place);
    await consumer.commitOffsets(places.map((place) => ({ ...place, offset: String(place.offset) })));
    await this.#keeper?.remember(places);
    for (const [place, offset] of offsets)
      if (this.#toCommit.get(place) === offset) this.#toCommit.delete(place);
  }
}
