import type { LogLine, LogPage, Statement } from '@secondkey/protocol';
import { type Client, ok } from './client.ts';
import { statementOf } from './wire.ts';

export interface LogEntry extends LogLine {
  /** The entry's own fields. */
  fields: Record<string, unknown>;
  statement: Statement<Record<string, unknown>>;
}

export function readLine(line: LogLine): LogEntry {
  const fields = JSON.parse(line.entry);
  return { ...line, fields, statement: statementOf(fields.statement) };
}

export async function logSize(auditor: Client): Promise<number> {
  return (await ok(auditor.send<LogPage>('GET', '/v1/audit/entries?from=0&limit=1'))).size;
}

export async function readLog(auditor: Client, from = 0): Promise<LogEntry[]> {
  const entries: LogEntry[] = [];
  for (;;) {
    const path = `/v1/audit/entries?from=${from + entries.length}&limit=1000`;
    const { lines, size } = await ok(auditor.send<LogPage>('GET', path));
    entries.push(...lines.map(readLine));
    if (from + entries.length >= size) return entries;
  }
}
