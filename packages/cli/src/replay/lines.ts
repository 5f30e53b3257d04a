import { createReadStream } from 'node:fs';

/** A line may hold several pictures. */
export const lineMiBMax = 128;

/**
 * Each line's bytes, or null for one that is too long. Node's own reader has no limit, and in some versions also ends a
 * line at U+2028, which JSON may hold.
 */
export async function* linesOf(file: string): AsyncGenerator<Buffer | null> {
  let pieces: Buffer[] = [];
  let size = 0;
  const fits = () => size <= lineMiBMax * 2 ** 20;
  function add(piece: Buffer): void {
    size += piece.length;
    if (fits()) pieces.push(piece);
  }
  function take(): Buffer | null {
    const line = fits() ? Buffer.concat(pieces) : null;
    [pieces, size] = [[], 0];
    return line;
  }
  for await (const chunk of createReadStream(file, { highWaterMark: 2 ** 20 }) as AsyncIterable<Buffer>) {
    let start = 0;
    for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', start)) {
      add(chunk.subarray(start, end));
      yield take();
      start = end + 1;
    }
    add(chunk.subarray(start));
  }
  if (size > 0) yield take();
}
