// kafkajs 2.2.4 hands over records of aborted transactions, stops for good at three of Kafka's four codecs,
// and unpacks the fourth without limit. So our consumers read the answers to their fetches here. A package
// patch would not reach installed copies, and a change to kafkajs's prototypes would reach a program's own
// consumers too.
import type { Consumer, ConsumerConfig, Kafka } from 'kafkajs';
// @ts-expect-error kafkajs has no types for its own parts.
import Decoder from 'kafkajs/src/protocol/decoder.js';
// @ts-expect-error
import decodeOldFormat from 'kafkajs/src/protocol/messageSet/decoder.js';
import { type Aborted, readBatches, unpackedMax } from './batches.ts';
import type { Place } from './gap-watch.ts';

interface Exchange {
  request: { apiName: string; apiVersion: number };
  response: object;
}
interface Cluster {
  getNodeIds: () => string[];
  connectionPoolBuilder: { build: (to: unknown) => Promise<{ send: (exchange: Exchange) => unknown }> };
}
type OnFault = (error: UnreadableBatch) => void;

/** No reason to try again: the reader goes on with the next batch. */
export class UnreadableBatch extends Error {}

/** The version of Fetch that brought transactions and record batches. */
const batchesSince = 4;
const formatAt = 16;

/** A consumer that sees only committed records, in any codec. It cannot be used again once disconnected. */
export function committedConsumer(kafka: Kafka, config: ConsumerConfig, onUnreadable: OnFault): Consumer {
  const key = Object.getOwnPropertySymbols(kafka).find(
    ({ description }) => description === 'private:Kafka:createCluster',
  );
  if (!key) throw new Error('Secondkey needs kafkajs 2.2.4.');
  const own = Object.create(kafka);
  let cluster: Cluster;
  own[key] = (options: unknown) =>
    (cluster = takeOverFetches(Reflect.get(kafka, key)(options), onUnreadable));
  const consumer: Consumer = own.consumer(config);
  return {
    ...consumer,
    disconnect() {
      // When its brokers have just changed, kafkajs starts new fetchers even for a consumer that has stopped.
      // They loop without ever yielding, which freezes the process. With no brokers it starts none.
      cluster.getNodeIds = () => [];
      return consumer.disconnect();
    },
  };
}

/** kafkajs calls no handler for a batch of nothing but markers and aborted records. */
export function onPassedOver(consumer: Consumer, listen: (first: Place, next: Place) => void): void {
  consumer.on(consumer.events.END_BATCH_PROCESS, ({ payload }) => {
    const { topic, partition, batchSize, firstOffset, lastOffset } = payload;
    if (batchSize > 0) return;
    const place = (offset: number) => ({ topic, partition, offset });
    listen(place(Number(firstOffset ?? lastOffset)), place(Number(lastOffset) + 1));
  });
}

function takeOverFetches(cluster: Cluster, onUnreadable: OnFault): Cluster {
  const { build } = cluster.connectionPoolBuilder;
  cluster.connectionPoolBuilder.build = async (to) => {
    const pool = await build(to);
    const send = pool.send.bind(pool);
    pool.send = (exchange) => {
      const { apiName, apiVersion } = exchange.request;
      if (apiName !== 'Fetch' || apiVersion < batchesSince) return send(exchange);
      const decode = (bytes: Buffer) => decodeFetch(bytes, apiVersion, onUnreadable);
      return send({ ...exchange, response: { ...exchange.response, decode } });
    };
    return pool;
  };
  return cluster;
}

/** Versions 4 to 11, in the shape that kafkajs gives them. Fields are read in the order in which they stand. */
async function decodeFetch(bytes: Buffer, version: number, onUnreadable: OnFault) {
  const from = new Decoder(bytes);
  const allowance = { ...unpackedMax };
  const int64 = (): string => from.readInt64().toString();

  async function readPartition(topic: string) {
    const head = {
      partition: from.readInt32(),
      errorCode: from.readInt16(),
      highWatermark: int64(),
      lastStableOffset: int64(),
      lastStartOffset: version >= 5 ? int64() : undefined,
    };
    const aborted: Aborted[] = from.readArray(() => ({
      producerId: BigInt(int64()),
      firstOffset: BigInt(int64()),
    }));
    const preferredReadReplica = version >= 11 ? from.readInt32() : undefined;
    const records: Buffer = from.readBytes() ?? Buffer.alloc(0);
    const report = (offset: string, cause: unknown) => {
      const why = `it is damaged, or unpacks to over ${unpackedMax.bytes} bytes or ${unpackedMax.records} records`;
      const what = `the batch that ends at offset ${offset} of ${topic}/${head.partition}`;
      onUnreadable(new UnreadableBatch(`set aside ${what}: ${why}`, { cause }));
    };
    const messages =
      (records[formatAt] ?? 2) < 2
        ? await decodeOldFormat(new Decoder(records), records.length)
        : await readBatches(records, aborted, allowance, report);
    return { ...head, preferredReadReplica, messages };
  }

  return {
    [version >= 8 ? 'clientSideThrottleTime' : 'throttleTime']: from.readInt32(),
    ...(version >= 7 && { errorCode: from.readInt16(), sessionId: from.readInt32() }),
    responses: await from.readArrayAsync(async () => {
      const topicName = from.readString();
      return { topicName, partitions: await from.readArrayAsync(() => readPartition(topicName)) };
    }),
  };
}
