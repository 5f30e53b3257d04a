import { setTimeout } from 'node:timers/promises';
import { persist } from '@secondkey/async';
import { kafkaClient, kafkaProducer } from '@secondkey/kafka';
import type { Kafka } from 'kafkajs';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { unique } from '../support/names.ts';
import { until } from '../support/until.ts';
import { createTopic, tappedClient } from './brokers.ts';
import type { Rig } from './rig.ts';

const withinMs = 60_000;
/** One for each of three partitions. */
const keys = ['f', 'a', 'b'];
const batch = (name: string) => keys.map((key) => ({ key, body: `${name} ${key}`, statement: '' }));
const bodies = (name: string) => batch(name).map(({ body }) => body);

export function producerTests(getRig: () => Rig): void {
  let rig: Rig;
  let kafka: Kafka;
  let topic: string;

  beforeEach(() => {
    rig = getRig();
    ({ kafka } = kafkaClient(rig.env));
  });

  /** `publish` repeats a batch until it succeeds, as the outbox does. */
  function producer(client = kafka) {
    const { send, close } = kafkaProducer(client, topic, () => {});
    onTestFinished(() => void close());
    const publish = (name: string) =>
      persist(
        () => send(batch(name)),
        AbortSignal.timeout(withinMs),
        () => {},
      );
    return { send, publish };
  }

  /** Everything that the topic holds, which is known once a last batch has been read on every partition. */
  async function stored(): Promise<string[]> {
    await producer().publish('last');
    const read = new Map<string, number>();
    const consumer = kafka.consumer({ groupId: unique('reader'), maxWaitTimeInMs: 100 });
    onTestFinished(() => void consumer.disconnect());
    await consumer.connect();
    await consumer.subscribe({ topic, fromBeginning: true });
    await consumer.run({
      autoCommit: false,
      eachMessage: async ({ partition, message }) => void read.set(String(message.value), partition),
    });
    await until('the topic has been read', () => bodies('last').every((body) => read.has(body)), withinMs);
    expect(new Set(read.values()).size).toBe(3);
    return [...read.keys()];
  }

  test('loses nothing after a batch that was stored and never answered', async () => {
    topic = await createTopic(rig, [1, 2, 3], [2, 3, 1], [3, 1, 2]);
    const cutOff = tappedClient(rig, (request, socket) => {
      if (request.includes('unanswered'))
        socket.removeAllListeners('data').once('data', () => socket.destroy(new Error('cut off')));
    });
    const { send, publish } = producer(cutOff);
    await publish('before');
    await expect(send(batch('unanswered'))).rejects.toThrow();
    await publish('after');
    expect(await stored()).toEqual(expect.arrayContaining(['before', 'unanswered', 'after'].flatMap(bodies)));
  });

  test('goes on sending while the first broker in its list is frozen', async () => {
    topic = await createTopic(rig, [1, 2, 3], [2, 3, 1], [3, 1, 2]);
    const { publish } = producer();
    await publish('before');
    rig.signal('kafka-1', 'SIGSTOP');
    try {
      await publish('during');
    } finally {
      rig.signal('kafka-1', 'SIGCONT');
    }
    expect(await stored()).toEqual(expect.arrayContaining(['before', 'during'].flatMap(bodies)));
  });

  test('loses nothing when a partition moves to a broker that has already answered', async () => {
    // The first two partitions have no replica on the third broker, so their leaders answer without it.
    topic = await createTopic(rig, [1, 2], [2, 1], [3, 1]);
    const { publish } = producer();
    await publish('before');
    // Frozen first, so that it dies with its part of the batch unread.
    rig.signal('kafka-3', 'SIGSTOP');
    const published = publish('during');
    await setTimeout(1000);
    rig.signal('kafka-3', 'SIGKILL');
    await published;
    expect(await stored()).toEqual(expect.arrayContaining(['before', 'during'].flatMap(bodies)));
  });
}
