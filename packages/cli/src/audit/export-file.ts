import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { CliError } from '../errors.ts';

/** Each line of an export as JSON, or as undefined if it is none. Blank lines are skipped. `-` is standard input. */
export async function* readExport(path: string, onRead?: (bytes: number) => void): AsyncGenerator<unknown[]> {
  const input = path === '-' ? process.stdin : createReadStream(path);
  input.on('data', (chunk: Buffer) => onRead?.(chunk.length));
  let isFirst = true;
  try {
    for await (const text of createInterface({ input, crlfDelay: Infinity })) {
      if (text.trim() === '') continue;
      const line = parse(text.trim());
      if (isFirst && line === undefined)
        throw new Error('it is not JSON Lines in UTF-8, as `audit export` prints');
      isFirst = false;
      yield [line];
    }
  } catch (error) {
    throw new CliError(`Cannot read ${path}: ${(error as Error).message}`);
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
