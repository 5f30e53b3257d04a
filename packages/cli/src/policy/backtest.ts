import { stat } from 'node:fs/promises';
import { Backtest } from '@secondkey/backtest';
import { readExport } from '@secondkey/verifier/evidence';
import { loadPolicy } from '@secondkey/policy-file';
import { LogPage } from '@secondkey/protocol';
import { apiFromEnv } from '../api.ts';
import { readLog } from '../audit/live.ts';
import { Progress } from '../terminal/progress.ts';
import { type Format, print } from '../terminal/text.ts';
import { describeReport } from './backtest-report.ts';

interface Source {
  pages: AsyncIterable<unknown[]>;
  shareRead(entries: number): number | undefined;
}

export async function runBacktest(file: string, options: Format & { log?: string }): Promise<void> {
  const backtest = new Backtest(loadPolicy(file));
  const source = await (options.log === undefined ? liveLog() : exportedLog(options.log));
  const progress = new Progress('Replaying');
  try {
    for await (const lines of source.pages) {
      for (const line of lines) backtest.add(line);
      progress.update(backtest.entries, source.shareRead(backtest.entries));
    }
  } finally {
    progress.clear();
  }
  print(options, backtest.finish(), describeReport);
}

async function liveLog(): Promise<Source> {
  const api = apiFromEnv();
  const { size } = await api.get('/v1/audit/entries', LogPage, { query: { from: 0, limit: 0 } });
  return { pages: readLog(api), shareRead: (entries) => entries / size };
}

async function exportedLog(path: string): Promise<Source> {
  // A pipe has no size, and the reader says what is wrong with a file that is not there.
  const size = (await stat(path).catch(() => undefined))?.size;
  let read = 0;
  return {
    pages: readExport(path, (bytes) => (read += bytes)),
    shareRead: () => (size ? read / size : undefined),
  };
}
