/** As Postgres reads the names: in lower case, unless they were quoted. */
export interface Table {
  schema?: string;
  name: string;
}

export const anyColumn = '*';

/** A column that a statement may touch. Without a catalogue, a bare name counts for each table in reach. */
export class Column {
  readonly table: string;
  /** `*` for the whole row. */
  readonly name: string;

  constructor(table: string, name: string) {
    this.table = table;
    this.name = name;
  }

  get text(): string {
    return `${this.table}.${this.name}`;
  }

  /** Takes `table.column` or `table.*`. A schema before it is ignored, as the text need not name one. */
  mayBe(other: string): boolean {
    const [name, table] = other.split('.').reverse();
    if (!name || !table) throw new RangeError(`expected table.column, not "${other}"`);
    return table === this.table && (name === this.name || [name, this.name].includes(anyColumn));
  }
}

/** One thing that SQL does: a statement, or a change inside one. */
export interface SqlPart {
  /** The whole statement that it belongs to. */
  text: string;
  /** Such as `select`, `delete` or `drop`. */
  name: string;
  /** The first thing about it that is not understood. Empty if there is none. */
  doubt: string;
  tablesRead: Table[];
  tablesWritten: Table[];
  columnsRead: Column[];
  columnsWritten: Column[];
  functions: string[];
  /** Whether it changes rows, and nothing about a row decides which. */
  lacksWhere: boolean;
  /** Whether it drops or truncates. */
  destroys: boolean;
}

/** Collects what a part does, each thing once. */
export class Findings {
  name: string;
  lacksWhere = false;
  destroys = false;
  readonly functions = new Set<string>();
  #doubt = '';
  readonly #tables = { read: new Map<string, Table>(), written: new Map<string, Table>() };
  readonly #columns = { read: new Map<string, Column>(), written: new Map<string, Column>() };

  constructor(name: string) {
    this.name = name;
  }

  doubt(why: string): void {
    this.#doubt ||= why;
  }

  note(access: 'read' | 'written', table: Table, column?: string): void {
    this.#tables[access].set(`${table.schema ?? ''}\0${table.name}`, table);
    if (column) this.#columns[access].set(`${table.name}\0${column}`, new Column(table.name, column));
  }

  toPart(text: string): SqlPart {
    return {
      text,
      name: this.name,
      doubt: this.#doubt,
      tablesRead: [...this.#tables.read.values()],
      tablesWritten: [...this.#tables.written.values()],
      columnsRead: [...this.#columns.read.values()],
      columnsWritten: [...this.#columns.written.values()],
      functions: [...this.functions],
      lacksWhere: this.lacksWhere,
      destroys: this.destroys,
    };
  }
}
