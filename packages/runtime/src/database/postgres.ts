import { pause, persist } from '@secondkey/async';
import { ConfigError, type Env } from '@secondkey/config';
import pg from 'pg';
import type { Logger } from 'pino';
import { faultLogger } from '../log.ts';
import { type Database, plannerSettings, type Queryable } from './database.ts';
import { encodeTextArray } from './text-array.ts';

const connectionsMax = 6;
const connectTimeoutMs = 5000;
const queryTimeoutMs = 60_000;
/** A copy that is frozen inside a transaction loses its locks after this long. */
const idleTransactionMsMax = 10_000;

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

/** Postgres's default takes four times as long over a large call, while the commits behind it wait. Not every build has lz4. */
const quickCompression = `SELECT set_config(name, 'lz4', false) FROM pg_settings
  WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)`;
/** Sent as statements, because a pooler refuses a connection whose startup parameters it does not know. */
const sessionSettings = `${plannerSettings}; ${quickCompression}; SET idle_in_transaction_session_timeout = ${idleTransactionMsMax}`;

const statements = new Map<string, { name: string; textArrays: Set<number> }>();

function statementFor(text: string) {
  let statement = statements.get(text);
  if (!statement) {
    const textArrays = new Set(
      [...text.matchAll(/\$(\d+)::text\[\]/g)].map(([, place]) => Number(place) - 1),
    );
    statement = { name: `s${statements.size}`, textArrays };
    statements.set(text, statement);
  }
  return statement;
}

function queryable(client: pg.Pool | pg.PoolClient): Queryable {
  return {
    async query<Row>(text: string, params: readonly unknown[] = []) {
      const { name, textArrays } = statementFor(text);
      const values = params.map((value, index) =>
        textArrays.has(index) && Array.isArray(value) ? encodeTextArray(value) : value,
      );
      return (await client.query({ name, text, values })).rows as Row[];
    },
    async script(sql) {
      await client.query(sql);
    },
  };
}

export function databaseUrl(env: Env, service: string): string {
  const own = `SECONDKEY_${service.toUpperCase()}_DATABASE_URL`;
  const url = env[own] || env.SECONDKEY_DATABASE_URL;
  if (!url) throw new ConfigError(`Set ${own} or SECONDKEY_DATABASE_URL to a Postgres URL.`);
  if (!URL.canParse(url)) throw new ConfigError(`The database URL for ${service} is not a valid URL.`);
  return url;
}

/** A new connection is used only if `admit` resolves. */
export async function openPostgres(
  connectionString: string,
  log: Logger,
  admit = async (_connection: Queryable) => {},
): Promise<Database> {
  const settings: pg.PoolConfig = {
    connectionString,
    types,
    keepAlive: true,
    application_name: 'secondkey',
    connectionTimeoutMillis: connectTimeoutMs,
    query_timeout: queryTimeoutMs,
  };
  const onFault = faultLogger(log, 'lost a database connection');
  const pool = new pg.Pool({
    ...settings,
    max: connectionsMax,
    idleTimeoutMillis: 60_000,
    verify: (client, done) =>
      void client
        .query(sessionSettings)
        .then(() => admit(queryable(client)))
        .then(() => done(), done),
  });
  // A connection that breaks between queries emits `error`, which would otherwise end the process.
  pool.on('error', onFault).on('connect', (client) => client.on('error', onFault));
  const closing = new AbortController();

  try {
    await pool.query('SELECT 1');
  } catch (cause) {
    await pool.end();
    const { message, code } = cause as NodeJS.ErrnoException;
    throw new ConfigError(`Cannot use Postgres at ${new URL(connectionString).host}: ${message || code}`, {
      cause,
    });
  }

  async function listenUntilLost(channel: string, wake: (payload?: string) => void): Promise<void> {
    const client = new pg.Client(settings);
    const end = () => void client.end();
    const ended = new Promise<void>((resolve) => client.on('end', resolve));
    client.on('error', onFault).on('notification', ({ payload }) => wake(payload));
    closing.signal.addEventListener('abort', end);
    try {
      await client.connect();
      await client.query(`LISTEN ${pg.escapeIdentifier(channel)}`);
      wake();
      await ended;
    } finally {
      closing.signal.removeEventListener('abort', end);
      end();
    }
  }

  async function keepListening(channel: string, wake: (payload?: string) => void): Promise<void> {
    while (!closing.signal.aborted) {
      await persist(() => listenUntilLost(channel, wake), closing.signal, onFault).catch(() => {});
      await pause(100, closing.signal);
    }
  }

  return {
    ...queryable(pool),

    async transaction(work) {
      const client = await pool.connect();
      try {
        await client.query('BEGIN');
        const result = await work(queryable(client));
        await client.query('COMMIT');
        client.release();
        return result;
      } catch (error) {
        // Closing the connection rolls back, whatever state the fault left it in.
        client.release(true);
        throw error;
      }
    },

    listen: (channel, wake) => void keepListening(channel, wake),

    async close() {
      closing.abort();
      await pool.end();
    },
  };
}
