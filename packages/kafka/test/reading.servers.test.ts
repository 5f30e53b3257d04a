import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import snappy from 'snappyjs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { lagOf, replayTopics } from '../src/index.ts';
import { topicWith } from './support.ts';

const { CompressionCodecs, CompressionTypes } = kafkajs;
const soon = (check) => vi.waitFor(check, 30_000);
const bodies = (records) => records.map(({ body }) => body);

test('no reader sees an aborted record, and markers leave no lag and no gap', async () => {
  const { env, kafka, topic, group, producer, read } = await topicWith();
  const transactional = (name) => producer({ transactionalId: `${topic}-${name}`, maxInFlightRequests: 1 });
  const [a, b, plain] = await Promise.all([transactional('a'), transactional('b'), producer()]);
  const send = (sender, value, key) => sender.send({ topic, messages: [{ key, value }] });
  async function begin(sender, value, key) {
    const transaction = await sender.transaction();
    await send(transaction, value, key);
    return transaction;
  }
  const caughtUp = () =>
    soon(async () => expect(await lagOf(kafka, group, [topic])).toEqual([{ topic, records: 0 }]));

  await send(plain, 'first');
  const live = await read();
  const [outer, inner] = [await begin(a, 'outer'), await begin(b, 'inner')];
  await inner.abort();
  await outer.abort();
  await (await begin(a, 'committed')).commit();
  const disguised = await begin(b, 'keyed like a marker', Buffer.alloc(4));
  await send(disguised, 'after it');
  await disguised.abort();
  await soon(() => expect(bodies(live.records)).toContain('committed'));
  await caughtUp();
  await (await begin(a, 'alone in its fetch')).abort();
  await caughtUp();
  expect([bodies(live.records), live.gaps]).toEqual([['first', 'committed'], []]);

  const replayed = [];
  await replayTopics(env, ['proposals'], async (records) => void replayed.push(...records));
  expect(bodies(replayed)).toEqual(['first', 'committed']);
}, 90_000);

test('a replay of nothing but an aborted transaction ends', async () => {
  const { env, topic, producer } = await topicWith();
  const transaction = await (await producer({ transactionalId: topic })).transaction();
  await transaction.send({ topic, messages: [{ value: 'aborted' }] });
  await transaction.abort();
  const replayed = [];
  await replayTopics(env, ['proposals'], async (records) => void replayed.push(...records));
  expect(replayed).toEqual([]);
}, 60_000);

test.each([
  ['the rest', '4'],
  ['some', '3'],
])(
  'a replay fails if retention takes %s of the records before they are read',
  async (_what, offset) => {
    const { env, admin, topic, producer } = await topicWith();
    const sender = await producer();
    // Each is too large to share a fetch.
    for (let count = 0; count < 4; count++)
      await sender.send({ topic, messages: [{ value: 'x'.repeat(900_000) }] });
    // kafkajs looks for the leader only in metadata that it already has.
    await admin.fetchTopicOffsets(topic);
    const overtake = () => admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset }] });
    await expect(replayTopics(env, ['proposals'], overtake)).rejects.toThrow(/retention/);
  },
  30_000,
);

test('a reader stays in its group when the clock is set back', async () => {
  const { kafka, topic, group, producer, read } = await topicWith();
  const seen = await read();
  const trueNow = Date.now;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => trueNow() - 600_000);
  onTestFinished(() => clock.mockRestore());
  // Longer than a session lasts without a heartbeat.
  await setTimeout(7500);
  await (await producer()).send({ topic, messages: [{ value: 'later' }] });
  await soon(async () => expect(await lagOf(kafka, group, [topic])).toEqual([{ topic, records: 0 }]));
  expect(bodies(seen.records)).toEqual(['later']);
  expect(seen.faults.map(String)).toContain('Error: the clock was set back');
}, 60_000);

// The broker packs each batch again with the topic's codec, as a Java client would have.
test.each(['gzip', 'snappy', 'lz4', 'zstd'])(
  '%s is read, and a batch that unpacks past the limit is set aside',
  async (codec) => {
    const { topic, producer, read } = await topicWith({
      'compression.type': codec,
      'max.message.bytes': 2 ** 24,
    });
    const sender = await producer();
    const send = (...values) =>
      sender.send({
        topic,
        compression: CompressionTypes.GZIP,
        messages: values.map((value) => ({ value })),
      });
    const honest = ['small', 'é'.repeat(200_000), randomBytes(200_000).toString('base64')];
    await send(...honest);
    await send(Buffer.alloc(33 * 2 ** 20));
    await send('last');

    const { records, faults } = await read();
    await soon(() => expect(records).toHaveLength(5));
    expect(bodies(records)).toEqual([...honest, '', 'last']);
    expect(faults.map(String)).toContainEqual(expect.stringContaining(`offset 3 of ${topic}/0`));
  },
  60_000,
);

test("Snappy is read without Java's framing, as librdkafka writes it", async () => {
  const { topic, producer, read } = await topicWith({ 'compression.type': 'producer' });
  CompressionCodecs[CompressionTypes.Snappy] = () => ({
    compress: async ({ buffer }) => snappy.compress(buffer),
  });
  await (await producer()).send({
    topic,
    compression: CompressionTypes.Snappy,
    messages: [{ value: 'bare' }],
  });
  const { records } = await read();
  await soon(() => expect(bodies(records)).toEqual(['bare']));
}, 60_000);
