import { persist } from '@secondkey/async';
import { kafkaClient, KafkaConsumer, kafkaProducer } from '@secondkey/kafka';
import { randomHex } from '@secondkey/protocol';
import { expect, inject, test, vi } from 'vitest';

const soon = (check) => vi.waitFor(check, { timeout: 20_000, interval: 100 });

async function openTopic() {
  const { kafka } = kafkaClient({ SECONDKEY_KAFKA_BROKERS: inject('servers').SECONDKEY_KAFKA_BROKERS });
  const topic = `gaps-${randomHex()}`;
  const admin = kafka.admin();
  await admin.connect();
  const patiently = (task) => persist(task, AbortSignal.timeout(20_000), () => {});
  const create = () =>
    soon(async () =>
      expect(await admin.createTopics({ topics: [{ topic, numPartitions: 1 }], waitForLeaders: false })).toBe(
        true,
      ),
    );
  await create();
  const [gaps, heard] = [[], []];
  let kept = [];
  const keeper = {
    report: async (gap) => void gaps.push(gap),
    recall: async () => kept,
    remember: async (places) => void (kept = places),
  };

  return {
    admin,
    topic,
    gaps,
    heard,
    create,
    committed: (offset) => soon(() => expect(kept).toMatchObject([{ offset }])),
    cutAt: async (offset) => {
      // kafkajs looks for the leader only in metadata that it already has.
      await admin.fetchTopicOffsets(topic);
      await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: `${offset}` }] });
    },
    close: () => admin.deleteTopics({ topics: [topic] }).finally(() => admin.disconnect()),
    send: async (...bodies) => {
      const producer = kafkaProducer(kafka, topic, () => {});
      await patiently(() => producer.send(bodies.map((body) => ({ key: 'k', body, statement: '' }))));
      await producer.close();
    },
    read: async (handled = Promise.resolve()) => {
      const deliver = ({ body }) => (heard.push(body), handled);
      const consumer = new KafkaConsumer(kafka, topic, new Map([[topic, deliver]]), () => {}, keeper);
      await consumer.start();
      return consumer;
    },
  };
}

async function whileStopped(onTestFinished, happen) {
  const opened = await openTopic();
  onTestFinished(opened.close);
  await opened.send('a', 'b');
  const first = await opened.read();
  await opened.committed(2);
  await first.stop();
  await happen(opened);
  const second = await opened.read();
  await soon(() => expect(opened.heard).toContain('last'));
  await second.stop();
  await (await opened.read()).stop();
  return opened.gaps;
}

test.concurrent('a group whose offsets have expired still knows what it missed, and says so once', async ({
  onTestFinished,
}) => {
  const gaps = await whileStopped(onTestFinished, async ({ admin, topic, send, cutAt }) => {
    await admin.deleteGroups([topic]);
    await send('c', 'd', 'e', 'last');
    await cutAt(5);
  });
  expect(gaps).toMatchObject([{ cause: 'retention', from: 2, to: 5 }]);
}, 60_000);

test.concurrent('a topic that was made anew is a gap, though it has grown past the old offset', async ({
  onTestFinished,
}) => {
  const gaps = await whileStopped(onTestFinished, async ({ admin, topic, send, create }) => {
    await admin.deleteTopics({ topics: [topic] });
    await create();
    // The controller answers before the broker has acted, and until then the old topic takes records.
    await soon(async () => expect(await admin.fetchTopicOffsets(topic)).toMatchObject([{ high: '0' }]));
    await send('x', 'y', 'last');
  });
  expect(gaps).toMatchObject([{ cause: 'reset', from: 2, to: 0 }]);
}, 60_000);

test.concurrent('retention of what has been read is no gap', async ({ onTestFinished }) => {
  const gaps = await whileStopped(onTestFinished, async ({ send, cutAt }) => {
    await send('last');
    await cutAt(2);
  });
  expect(gaps).toEqual([]);
}, 60_000);

test.concurrent('retention that overtakes a running reader is a gap', async ({ onTestFinished }) => {
  const { send, read, heard, cutAt, gaps, close } = await openTopic();
  onTestFinished(close);
  // More than a reader holds unhandled, so that it stops fetching.
  const full = 5000;
  await send(...Array.from({ length: full }, () => 'a'));
  let release;
  const reader = await read(new Promise((resolve) => (release = resolve)));
  await soon(() => expect(heard).toHaveLength(full));
  await send('b', 'c', 'last');
  await cutAt(full + 2);
  release();
  await soon(() => expect(heard.slice(full)).toEqual(['last']));
  await reader.stop();
  expect(gaps).toMatchObject([{ cause: 'retention', from: full, to: full + 2 }]);
}, 60_000);
