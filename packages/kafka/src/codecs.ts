import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';

/** Throws if the bytes are damaged, or would unpack to more than `bytesMax`. */
type Unpack = (packed: Buffer, bytesMax: number) => Promise<Uint8Array>;

const gzip: Unpack = (packed, maxOutputLength) => promisify(gunzip)(packed, { maxOutputLength });

const xerial = Buffer.from('\x82SNAPPY\0', 'latin1');

/** librdkafka writes one bare block. Java writes a header, and then blocks that each follow their length. */
const snappy: Unpack = async (packed, bytesMax) => {
  const { uncompress } = (await import('snappyjs')).default;
  if (!packed.subarray(0, xerial.length).equals(xerial)) return uncompress(packed, bytesMax);
  const blocks = [];
  for (let at = 16, room = bytesMax; at < packed.length; ) {
    const end = at + 4 + packed.readUInt32BE(at);
    const block = uncompress(packed.subarray(at + 4, end), room);
    blocks.push(block);
    room -= block.length;
    at = end;
  }
  return Buffer.concat(blocks);
};

const lz4Flags = { contentSize: 0x08, blockChecksum: 0x10, storedBlock: 2 ** 31 };
const lz4RatioMax = 255;

/** The library's own walk through a frame cannot be stopped at a size. */
const lz4: Unpack = async (packed, bytesMax) => {
  const { decompressBlock } = (await import('lz4js')).default;
  const flags = packed.readUInt8(4);
  const unpacked = Buffer.alloc(Math.min(bytesMax, packed.length * lz4RatioMax));
  let length = 0;
  for (let at = flags & lz4Flags.contentSize ? 15 : 7; packed.readUInt32LE(at) !== 0; ) {
    const header = packed.readUInt32LE(at);
    const block = packed.subarray(at + 4, at + 4 + (header % lz4Flags.storedBlock));
    if (header >= lz4Flags.storedBlock) {
      unpacked.set(block, length);
      length += block.length;
    } else {
      length = decompressBlock(block, unpacked, 0, block.length, length);
    }
    if (length > unpacked.length) throw new RangeError('too large');
    at += 4 + block.length + (flags & lz4Flags.blockChecksum ? 4 : 0);
  }
  return unpacked.subarray(0, length);
};

const zstd: Unpack = async (packed, bytesMax) => {
  const decoder = new (await import('zstddec')).ZSTDDecoder();
  await decoder.init();
  const unpacked = decoder.decode(packed, bytesMax);
  // This is how the library reports any failure.
  if (unpacked.length === 0) throw new RangeError('damaged or too large');
  return unpacked;
};

/** By their number in a batch's attributes. */
export const codecs: Record<number, Unpack | undefined> = { 1: gzip, 2: snappy, 3: lz4, 4: zstd };
