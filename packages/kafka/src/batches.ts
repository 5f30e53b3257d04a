// A partition's record batches, as https://kafka.apache.org/documentation/#recordbatch lays them out.
import type { KafkaMessage } from 'kafkajs';
// @ts-expect-error kafkajs has no types for its own parts.
import Decoder from 'kafkajs/src/protocol/decoder.js';
// @ts-expect-error
import decodeBatch from 'kafkajs/src/protocol/recordBatch/v0/decoder.js';
import { codecs } from './codecs.ts';

const at = {
  length: 8,
  rest: 12,
  attributes: 21,
  lastDelta: 23,
  time: 35,
  producer: 43,
  count: 57,
  records: 61,
};
const flags = { codec: 0x07, transactional: 0x10, control: 0x20 };

/** The most that one batch may hold once it is unpacked. No client's defaults come near it. */
export const unpackedMax = { bytes: 32 * 1024 * 1024, records: 100_000 };

export interface Aborted {
  producerId: bigint;
  firstOffset: bigint;
}

/** What one fetch may still unpack. The batches that are left over come with the next. */
export interface Allowance {
  bytes: number;
  records: number;
}

/** kafkajs moves past a control record and hands it to nobody. */
type Message = Partial<KafkaMessage> & { isControlRecord: boolean };

/**
 * The records that were committed. A batch that cannot be read gives one record without a value or a
 * statement, which its reader sets aside like any other that is unsigned.
 */
export async function readBatches(
  bytes: Buffer,
  aborted: readonly Aborted[],
  allowance: Allowance,
  onUnreadable: (offset: string, cause: unknown) => void,
): Promise<Message[]> {
  const isAborted = abortedAmong(aborted);
  const messages: Message[][] = [];
  for (const batch of wholeBatches(bytes)) {
    if (allowance.bytes <= 0 || allowance.records <= 0) break;
    const attributes = batch.readInt16BE(at.attributes);
    const offset = String(batch.readBigInt64BE(0) + BigInt(batch.readInt32BE(at.lastDelta)));
    if (isAborted(batch, attributes) || attributes & flags.control) {
      messages.push([{ offset, isControlRecord: true }]);
      continue;
    }
    try {
      messages.push(await recordsOf(batch, attributes, allowance));
    } catch (cause) {
      allowance.bytes = 0;
      onUnreadable(offset, cause);
      const timestamp = String(batch.readBigInt64BE(at.time));
      messages.push([
        { offset, timestamp, key: Buffer.from(`unreadable ${offset}`), isControlRecord: false },
      ]);
    }
  }
  return messages.flat();
}

/** A fetch may end in the middle of a batch. */
function* wholeBatches(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start + at.records <= bytes.length; ) {
    const end = start + at.rest + bytes.readUInt32BE(start + at.length);
    if (end > bytes.length) return;
    yield bytes.subarray(start, end);
    start = end;
  }
}

/**
 * Takes each batch in turn. The broker lists aborted transactions in the order in which they ended. Each runs
 * from its first offset to its producer's next marker.
 */
function abortedAmong(aborted: readonly Aborted[]): (batch: Buffer, attributes: number) => boolean {
  const ahead = aborted.toSorted((one, other) => Number(other.firstOffset - one.firstOffset));
  const producers = new Set<bigint>();
  return (batch, attributes) => {
    if (!(attributes & flags.transactional)) return false;
    const offset = batch.readBigInt64BE(0);
    for (let next = ahead.at(-1); next && next.firstOffset <= offset; next = ahead.at(-1)) {
      producers.add(next.producerId);
      ahead.pop();
    }
    const producer = batch.readBigInt64BE(at.producer);
    return attributes & flags.control ? producers.delete(producer) : producers.has(producer);
  };
}

async function recordsOf(batch: Buffer, attributes: number, allowance: Allowance): Promise<Message[]> {
  const count = batch.readInt32BE(at.count);
  if (count > unpackedMax.records) throw new RangeError(`it holds ${count} records`);
  const plain = attributes & flags.codec ? await unpacked(batch, attributes) : batch;
  allowance.bytes -= plain.length;
  allowance.records -= count;
  return (await decodeBatch(new Decoder(plain))).records;
}

/** The same batch without compression. */
async function unpacked(batch: Buffer, attributes: number): Promise<Buffer> {
  const unpack = codecs[attributes & flags.codec];
  if (!unpack) throw new Error('its codec is unknown');
  const records = await unpack(batch.subarray(at.records), unpackedMax.bytes);
  const plain = Buffer.concat([batch.subarray(0, at.records), records]);
  plain.writeInt32BE(plain.length - at.rest, at.length);
  plain.writeInt16BE(attributes & ~flags.codec, at.attributes);
  return plain;
}
