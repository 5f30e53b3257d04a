export interface Queryable {
  /**
   * Runs one statement. Both engines give `bigint` as a number, `bytea` as a Uint8Array and `timestamptz`
   * as a Date. Pass JSON as text and cast it in SQL. Statements are prepared, so keep their text constant.
   */
  query<Row = never>(sql: string, params?: readonly unknown[]): Promise<Row[]>;
  /** Runs several statements that take no parameters. */
  script(sql: string): Promise<void>;
}

export interface Database extends Queryable {
  /** PGlite has one session, so inside `work` use only `transaction`, and never wait on the network. */
  transaction<T>(work: (transaction: Queryable) => Promise<T>): Promise<T>;
  /** Calls `wake` with the payload of each NOTIFY that another copy sends, and with none if one may be lost. */
  listen(channel: string, wake: (payload?: string) => void): void;
  close(): Promise<void>;
}

/** Turns rows into one array per column, which is how `unnest` takes them. */
export function columns<Row>(rows: readonly Row[], ...keys: (keyof Row)[]): unknown[][] {
  return keys.map((key) => rows.map((row) => row[key]));
}

/** For a table of signed text, which costs more to compress than it saves. Only a row that fills a page still is. */
export const uncompressed = 'WITH (toast_tuple_target = 8160)';

// Every statement is written for an index. Planning each run afresh would cost more than the run, and a
// plan that is kept must not scan a table just because it was small when the plan was made.
export const plannerSettings =
  'SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET jit = off';
