// The one way to a database of the policy file, for previews and for calls.
import pg from 'pg';

const connectionsMax = 8;
const connectTimeoutMs = 5000;
/** How much longer than a statement's own limit we wait to hear of it. */
const silenceMs = 5000;
const idleMsMax = 20_000;
/** The driver gathers each message whole, and a row can be 1 GB. */
const messageBytesMax = 8 * 1024 * 1024;

/** Every value comes as the text that Postgres sent, so no number is rounded. */
const asText = { getTypeParser: () => (text: string) => text };

/** A connection that is in a transaction. */
export interface Session {
  /** In the extended protocol, under which the server refuses a second statement. */
  query<Row extends pg.QueryResultRow>(text: string, values?: unknown[]): Promise<pg.QueryResult<Row>>;
  /** For a query that gives exactly one. */
  row<Row extends pg.QueryResultRow>(text: string, values?: unknown[]): Promise<Row>;
  /** Like `query`, but keeps no row. If it throws, the connection is of no further use. */
  stream(text: string, reader: Reader): Promise<Ending>;
  /** Sets how long each further statement may take, whatever an earlier one has set. */
  limitTime(timeoutMs: number): Promise<unknown>;
}

export interface Reader {
  onColumns(columns: pg.FieldDef[]): void;
  /** Throws to stop the statement. */
  onRow(row: (string | null)[]): void;
  /** Gives the error for a row that is too large to take in. */
  onTooLarge(): Error;
}

type Ending = Pick<pg.QueryResult, 'command' | 'rowCount'>;

export interface Terms {
  readOnly: boolean;
  /** For each statement. */
  timeoutMs: number;
}

export const serverError = (error: unknown) => (error instanceof pg.DatabaseError ? error : undefined);

/** What became of a statement, if the server said: its SQLSTATE. */
export const sqlStateOf = (error: unknown) => serverError(error)?.code;

/**
 * The server must split the text as the parser did, whatever the role or the database sets by default. The driver asks for
 * UTF-8. These are LOCAL, so they hold behind a pooler too.
 */
const opening = ({ readOnly, timeoutMs }: Terms) => `
  BEGIN ${readOnly ? 'ISOLATION LEVEL REPEATABLE READ READ ONLY' : 'READ WRITE'};
  SET LOCAL standard_conforming_strings = on;
  SET LOCAL client_encoding = 'UTF8';
  SET LOCAL extra_float_digits = 1;
  ${timeLimits(timeoutMs)}`;

/** A limit of 0 would be none. The second frees the locks of a client that has frozen. */
const timeLimits = (timeoutMs: number) => `
  SET LOCAL statement_timeout = ${Math.max(1, Math.ceil(timeoutMs))};
  SET LOCAL idle_in_transaction_session_timeout = ${idleMsMax}`;

const fault = (code: string, message: string) => Object.assign(new Error(message), { code });

async function stream(client: pg.PoolClient, text: string, reader: Reader, waitMs: number): Promise<Ending> {
  const { connection } = client as unknown as pg.Client;
  const config = { text, rowMode: 'array', queryMode: 'extended' };
  const query = new pg.Query(config);
  const stop = (error: unknown) => void query.emit('error', error);
  let bytes = 0;
  const onMessage = () => (bytes = 0);
  const onData = (chunk: Buffer) => (bytes += chunk.length) > messageBytesMax && stop(reader.onTooLarge());
  const onColumns = ({ fields }: { fields: pg.FieldDef[] }) => reader.onColumns(fields);
  const timer = setTimeout(stop, waitMs, fault('timeout', 'the database did not answer in time'));

  connection.on('message', onMessage).on('rowDescription', onColumns).stream.on('data', onData);
  try {
    return await new Promise((resolve, reject) => {
      query.on('error', reject).on('end', ({ command, rowCount }) => resolve({ command, rowCount }));
      query.on('row', (row) => {
        try {
          reader.onRow(row);
        } catch (error) {
          stop(error);
        }
      });
      client.query(query);
    });
  } finally {
    clearTimeout(timer);
    connection.off('message', onMessage).off('rowDescription', onColumns).stream.off('data', onData);
  }
}

export function createDatabases() {
  const pools = new Map<string, pg.Pool>();

  function poolFor(url: string): pg.Pool {
    let pool = pools.get(url);
    if (pool) return pool;
    pool = new pg.Pool({
      connectionString: url,
      types: asText,
      max: connectionsMax,
      keepAlive: true,
      allowExitOnIdle: true,
      application_name: 'secondkey',
      connectionTimeoutMillis: connectTimeoutMs,
    });
    // A connection that breaks emits `error`, which would end the process. Whoever uses it hears from the query.
    pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
    pools.set(url, pool);
    return pool;
  }

  return {
    /** Runs `work` in a transaction, which is rolled back unless `work` commits it. */
    async inSession<Result>(url: string, terms: Terms, work: (session: Session) => Promise<Result>) {
      const pool = poolFor(url);
      const isFull = pool.totalCount >= connectionsMax;
      const client = await pool.connect().catch((error: NodeJS.ErrnoException) => {
        throw isFull && !error.code ? fault('connections_all_in_use', error.message) : error;
      });
      const send = <Row extends pg.QueryResultRow>(config: pg.QueryConfig & { queryMode?: 'extended' }) =>
        client.query<Row>(Object.assign(config, { query_timeout: terms.timeoutMs + silenceMs }));
      // Settings, advisory locks and temporary tables would outlive the transaction.
      const reset = () => send({ text: 'ROLLBACK' }).then(() => send({ text: 'DISCARD ALL' }));
      try {
        await send({ text: opening(terms) });
        const query: Session['query'] = (text, values) => send({ text, values, queryMode: 'extended' });
        const result = await work({
          query,
          row: async <Row extends pg.QueryResultRow>(text: string, values?: unknown[]) =>
            (await query(text, values)).rows[0] as Row,
          stream: (text, reader) => stream(client, text, reader, terms.timeoutMs + silenceMs),
          limitTime: (timeoutMs) => send({ text: timeLimits(timeoutMs) }),
        });
        reset().then(
          () => client.release(),
          () => client.release(true),
        );
        return result;
      } catch (error) {
        // Closing the connection rolls back, whatever state the fault left it in.
        client.release(true);
        throw error;
      }
    },

    async close(): Promise<void> {
      await Promise.all([...pools.values()].map((pool) => pool.end()));
    },
  };
}
