// Each revision of an action is a whole snapshot. The log's table and its export leave out of a body what the
// action's entries have already said, and name where to copy it from. See "Entries and exports" in docs/formats.md.
import { limits } from '@secondkey/protocol';
import { z } from 'zod';

export const basesMax = 2;
/** Naming a copy takes about 11 bytes. */
const copyBytesMin = 16;
/** A repeat is looked for wherever a JSON string starts, by this many bytes. */
const keyBytes = 16;
const quote = 0x22;
const isBeforeString = (byte?: number) => byte === 0x2c || byte === 0x3a || byte === 0x7b || byte === 0x5b;

/** By hand, as a schema for each number took longer than the copying. */
const areCopies = (value: unknown) =>
  Array.isArray(value) &&
  value.length % 3 === 0 &&
  value.every((count) => Number.isSafeInteger(count) && count >= 0);

export const Abridged = z.object({
  /** The body without what is copied. */
  rest: z.string(),
  /** The earlier entries whose bodies are copied from. */
  bases: z.array(z.int()).max(basesMax),
  /** In threes, and in bytes: take `kept` of `rest`, and then `length` of the source from `start`. */
  copies: z.custom<number[]>(areCopies),
});
export type Abridged = z.infer<typeof Abridged>;

/** An earlier body about the same action. */
export interface Base {
  seq: number;
  body: string;
}

/** The payload of an entry's statement, unchecked and in base64url. It is empty if there is none. */
export function payloadIn(entry: string): string {
  const start = entry.indexOf('.') + 1;
  return entry.slice(start, Math.max(entry.indexOf('.', start), start));
}

/** Allocating would take longer than all else that is done with a small body. */
const scratch = Buffer.alloc(64 * 1024);

/** A buffer that starts with what may be copied from, and has `roomBytes` after that. It lasts until the next call. */
function layOut(entry: string, bodies: readonly string[], roomBytes: number) {
  const payload = payloadIn(entry);
  const bytesMax = bodies.reduce((sum, body) => sum + Buffer.byteLength(body), payload.length + roomBytes);
  const all = bytesMax <= scratch.length ? scratch : Buffer.alloc(bytesMax);
  const first = bodies.reduce((end, body) => end + all.write(body, end), all.write(payload, 'base64url'));
  return { all, first };
}

const isInsideCharacter = (byte = 0) => (byte & 0xc0) === 0x80;

/** Takes time in proportion to the texts. */
export function abridge(entry: string, body: string, bases: readonly Base[]): Abridged {
  const bodyBytes = Buffer.byteLength(body);
  const bodies = bases.map((base) => base.body);
  // The rest is gathered behind the body.
  const { all, first } = layOut(entry, bodies, 2 * bodyBytes);
  const last = first + all.write(body, first);
  const view = new DataView(all.buffer, all.byteOffset, last);
  const shift = Math.clz32(last >> 2 || 1);
  /** Where each key was first seen, plus one. Two keys may share a slot, which only loses a copy. */
  const seen = new Int32Array(2 ** (32 - shift));

  const copies: number[] = [];
  let [done, restEnd] = [first, last];
  function keepUntil(end: number): void {
    all.copyWithin(restEnd, done, end);
    restEnd += end - done;
  }
  for (let at = 0; at <= last - keyBytes; at++) {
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
    while (end < last && end - start < distance && all[end] === all[end - distance]) end++;
    if (end - start < keyBytes) continue;
    const lowest = Math.max(done, distance, end - distance);
    while (start > lowest && all[start - 1] === all[start - 1 - distance]) start--;
    while (start < end && isInsideCharacter(all[start])) start++;
    while (end < last && isInsideCharacter(all[end])) end--;
    if (end - start < copyBytesMin) continue;

    copies.push(start - done, start - distance, end - start);
    keepUntil(start);
    done = end;
    at = Math.max(at, end - 1);
  }
  keepUntil(last);
  return { rest: all.toString('utf8', last, restEnd), bases: bases.map(({ seq }) => seq), copies };
}

/** Undefined if a base is missing, a copy takes what is not there, or the body would be larger than any record. */
export function unabridge(
  entry: string,
  { rest, bases, copies }: Abridged,
  bodyAt: (seq: number) => string | null | undefined,
): string | undefined {
  const bodies = bases.flatMap((seq) => bodyAt(seq) ?? []);
  const restBytes = Buffer.byteLength(rest);
  const bodyBytes = copies.reduce((sum, count, at) => (at % 3 === 2 ? sum + count : sum), restBytes);
  if (bodies.length < bases.length || bodyBytes > limits.recordBytesMax) return undefined;

  // The rest waits behind the body's place.
  const { all, first } = layOut(entry, bodies, bodyBytes + restBytes);
  const last = first + bodyBytes;
  const restEnd = last + all.write(rest, last);
  let [end, taken] = [first, last];
  for (let at = 0; at < copies.length; at += 3) {
    const [kept = 0, start = 0, length = 0] = copies.slice(at, at + 3);
    if (taken + kept > restEnd || start + length > end + kept) return undefined;
    all.copyWithin(end, taken, taken + kept).copyWithin(end + kept, start, start + length);
    taken += kept;
    end += kept + length;
  }
  all.copyWithin(end, taken, restEnd);
  return all.toString('utf8', first, last);
}
