// What is kept of the rows that a call's statements give. Pure.

const rowsKeptMax = 1000;
const bytesKeptMax = 1024 * 1024;

const typeIds = { bool: 16, int2: 21, int4: 23 };

export interface Column {
  name: string;
  dataTypeID: number;
}

/** One statement's answer. Rows are lists, since two columns can have one name. */
export interface Table {
  /** Null if the statement was stopped once enough of it had been read. */
  command: string | null;
  rowCount: number | null;
  columns: string[];
  rows: unknown[][];
  cut?: string;
}

export const cuts = {
  rows: `Only the first ${rowsKeptMax} rows are given. Narrow the query, or page through it.`,
  bytes:
    'The rows from here on would take the result over 1 MiB. Select fewer rows, or less of each, as with left(column, 1000).',
};

/** Any other type stays as Postgres prints it, so that no number is rounded and no time is moved to another zone. */
function valueOf(text: string | null, typeId: number | undefined): unknown {
  if (text === null) return null;
  if (typeId === typeIds.bool) return text === 't';
  return typeId === typeIds.int2 || typeId === typeIds.int4 ? Number(text) : text;
}

/** The answers of one call, which share its limits. */
export class Answers {
  readonly #tables: Table[] = [];
  #rows = 0;
  #bytes = 0;

  /** Gives the next statement's table, and the ways to fill it. */
  next() {
    const table: Table = { command: null, rowCount: null, columns: [], rows: [] };
    this.#tables.push(table);
    let columns: Column[] = [];
    const fits = (value: unknown) =>
      (this.#bytes += Buffer.byteLength(JSON.stringify(value)) + 1) <= bytesKeptMax;
    return {
      table,
      onColumns: (given: Column[]): void => {
        columns = given;
        const names = given.map(({ name }) => name);
        if (fits(names)) table.columns = names;
        else table.cut = cuts.bytes;
      },
      onRow: (texts: (string | null)[]): void => {
        if (table.cut) return;
        const row = texts.map((text, index) => valueOf(text, columns[index]?.dataTypeID));
        if (++this.#rows > rowsKeptMax) table.cut = cuts.rows;
        else if (fits(row)) table.rows.push(row);
        else table.cut = cuts.bytes;
      },
    };
  }

  get kept(): { result: unknown; truncated: boolean } {
    const tables = this.#tables;
    return {
      result: tables.length === 1 ? tables[0] : { statements: tables },
      truncated: tables.some(({ cut }) => cut !== undefined),
    };
  }
}
