import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { AnchorInfo, asciiJson, type LogLine, LogPage, Proof } from '@secondkey/protocol';
import { abridger } from '@secondkey/verifier/evidence';
import { type Api, apiFromEnv, route } from '../api.ts';
import { type Format, print } from '../terminal/text.ts';

export async function anchor(format: Format): Promise<void> {
  print(format, await apiFromEnv().post('/v1/audit/anchors', AnchorInfo), ({ name, size, lockedUntil }) => [
    `Anchored ${size} entries as ${name}.`,
    lockedUntil ? `It is locked until ${lockedUntil}.` : 'It is in a folder, which is not write-once.',
  ]);
}

export async function printProof(id: string): Promise<void> {
  console.log(asciiJson(await apiFromEnv().get(route`/v1/actions/${id}/proof`, Proof), 2));
}

/** Long enough for a step to reach the log behind an anchored one that follows from it. */
const settleMs = 1000;
/** A body can be erased while the log is being read, and the entry that says so then lies past the end. */
const passesMax = 10;

/** The log in pages, up to where it ends a moment after the reading began. */
export async function* readLog(api: Api, onSize?: (size: number) => void): AsyncGenerator<LogLine[]> {
  const read = (from: number, limit?: number) =>
    api.get('/v1/audit/entries', LogPage, { query: { from, limit } });
  const settled = setTimeout(settleMs);
  let from = 0;
  let sawErased = false;
  for (let pass = 0; pass < 2 || (sawErased && pass < passesMax); pass++) {
    if (pass === 1) await settled;
    const { size } = await read(from, 0);
    onSize?.(size);
    sawErased = false;
    while (from < size) {
      const { lines } = await read(from);
      if (lines.length === 0) return;
      from += lines.length;
      sawErased ||= lines.some(({ body }) => body === null);
      yield lines;
    }
  }
}

export interface Source<Batch> {
  batches: AsyncIterable<Batch>;
  /** How much has been read, from 0 to 1, if the end is known. */
  share: (entries: number) => number | undefined;
}

export function liveSource(): Source<LogLine[]> {
  let size = Infinity;
  return { batches: readLog(apiFromEnv(), (known) => (size = known)), share: (entries) => entries / size };
}

export async function exportLog({ whole }: { whole?: boolean }): Promise<void> {
  const shape = whole ? (line: LogLine) => line : abridger();
  async function* text() {
    for await (const lines of readLog(apiFromEnv()))
      yield lines.map((line) => `${asciiJson(shape(line))}\n`).join('');
  }
  await pipeline(text, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}
