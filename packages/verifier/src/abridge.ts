// Each revision of an action is a whole snapshot. The log's table and its export leave out of a body what the
// action's entries have already said, and name where to copy it from. See "Entries and exports" in docs/formats.md.
import { limits } from '@secondkey/protocol';
import { z } from 'zod';

export const basesMax = 2;
/** Naming a copy takes about 13 bytes. */
const copyBytesMin = 20;
/** A repeat is looked for wherever a JSON string starts, by this many bytes. */
const keyBytes = 16;
const quote = 0x22;
const isBeforeString = (byte?: number) => byte === 0x2c || byte === 0x3a || byte === 0x7b || byte === 0x5b;

const Count = z.int().nonnegative();

export const Abridged = z.object({
  /** The body without what is copied. */
  rest: z.string(),
  /** The earlier entries whose bodies are copied from. */
  bases: z.array(Count).max(basesMax),
  /** In bytes: take `kept` of `rest`, and then `length` of the source from `start`. */
  copies: z.array(z.tuple([Count, Count, Count])),
});
export type Abridged = z.infer<typeof Abridged>;
type Copy = [kept: number, start: number, length: number];

/** An earlier body about the same action. */
export interface Base {
  seq: number;
  body: string;
}

/** The payload of an entry's statement, unchecked. It is empty if there is none. */
export function payloadIn(entry: string): Buffer {
  const start = entry.indexOf('.') + 1;
  return Buffer.from(entry.slice(start, Math.max(entry.indexOf('.', start), start)), 'base64url');
}

const sourceOf = (entry: string, bases: readonly string[]) => [
  payloadIn(entry),
  ...bases.map((body) => Buffer.from(body)),
];

const isInsideCharacter = (byte = 0) => (byte & 0xc0) === 0x80;

/** Takes time in proportion to the texts. */
export function abridge(entry: string, body: string, bases: readonly Base[]): Abridged {
  const own = Buffer.from(body);
  const bodies = bases.map((base) => base.body);
  const all = Buffer.concat([...sourceOf(entry, bodies), own]);
  const view = new DataView(all.buffer, all.byteOffset, all.length);
  const shift = Math.clz32(all.length >> 1);
  /** Where each key was first seen, plus one. Two keys may share a slot, which only loses a copy. */
  const seen = new Int32Array(2 ** (32 - shift));

  const copies: Copy[] = [];
  const first = all.length - own.length;
  let restBytes = 0;
  let done = first;
  for (let at = 0; at <= all.length - keyBytes; at++) {
    if (all[at] !== quote || !isBeforeString(all[at - 1])) continue;
    let key = 0;
    for (let word = 0; word < keyBytes; word += 4)
      key = Math.imul((key ^ (key >>> 15)) + view.getInt32(at + word), 0x9e3779b1);
    const earlier = (seen[key >>> shift] ?? 0) - 1;
    if (earlier < 0) seen[key >>> shift] = at + 1;
    if (at < done || earlier < 0) continue;

    // A copy takes only what is already there, and whole characters.
    const distance = at - earlier;
    let [start, end] = [at, at];
    while (end < all.length && end - start < distance && all[end] === all[end - distance]) end++;
    if (end - start < keyBytes) continue;
    const lowest = Math.max(done, distance, end - distance);
    while (start > lowest && all[start - 1] === all[start - 1 - distance]) start--;
    while (isInsideCharacter(all[start])) start++;
    while (isInsideCharacter(all[end])) end--;
    if (end - start < copyBytesMin) continue;

    copies.push([start - done, start - distance, end - start]);
    restBytes += all.copy(own, restBytes, done, start);
    done = end;
    at = Math.max(at, end - 1);
  }
  restBytes += all.copy(own, restBytes, done);
  return { rest: own.toString('utf8', 0, restBytes), bases: bases.map(({ seq }) => seq), copies };
}

/** Undefined if a base is missing, a copy takes what is not there, or the body would be larger than any record. */
export function unabridge(
  entry: string,
  { rest, bases, copies }: Abridged,
  bodyAt: (seq: number) => string | null | undefined,
): string | undefined {
  const bodies = bases.flatMap((seq) => bodyAt(seq) ?? []);
  const own = Buffer.from(rest);
  const bodyBytes = copies.reduce((sum, [, , length]) => sum + length, own.length);
  if (bodies.length < bases.length || bodyBytes > limits.recordBytesMax) return undefined;

  const source = sourceOf(entry, bodies);
  const first = source.reduce((sum, { length }) => sum + length, 0);
  const all = Buffer.concat(source, first + bodyBytes);
  let [end, taken] = [first, 0];
  for (const [kept, start, length] of copies) {
    if (taken + kept > own.length || start + length > end + kept) return undefined;
    end += own.copy(all, end, taken, (taken += kept));
    all.copyWithin(end, start, start + length);
    end += length;
  }
  own.copy(all, end, taken);
  return all.toString('utf8', first);
}
