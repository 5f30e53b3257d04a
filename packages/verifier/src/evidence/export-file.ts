import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { ConfigError } from '@secondkey/config';
import { Cosigned, jsonOrUndefined } from '@secondkey/protocol';
import { z } from 'zod';
import { unabridger } from './export-lines.ts';

const chunkBytes = 256 * 1024;
/** Above the largest record with every character escaped. */
const lineBytesMax = 128 * 2 ** 20;
const notUtf8 =
  'it is not UTF-8 text, so a shell or an editor has converted it. Save it again as UTF-8, or make it afresh';
const [lineFeed, carriageReturn] = [10, 13];

/** A file in pieces that each end with a line, from its first line that is not blank. `-` is standard input. */
export async function* readChunks(
  path: string,
  onRead?: (bytes: number) => void,
  onCosigned?: (cosigned: Cosigned) => void,
): AsyncGenerator<Buffer> {
  let isFirst = true;
  try {
    const input = path === '-' ? process.stdin : createReadStream(path, { highWaterMark: chunkBytes });
    for await (const chunk of wholeLines(input)) {
      onRead?.(chunk.length);
      // Read as it is, a character that a code page has changed would look like tampering.
      if (!isUtf8(chunk)) throw new Error(notUtf8);
      if (isFirst) {
        const first = firstLine(chunk);
        if (first === '') continue;
        if (first !== '{' && jsonOrUndefined(first) === undefined)
          throw new Error('it is not JSON Lines in UTF-8, as `audit export` prints, or a proof');
      }
      isFirst = false;
      yield withoutCosigned(chunk, onCosigned);
    }
  } catch (error) {
    throw new ConfigError(`Cannot read ${path}: ${(error as Error).message}`);
  }
}

const CosignedLine = z.strictObject({ cosigned: Cosigned });

/** An export's last line may hold cosignatures, and is then no entry. */
function withoutCosigned(chunk: Buffer, onCosigned?: (cosigned: Cosigned) => void): Buffer {
  const start = chunk.lastIndexOf('{"cosigned"');
  const line =
    start >= 0 && CosignedLine.safeParse(jsonOrUndefined(chunk.toString('utf8', start).trim())).data;
  if (!line) return chunk;
  onCosigned?.(line.cosigned);
  return chunk.subarray(0, start);
}

async function* wholeLines(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  for await (const chunk of input) {
    const end = chunk.lastIndexOf(lineFeed) + 1 || chunk.lastIndexOf(carriageReturn) + 1;
    if (end > 0) {
      yield Buffer.concat([...held, chunk.subarray(0, end)]);
      [held, heldBytes] = [[], 0];
    }
    held.push(chunk.subarray(end));
    heldBytes += chunk.length - end;
    if (heldBytes > lineBytesMax) throw new Error('a line is longer than 128 MiB');
  }
  if (heldBytes > 0) yield Buffer.concat(held);
}

/** Each line of an export as JSON with its body whole, or as undefined if it is none. */
export const readExport = (path: string, onRead?: (bytes: number) => void) =>
  linesIn(readChunks(path, onRead));

export async function* linesIn(chunks: AsyncIterable<Buffer>): AsyncGenerator<unknown[]> {
  const makeWhole = unabridger();
  for await (const chunk of chunks) {
    let [lines, bodiesLength]: [unknown[], number] = [[], 0];
    for (const text of textLines(chunk)) {
      const line = makeWhole(jsonOrUndefined(text));
      lines.push(line);
      // Short lines can stand for very long bodies.
      const { body } = Object(line) as { body?: unknown };
      if (typeof body === 'string') bodiesLength += body.length;
      if (bodiesLength < 2 * chunkBytes) continue;
      yield lines;
      [lines, bodiesLength] = [[], 0];
    }
    if (lines.length > 0) yield lines;
  }
}

export const firstLine = (chunk: Buffer) => /\S[^\r\n]*/.exec(chunk.toString())?.[0].trim() ?? '';

/** Blank lines are skipped. */
function textLines(chunk: Buffer): string[] {
  const lines = chunk.toString().replaceAll('\r', '\n').split('\n');
  return lines.map((line) => line.trim()).filter((line) => line !== '');
}
