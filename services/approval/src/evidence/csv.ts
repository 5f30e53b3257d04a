// The CLI writes the same file from the same rows.
import { ReportRow, showHidden } from '@secondkey/protocol';
import { stringify } from 'csv-stringify/sync';

const columns = Object.keys(ReportRow.shape) as (keyof ReportRow)[];
const options = { record_delimiter: 'windows', escape_formulas: true } as const;

/** Excel reads a file as UTF-8 only after a byte order mark. */
export const csvHeaderOf = (names: string[]) => `\uFEFF${stringify([names], options)}`;
export const csvHeader = csvHeaderOf(columns);

type Cell = [column: string, value: string | number | null];

function written([column, value]: Cell): Cell[1] {
  if (typeof value !== 'string') return value;
  // A spreadsheet takes this form as a time, and one with a zone as text.
  if (column.endsWith('At')) return value.slice(0, 19).replace('T', ' ');
  // Where lists are separated by semicolons, a spreadsheet starts a cell after each, and an importer may trim spaces.
  return showHidden(value).replace(/(^ +|;[ "]*)(?=[=+@-])/g, "$1'");
}

export const csvLinesOf = (rows: Cell[][]) =>
  stringify(
    rows.map((cells) => cells.map(written)),
    options,
  );

export const csvLines = (rows: readonly ReportRow[]) =>
  csvLinesOf(rows.map((row) => columns.map((column) => [column, row[column]])));
