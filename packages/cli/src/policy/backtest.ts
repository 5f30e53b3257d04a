import { stat } from 'node:fs/promises';
import { Backtest } from '@secondkey/backtest';
import { readExport } from '@secondkey/verifier/evidence';
import { loadPolicy } from '@secondkey/policy-file';
import { liveSource, type Source } from '../audit/live.ts';
import { Progress } from '../terminal/progress.ts';
import { type Format, print } from '../terminal/text.ts';
import { describeReport } from './backtest-report.ts';

export async function runBacktest(file: string, options: Format & { log?: string }): Promise<void> {
  const backtest = new Backtest(loadPolicy(file));
  const source = options.log === undefined ? liveSource() : await exportedLog(options.log);
  const progress = new Progress('Replaying');
  try {
    for await (const lines of source.batches) {
      for (const line of lines) backtest.add(line);
      progress.update(backtest.entries, source.share(backtest.entries));
    }
  } finally {
    progress.clear();
  }
  print(options, backtest.finish(), describeReport);
}

async function exportedLog(path: string): Promise<Source<unknown[]>> {
  // A pipe has no size, and the reader says what is wrong with a file that is not there.
  const size = (await stat(path).catch(() => undefined))?.size;
  let read = 0;
  return {
    batches: readExport(path, (bytes) => (read += bytes)),
    share: () => (size ? read / size : undefined),
  };
}
