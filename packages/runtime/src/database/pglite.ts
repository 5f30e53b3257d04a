// Postgres in WebAssembly, started so that it syncs to disk, and asked through prepared statements.
import { setFlagsFromString } from 'node:v8';
import { Mutex, parse, PGlite, protocol, types } from '@electric-sql/pglite';
import { type Database, plannerSettings, type Queryable } from './database.ts';
import { syncing } from './syncing.ts';

const settings = [
  'fsync=on',
  // Emscripten's `fdatasync`, which Postgres would choose, returns at once and has no hook.
  'wal_sync_method=fsync',
  // The segment in use and one to spare, which is enough between the checkpoints of `tidy`.
  'min_wal_size=32MB',
  'max_wal_size=32MB',
  // The system's own cache holds the rest.
  'shared_buffers=16MB',
  'log_line_prefix=%e ',
];

/** Makes the database if `folder` has none. Those first files are not synced. */
export async function openPglite(
  folder: string,
  onLog: (line: string) => boolean,
): Promise<Omit<Database, 'listen'>> {
  // V8 would optimise much of Postgres as it starts, at a cost of a second and 60 MB. Only long work repays that.
  setFlagsFromString('--wasm-tiering-budget=2000000000');
  const pglite = await PGlite.create(folder, {
    extensions: { syncing },
    parsers: { [types.INT8]: Number },
    startParams: [...PGlite.defaultStartParams, ...settings.flatMap((setting) => ['-c', setting])],
    onStderr: onLog,
  });
  await pglite.exec(plannerSettings);

  const session = sessionOf(pglite);
  const turns = new Mutex();
  return {
    query: (sql, params) => turns.runExclusive(() => session.query(sql, params)),
    script: (sql) => turns.runExclusive(() => session.script(sql)),
    transaction: (work) => turns.runExclusive(() => pglite.transaction(() => work(session))),
    close: () => turns.runExclusive(() => pglite.close()),
  };
}

/** PGlite's own `query` parses and plans a statement each time, which costs more than running it. */
function sessionOf(pglite: PGlite): Queryable {
  const { serialize } = protocol;
  const statements = new Map<string, { name: string; paramTypes: number[] }>();

  async function send(...messages: Uint8Array[]) {
    if (!pglite.ready) throw new Error('The database is closed');
    return pglite.execProtocolStream(Buffer.concat([...messages, serialize.sync()]), { syncToFs: false });
  }

  async function prepare(text: string) {
    const name = `s${statements.size}`;
    const answer = await send(serialize.parse({ name, text }), serialize.describe({ type: 'S', name }));
    const statement = { name, paramTypes: parse.parseDescribeStatementResults(answer) };
    statements.set(text, statement);
    return statement;
  }

  return {
    query: <Row>(text: string, params: readonly unknown[] = []) =>
      pglite.runExclusive(async () => {
        const { name, paramTypes } = statements.get(text) ?? (await prepare(text));
        const values = params.map((value, index) =>
          value === null || value === undefined
            ? null
            : (pglite.serializers[paramTypes[index] ?? 0] ?? String)(value),
        );
        const answer = await send(
          serialize.bind({ statement: name, values }),
          serialize.describe({ type: 'P' }),
          serialize.execute(),
        );
        return parse.parseResults(answer, pglite.parsers).flatMap(({ rows }) => rows as Row[]);
      }),
    async script(sql) {
      await pglite.runExclusive(() => send(serialize.query(sql)));
    },
  };
}
