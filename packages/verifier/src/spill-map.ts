import { hash } from 'node:crypto';
import { canonicalJson, randomHex, sha256 } from '@secondkey/protocol';
import { SpillFile } from './spill-file.ts';

const keyBytes = 16;
const slotBytes = 64;
const bucketBytes = 32 * slotBytes;
const growth = 8;
/** New in each run, so that no collision can be prepared. */
const salt = randomHex();

/** Stands for a value that is too long for a map, and need only be compared. */
export const fingerprint = (length: number, ...parts: unknown[]) =>
  sha256(salt + canonicalJson(parts)).slice(0, length);

/**
 * A map of short ASCII values in bounded memory. It is a row of hash tables, each larger than the one before,
 * and a key lives in the first whose bucket had room. The row starts in memory and goes on in a temporary file.
 * Node 20 has no SQLite, and its WebAssembly build was slower here and took more memory.
 */
export class SpillMap {
  readonly #memoryBytesMax: number;
  #memory = Buffer.alloc(0);
  readonly #page = Buffer.alloc(bucketBytes);
  readonly #file = new SpillFile();

  /** By default the first five tables, which take 10 MB, are in memory. */
  constructor(bucketsInMemory = 4681) {
    this.#memoryBytesMax = bucketsInMemory * bucketBytes;
  }

  get(key: string): string | undefined {
    return valueIn(this.#find(key).slot);
  }

  set(key: string, value: string): void {
    if (value === '' || value.length > slotBytes - keyBytes) throw new RangeError('the value does not fit');
    const { slot, position, digest } = this.#find(key);
    digest.copy(slot, 0, 0, keyBytes);
    slot.write(value.padEnd(slotBytes - keyBytes), keyBytes, 'latin1');
    if (position < this.#memory.length) return;
    // Memory is filled first, so that the row has no hole between it and the file.
    const needed = (Math.floor(position / bucketBytes) + 1) * bucketBytes;
    const size = Math.min(2 * needed, this.#memoryBytesMax);
    if (size > this.#memory.length) this.#memory = Buffer.concat([this.#memory], size);
    if (position < size) slot.copy(this.#memory, position);
    else this.#file.write(slot, position);
  }

  *values(): Generator<string> {
    for (let position = 0, bucket; (bucket = this.#read(position)); position += bucketBytes) {
      for (let at = 0; at < bucketBytes; at += slotBytes) {
        const value = valueIn(bucket.subarray(at, at + slotBytes));
        if (value) yield value;
      }
    }
  }

  /** The key's slot, or the empty one that it would take. */
  #find(key: string) {
    const digest = hash('sha256', salt + key, 'buffer');
    const spread = digest.readUIntBE(keyBytes, 6);
    for (let start = 0, buckets = 1; ; start += buckets * bucketBytes, buckets *= growth) {
      const position = start + (spread % buckets) * bucketBytes;
      const bucket = this.#read(position) ?? this.#page.fill(0);
      for (let at = 0; at < bucketBytes; at += slotBytes) {
        const isKey =
          bucket[at] === digest[0] && digest.compare(bucket, at, at + keyBytes, 0, keyBytes) === 0;
        if (isKey || bucket[at + keyBytes] === 0)
          return { slot: bucket.subarray(at, at + slotBytes), position: position + at, digest };
      }
    }
  }

  /** Undefined past the last byte that was written. */
  #read(position: number): Buffer | undefined {
    if (position < this.#memory.length) return this.#memory.subarray(position, position + bucketBytes);
    const count = this.#file.read(this.#page, position);
    return count === 0 ? undefined : this.#page.fill(0, count);
  }
}

const valueIn = (slot: Buffer) =>
  slot[keyBytes] === 0 ? undefined : slot.toString('latin1', keyBytes).trimEnd();
