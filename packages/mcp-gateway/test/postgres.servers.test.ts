import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, describe, expect, inject, test } from 'vitest';
import { AppDatabase } from '../../../test/support/app-database.ts';
import { ok, TestGate, until } from '../../../test/support/index.ts';
import { asked, connect, overHttp } from './support.ts';

const policy = `
version: 1
databases:
  app: { read: "\${APP_READ_URL}", write: "\${APP_WRITE_URL}" }
tools:
  execute_sql:
    risk: write
    parts: sql(args.sql)
    readsWhen: parts.all(p, !p.unknown && p.name == "select")
    facts:
      plan: { database: app, preview: args.sql }
    run:
      postgres: { database: app, sql: args.sql, rowsMax: facts.plan.rows }
  # These two trust whatever they are sent, so that only the executor and the database stand in the way.
  query:
    risk: read
    run:
      postgres: { database: app, sql: args.sql }
  change:
    risk: draft
    run:
      postgres: { database: app, sql: args.sql, rowsMax: args.max }
  hurry:
    risk: draft
    run:
      postgres: { database: app, sql: args.sql, timeout: 1s }
defaults:
  reviewers: [support]
`;

const schema = `
  CREATE TABLE orders (id int PRIMARY KEY, state text NOT NULL DEFAULT 'stale');
  CREATE TABLE lines (id int REFERENCES orders ON DELETE CASCADE);
  CREATE TABLE notes (id int);
  CREATE TABLE people (name text NOT NULL, ssn text, UNIQUE (name, ssn));
  INSERT INTO people VALUES ('Ann', 'secret'), ('Bo', 'secret');
  CREATE RULE soft AS ON DELETE TO people DO INSTEAD UPDATE orders SET state = 'gone';
  CREATE FUNCTION purge() RETURNS int LANGUAGE sql AS 'DELETE FROM notes; SELECT 1';
  CREATE FUNCTION purge_later() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN DELETE FROM notes; RETURN NULL; END';`;

const servers = inject('servers');
const gate = new TestGate('serve', servers);
const app = new AppDatabase(servers.SECONDKEY_DATABASE_URL);
let relay, team, client;

beforeAll(async () => {
  await app.create(schema, { readerWrites: true });
  relay = await app.relay();
  Object.assign(gate.env, {
    APP_READ_URL: app.urlFor('reader', relay.port),
    APP_WRITE_URL: app.urlFor('writer', relay.port),
    SECONDKEY_MCP_HOLD: '1s',
  });
  await gate.open({ policy });
});
afterAll(async () => {
  await gate.close();
  relay.close();
  await app.drop();
});
beforeEach(async () => {
  await app.sql(`
    DELETE FROM orders; DELETE FROM notes;
    INSERT INTO orders SELECT generate_series(1, 5); INSERT INTO lines SELECT id FROM orders, generate_series(1, 2);
    INSERT INTO notes SELECT generate_series(1, 5)`);
  team = await gate.team();
  client = await connect(overHttp(team.agent));
});

async function run(tool, sql, more = {}) {
  const answer = await client.run(tool, { sql, ...more });
  const { result, receipt } = await team.agent.read({ id: answer.ticket });
  return { ...answer, result, errors: receipt?.attempts.map(({ error }) => error) };
}

const counts = async () => [await app.count('orders'), await app.count('notes')];

describe('an approved DELETE', () => {
  async function propose(sql) {
    const answer = await client.call('execute_sql', { sql });
    return { answer, action: await asked(team.support, answer) };
  }

  test('removes the rows that were shown, and what cascades from them', async () => {
    const { answer, action } = await propose('DELETE FROM orders WHERE id <= 3');
    expect(action.facts.plan.rows).toBe(3);
    await ok(team.support.approve(action));
    expect(await client.collect(answer)).toMatchObject({ status: 'executed', isError: false });
    expect([await app.count('orders'), await app.count('lines')]).toEqual([2, 4]);
  });

  test('is rolled back when rows arrive between the claim and the statement', async () => {
    const { answer, action } = await propose("DELETE FROM orders WHERE state = 'stale'");
    const holding = relay.hold('pg_current_xact_id');
    await ok(team.support.approve(action));
    const held = await holding;
    await app.sql('INSERT INTO orders VALUES (6)');
    held.pass();
    const ended = await client.collect(answer);
    expect(ended.status).toBe('failed');
    expect(ended.text).toContain('it changed 6 rows, and at most 5 may change');
    expect(await app.count('orders')).toBe(6);
  });

  test('is asked again when rows arrive between a lost commit and its retry', async () => {
    const { action } = await propose('DELETE FROM notes WHERE id > 0');
    const holding = relay.hold('COMMIT\0');
    await ok(team.support.approve(action));
    const held = await holding;
    await app.sql('INSERT INTO notes VALUES (6)');
    held.cut();
    const ended = await until('it has ended', async () => {
      const now = await team.support.read(action);
      return now.final && now;
    });
    expect(ended).toMatchObject({ status: 'superseded', moved: [{ fact: 'plan.rows', seen: 5, now: 6 }] });
    expect(await app.count('notes')).toBe(6);
  });

  test('changes nothing if its count could not be shown', async () => {
    const { answer, action } = await propose('SELECT purge()');
    await ok(team.support.approve(action));
    expect(await client.collect(answer)).toMatchObject({ status: 'failed' });
    expect(await counts()).toEqual([5, 5]);
  });
});

describe('a write', () => {
  test.each([
    'DELETE FROM notes WHERE id <= 2; DELETE FROM notes WHERE id = 3',
    'WITH gone AS (DELETE FROM notes RETURNING id) SELECT 1',
    'WITH gone AS (DELETE FROM notes) DELETE FROM orders WHERE false',
    'WITH gone AS (DELETE FROM notes RETURNING id) INSERT INTO orders SELECT 9 FROM gone LIMIT 1',
    "INSERT INTO orders SELECT generate_series(1, 3) ON CONFLICT (id) DO UPDATE SET state = 'x'",
    'MERGE INTO notes USING orders ON notes.id = orders.id WHEN MATCHED THEN DELETE',
    'EXPLAIN ANALYZE DELETE FROM notes',
    'UPDATE orders SET state = purge() WHERE id = 1',
    'DO $$ BEGIN DELETE FROM notes; END $$',
    'DECLARE late CURSOR WITH HOLD FOR SELECT 1; SELECT purge()',
    `CREATE CONSTRAINT TRIGGER late AFTER INSERT ON lines INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION purge_later();
     INSERT INTO lines VALUES (1)`,
  ])('is rolled back past rowsMax: %s', async (sql) => {
    expect(await run('change', sql, { max: 2 })).toMatchObject({
      status: 'failed',
      errors: ['too_many_rows'],
    });
    expect(await counts()).toEqual([5, 5]);
  });

  test.each([
    ['DELETE FROM notes WHERE id = 1; COMMIT; DELETE FROM notes', 'one transaction already'],
    ['ROLLBACK; DELETE FROM notes', 'one transaction already'],
    ['/* */ END; DELETE FROM notes', 'one transaction already'],
    ['DO $$ BEGIN DELETE FROM notes; COMMIT; END $$', 'invalid transaction termination'],
    ['TRUNCATE notes', 'cannot be counted'],
    ['DO $$ BEGIN DROP TABLE notes; END $$', 'cannot be counted'],
    ['COPY notes FROM STDIN', 'COPY is not supported'],
    ['DELETE FROM notes WHERE id = 1; UPDATE orders SET stat = 1', 'column \\"stat\\" of relation'],
    ['DELETE FROM notes WHERE id = 1; INSERT INTO orders VALUES (1)', 'orders_pkey'],
    ['DELET FROM notes', 'syntax error'],
    ["DELETE FROM notes WHERE id = 1 RETURNING repeat('x', 20000000)", 'over 8 MiB'],
  ])('fails whole, and says why: %s', async (sql, why) => {
    const { status, text } = await run('change', sql, { max: 2 });
    expect([status, text]).toEqual(['failed', expect.stringContaining(why)]);
    expect(await counts()).toEqual([5, 5]);
  });

  test('that may change no row changes none through a rule either', async () => {
    expect(await run('change', 'DELETE FROM people', { max: null })).toMatchObject({
      status: 'failed',
      errors: ['too_many_rows'],
    });
  });

  test.each(['NULL', "'Ann'"])('shows no other column of a row that cannot be named %s', async (name) => {
    const { result } = await run('change', `UPDATE people SET name = ${name}`, { max: 2 });
    expect(result.error).toContain('violates');
    expect(JSON.stringify(result)).not.toContain('secret');
  });

  test('leaves no held cursor to run in its commit', async () => {
    await run('change', 'DECLARE late CURSOR WITH HOLD FOR SELECT purge()', { max: 2 });
    expect(await counts()).toEqual([5, 5]);
  });

  test('counts only its own rows on a connection that has been used', async () => {
    for (const id of [1, 2, 3]) {
      const sql = `WITH gone AS (DELETE FROM notes WHERE id = ${id} RETURNING id) SELECT id FROM gone`;
      expect(await run('change', sql, { max: 1 })).toMatchObject({
        status: 'executed',
        result: { rows: [[id]] },
      });
    }
  });

  test('changes no row with a null bound, and any number with any', async () => {
    expect(await run('change', 'DELETE FROM notes', { max: null })).toMatchObject({ status: 'failed' });
    expect(await run('change', 'DELETE FROM notes')).toMatchObject({ status: 'blocked' });
    expect(await run('change', 'CREATE INDEX ON notes (id)', { max: null })).toMatchObject({
      status: 'executed',
    });
    expect(await run('change', 'TRUNCATE notes', { max: 'any' })).toMatchObject({ status: 'executed' });
    expect(await counts()).toEqual([5, 0]);
  });

  test('runs to its end, though its result is cut', async () => {
    const sql =
      'INSERT INTO notes SELECT generate_series(1, 3000) RETURNING id; DELETE FROM notes WHERE id = 1';
    const { result, text } = await run('change', sql, { max: 3002 });
    expect(result.statements).toMatchObject([
      { command: 'INSERT', rowCount: 3000, rows: { length: 1000 }, cut: expect.any(String) },
      { command: 'DELETE', rowCount: 2 },
    ]);
    expect(text).toContain('The result is not whole');
    expect(await app.count('notes')).toBe(3003);
  });

  test('is rolled back when its time is up, whatever it sets', async () => {
    const sql = 'DELETE FROM notes; SET statement_timeout = 0; SELECT pg_sleep(600)';
    expect(await run('hurry', sql)).toMatchObject({ status: 'failed', result: { sqlState: '57014' } });
    expect(await counts()).toEqual([5, 5]);
  });

  test.each([
    ['deliver', ['commit_lost']],
    ['cut', ['rolled_back', null]],
  ])('has one effect when its commit is lost (%s)', async (how, errors) => {
    const holding = relay.hold('COMMIT\0');
    const running = run('change', 'INSERT INTO notes VALUES (9) RETURNING id', { max: 1 });
    await (await holding)[how]();
    expect(await running).toMatchObject({ status: 'executed', errors, result: { rows: [[9]] } });
    expect(await app.count('notes')).toBe(6);
  });
});

describe('a read', () => {
  test.each([
    'SELECT purge()',
    'WITH gone AS (DELETE FROM notes RETURNING id) SELECT count(*) FROM gone',
    'SELECT 1; DELETE FROM notes',
    'SELECT 1; COMMIT; DELETE FROM notes',
    'SET TRANSACTION READ WRITE; DELETE FROM notes',
    "SELECT set_config('transaction_read_only', 'off', true), purge()",
    'EXPLAIN ANALYZE DELETE FROM notes',
    'DO $$ BEGIN COMMIT; DELETE FROM notes; END $$',
    'CREATE TEMP TABLE kept AS SELECT 1',
  ])('changes nothing, even if its role could: %s', async (sql) => {
    expect(await run('query', sql)).toMatchObject({ status: 'failed', errors: ['sql_error'] });
    expect(await counts()).toEqual([5, 5]);
  });

  test('uses the read credential, and gets a fresh answer each time', async () => {
    const sql = 'SELECT count(*), current_user::text FROM notes';
    const reader = expect.stringMatching(/_reader$/);
    expect((await run('execute_sql', sql)).result.rows).toEqual([['5', reader]]);
    await app.sql('INSERT INTO notes VALUES (6)');
    expect((await run('execute_sql', sql)).result.rows).toEqual([['6', reader]]);
  });

  test('answers each of several queries', async () => {
    const { result } = await run('query', 'SELECT 1; SELECT 2');
    expect(result.statements).toMatchObject([{ rows: [[1]] }, { rows: [[2]] }]);
  });

  test('leaves nothing in its session', async () => {
    await run('query', "SELECT pg_advisory_lock(7), set_config('search_path', 'elsewhere', false)");
    await until(
      'the lock is free',
      async () => (await app.sql('SELECT pg_try_advisory_lock(7) AS free'))[0].free,
    );
    expect(await run('query', 'SELECT count(*) FROM notes')).toMatchObject({ status: 'executed' });
  });

  test('keeps values and names exact', async () => {
    const sql = `SELECT 9007199254740993 AS n, 0.10000000000000000001 AS n, 7 AS n, true AS yes, NULL AS none,
      date '2030-01-02' AS day, timestamp '2030-01-02 03:04:05.678901' AS at, '{"n": 9007199254740993}'::jsonb AS doc`;
    expect((await run('query', sql)).result).toEqual({
      command: 'SELECT',
      rowCount: 1,
      columns: ['n', 'n', 'n', 'yes', 'none', 'day', 'at', 'doc'],
      rows: [
        [
          '9007199254740993',
          '0.10000000000000000001',
          7,
          true,
          null,
          '2030-01-02',
          '2030-01-02 03:04:05.678901',
          '{"n": 9007199254740993}',
        ],
      ],
    });
  });

  test.each([
    ['SELECT generate_series(1, 1000)', 1000, undefined],
    ['SELECT generate_series(1, 2000000000)', 1000, 'first 1000 rows'],
    ["SELECT repeat('x', 100000) FROM generate_series(1, 50)", 10, '1 MiB'],
    ["SELECT repeat('x', n) FROM unnest(ARRAY[1, 30000000]) n", 1, '1 MiB'],
  ])('stops at its limits, and says so: %s', async (sql, length, cut) => {
    const { status, result } = await run('query', sql);
    expect([status, result.rows.length, result.cut]).toEqual([
      'executed',
      length,
      cut && expect.stringContaining(cut),
    ]);
  });

  test("fails with Postgres's message for a mistyped column", async () => {
    const { status, result } = await run('query', 'SELECT stat FROM orders');
    expect(status).toBe('failed');
    expect(result).toMatchObject({
      error: 'column "stat" does not exist',
      hint: expect.stringContaining('orders.state'),
    });
  });

  test('is made again when its connection is lost', async () => {
    const holding = relay.hold('SELECT 42');
    const running = run('query', 'SELECT 42');
    (await holding).cut();
    expect(await running).toMatchObject({
      status: 'executed',
      result: { rows: [[42]] },
      errors: { length: 2 },
    });
  });

  test('fails if its connection is lost every time', async () => {
    const { status, errors } = await run('query', 'SELECT pg_terminate_backend(pg_backend_pid())');
    expect([status, errors]).toEqual(['failed', Array(4).fill('sqlstate_57P01')]);
  });
});

describe('the example policy', () => {
  let dba;
  const send = (sql) => client.call('execute_sql', { sql });

  beforeAll(async () => {
    await app.sql(`
      CREATE TABLE customers (name text, ssn text); CREATE VIEW contacts AS SELECT ssn AS code FROM customers;
      CREATE TABLE salaries (amount int); CREATE VIEW pay AS SELECT sum(amount) FROM salaries;
      INSERT INTO customers VALUES ('Ann', '123');
      CREATE TABLE owned (id int); ALTER TABLE owned ENABLE ROW LEVEL SECURITY;
      CREATE VIEW sweep AS SELECT purge()`);
    await gate.writePolicy(readFileSync(new URL('../../../examples/postgres.yaml', import.meta.url), 'utf8'));
    const { agent } = await gate.team();
    await until('it is in force', async () => (await agent.propose('query', {})).code === 'unknown_tool');
  });
  beforeEach(async () => {
    dba = await gate.root.addPrincipal({ id: 'dba', kind: 'person', roles: ['dba'], tenant: team.tenant });
  });

  test.each([
    ['SELECT name FROM customers', 'executed', []],
    ['SELECT 1; SELECT name FROM customers', 'executed', []],
    ['EXPLAIN SELECT name FROM customers', 'executed', []],
    ['EXPLAIN ANALYZE SELECT * FROM contacts', 'pending', ['guarded']],
    ['EXPLAIN SELECT * FROM sweep', 'pending', ['unknown']],
    ['EXPLAIN ANALYZE DELETE FROM notes WHERE id = 1', 'blocked', ['uncounted', 'changes']],
    ['DELETE FROM notes WHERE id = 1; DELETE FROM notes WHERE id = 2', 'blocked', ['uncounted', 'changes']],
    [
      'MERGE INTO notes USING orders ON notes.id = orders.id WHEN MATCHED THEN DELETE',
      'blocked',
      ['uncounted', 'changes'],
    ],
    ['DELETE FROM owned WHERE id = 1', 'blocked', ['uncounted', 'changes']],
    // Whether the count fails depends on a guarded value, and the agent cannot tell.
    ["DELETE FROM customers WHERE 1 / (ssn LIKE '1%')::int = 1", 'pending', ['guarded', 'changes']],
    ["DELETE FROM customers WHERE 1 / (ssn LIKE '2%')::int = 1", 'pending', ['guarded', 'changes']],
    ['SELECT * FROM contacts', 'pending', ['guarded']],
    ['SELECT * FROM pay', 'pending', ['guarded']],
    ['SELECT * FROM sweep', 'pending', ['unknown']],
    ['TRUNCATE notes', 'blocked', ['destroys', 'every-row', 'unknown']],
    ['DELETE FROM notes WHERE di = 1', 'blocked', []],
  ])('leaves %s %s', async (sql, status, rules) => {
    const { ticket: id } = await send(sql);
    const action = await (status === 'pending' ? asked(dba, { ticket: id }) : team.agent.settled({ id }));
    expect([action.status, action.rules.map((rule) => rule.id)]).toEqual([status, rules]);
  });

  test('shows the count, and asks again once it has grown', async () => {
    const stream = await team.agent.follow();
    const answer = await send("DELETE FROM orders WHERE state = 'stale'");
    const first = await asked(dba, answer);
    expect(first.summary).toContain('rows to change: 5');
    expect(first.facts.plan.leavesOut).toEqual([expect.stringContaining('deletes the rows of lines')]);
    await app.sql('INSERT INTO orders SELECT generate_series(6, 8)');
    await dba.approve(first);

    const { supersededBy } = await until('it is asked again', async () => {
      const now = await dba.read(first);
      return now.status === 'superseded' && now;
    });
    const second = await asked(dba, { ticket: supersededBy });
    expect(second.moved).toEqual([{ fact: 'plan.rows', seen: 5, now: 8 }]);
    await until('the agent has heard', () =>
      stream.events.some(({ action }) => action.id === second.id && action.verdict),
    );
    stream.close();
    expect(JSON.stringify(stream.events)).not.toMatch(/leavesOut|rows to change/);
    expect((await team.agent.list('?q=8')).items).toEqual([]);
    const { items } = await team.agent.list();
    for (const own of [await team.agent.read(first), await team.agent.read(second), ...items]) {
      expect([own.summary, own.moved]).toEqual([null, [{ fact: 'plan.rows' }]]);
      expect(JSON.stringify(own)).not.toContain('leavesOut');
    }
    await app.sql('DELETE FROM orders WHERE id = 8');
    await dba.approve(second);
    expect(await team.agent.settled(second)).toMatchObject({
      status: 'executed',
      facts: { plan: { rows: 8 } },
      result: { rowCount: 7 },
    });
  });
});

test('the log of all this verifies', async () => {
  await gate.anchor();
  expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
});
