import { pipeline } from 'node:stream/promises';
import { AnchorInfo, type LogLine, LogPage } from '@secondkey/protocol';
import { type Api, apiFromEnv } from '../api.ts';
import { type Format, print } from '../terminal/text.ts';

export async function anchor(format: Format): Promise<void> {
  print(format, await apiFromEnv().post('/v1/audit/anchors', AnchorInfo), ({ name, size, lockedUntil }) => [
    `Anchored ${size} entries as ${name}.`,
    lockedUntil ? `It is locked until ${lockedUntil}.` : 'It is in a folder, which is not write-once.',
  ]);
}

/** The log in pages, up to where it ended when the first was read. */
export async function* readLog(api: Api): AsyncGenerator<LogLine[]> {
  for (let from = 0, end = Infinity; from < end; ) {
    const { lines, size } = await api.get('/v1/audit/entries', LogPage, { query: { from } });
    if (lines.length === 0) return;
    end = Math.min(end, size);
    from += lines.length;
    yield lines;
  }
}

export async function exportLog(): Promise<void> {
  async function* text() {
    for await (const lines of readLog(apiFromEnv()))
      yield lines.map((line) => `${JSON.stringify(line)}\n`).join('');
  }
  await pipeline(text, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}
