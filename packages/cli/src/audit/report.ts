import { existsSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { readText, writePrivate } from '@secondkey/config/text-files';
import { asciiJson, ReportPage, type ReportRow } from '@secondkey/protocol';
import { csvHeader, csvLines } from '@secondkey/approval/csv';
import { ApiError, apiFromEnv } from '../api.ts';
import { CliError, exitCodes } from '../errors.ts';

const pollMs = 1000;

interface Options {
  from?: string;
  to?: string;
  format?: keyof typeof formats;
  follow?: boolean;
  cursorFile?: string;
}

const formats = {
  csv: { header: csvHeader, lines: csvLines },
  jsonl: { header: '', lines: (rows: ReportRow[]) => rows.map((row) => `${asciiJson(row)}\n`).join('') },
};

/** Resolves once the reader has taken the text, with false if it has gone. */
const write = (text: string) =>
  new Promise((resolve) => process.stdout.write(text, (error) => resolve(!error)));

function readCursor(file: string | undefined): number | undefined {
  if (file === undefined || !existsSync(file)) return undefined;
  const text = readText(file).trim();
  if (!/^\d{1,15}$/.test(text))
    throw new CliError(`${file} should hold the number of the next entry to read.`);
  return Number(text);
}

export async function report(options: Options): Promise<void> {
  const { from, to, follow = false, format = follow ? 'jsonl' : 'csv', cursorFile } = options;
  const api = apiFromEnv();
  let cursor = readCursor(cursorFile);
  let header = cursor === undefined ? formats[format].header : '';
  let fault: string | undefined;

  /** A feed waits out an outage, and says so once. */
  function waitOut(error: CliError): undefined {
    const mayPass =
      error instanceof ApiError && error.status === 429 ? true : error.exitCode === exitCodes.unable;
    if (!follow || !mayPass) throw error;
    if (error.message !== fault) console.error(`Waiting. ${error.message}`);
    fault = error.message;
  }

  // A report ends where the log did when it began.
  for (let end = Infinity; (cursor ?? 0) < end; ) {
    const query = { from, to, cursor, feed: `${follow}` };
    const page = await api.get('/v1/audit/report', ReportPage, { query }).catch(waitOut);
    if (page) {
      if (page.cursor > page.size)
        throw new CliError(
          `The log has ${page.size} entries, and the feed was at ${cursor}. Was it restored?`,
        );
      if (!(await write(header + formats[format].lines(page.rows)))) return;
      // After the rows, so that a crash can repeat some but skips none.
      if (cursorFile && page.cursor !== cursor) writePrivate(cursorFile, `${page.cursor}\n`);
      [cursor, header, fault] = [page.cursor, '', undefined];
      if (!follow) end = Math.min(end, page.size);
    }
    if (follow && (!page || page.cursor === page.size)) await setTimeout(pollMs);
  }
}
