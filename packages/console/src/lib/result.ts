// The result of `run.postgres` as tables. The CLI shows the same, so this uses nothing of the browser's.
import { countOf } from './format.ts';
import { isJsonObject } from './protocol.ts';

export interface ResultTable {
  command: string | null;
  rowCount: number | null;
  columns: string[];
  rows: unknown[][];
  cut?: string;
}

/** Any tool can answer in this shape, so it must be exact: a table then leaves nothing out. */
function isTable(value: unknown): value is ResultTable {
  if (!isJsonObject(value)) return false;
  const { command, rowCount, columns, rows, cut = '', ...rest } = value;
  return (
    Object.keys(rest).length === 0 &&
    (command === null || typeof command === 'string') &&
    (rowCount === null || typeof rowCount === 'number') &&
    typeof cut === 'string' &&
    Array.isArray(columns) &&
    columns.every((name) => typeof name === 'string') &&
    Array.isArray(rows) &&
    rows.every((row) => Array.isArray(row) && row.length === columns.length)
  );
}

/** One for each statement, if that is all that the result holds. */
export function tablesIn(result: unknown): ResultTable[] | undefined {
  const isList = isJsonObject(result) && Object.keys(result).join() === 'statements';
  const tables: unknown = isList ? result.statements : [result];
  return Array.isArray(tables) && tables.length > 0 && tables.every(isTable) ? tables : undefined;
}

export function describeTable({ command, rowCount, cut }: ResultTable): string {
  const tag = [command, rowCount !== null && countOf(rowCount, 'row')].filter(Boolean).join(': ');
  return [tag && `${tag}.`, cut].filter(Boolean).join(' ');
}
