// The one way to a database of the policy file, for previews and for calls.
import pg from 'pg';

const connectionsMax = 8;
const connectTimeoutMs = 5000;
/** How much longer than a statement's own limit we wait to hear of it. */
const silenceMs = 5000;

/** Every value comes as the text that Postgres sent, so no number is rounded. */
const asText = { getTypeParser: () => (text: string) => text };

/** A connection that is in a transaction. */
export interface Session {
  client: pg.PoolClient;
  /** In the extended protocol, under which the server refuses a second statement. */
  query<Row extends pg.QueryResultRow>(text: string, values?: unknown[]): Promise<pg.QueryResult<Row>>;
}

export interface Terms {
  readOnly: boolean;
  /** For each statement. */
  timeoutMs: number;
}

/** What became of a statement, if the server said: its SQLSTATE. */
export const sqlStateOf = (error: unknown) => (error instanceof pg.DatabaseError ? error.code : undefined);

/**
 * The server must split the text as the parser did, whatever the role or the database sets by default. The driver asks for
 * UTF-8. These are LOCAL, so they hold behind a pooler too.
 */
const opening = ({ readOnly, timeoutMs }: Terms) => `
  BEGIN ${readOnly ? 'ISOLATION LEVEL REPEATABLE READ READ ONLY' : 'READ WRITE'};
  SET LOCAL standard_conforming_strings = on;
  SET LOCAL client_encoding = 'UTF8';
  SET LOCAL statement_timeout = ${Math.ceil(timeoutMs)};
  SET LOCAL idle_in_transaction_session_timeout = ${Math.ceil(timeoutMs) + silenceMs}`;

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
      const client = await poolFor(url).connect();
      const send = <Row extends pg.QueryResultRow>(config: pg.QueryConfig & { queryMode?: 'extended' }) =>
        client.query<Row>(Object.assign(config, { query_timeout: terms.timeoutMs + silenceMs }));
      // Settings, advisory locks and temporary tables would outlive the transaction.
      const reset = () => send({ text: 'ROLLBACK' }).then(() => send({ text: 'DISCARD ALL' }));
      try {
        await send({ text: opening(terms) });
        const result = await work({
          client,
          query: (text, values) => send({ text, values, queryMode: 'extended' }),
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
