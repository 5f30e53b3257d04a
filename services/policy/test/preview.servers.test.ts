import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import { AppDatabase } from '../../../test/support/app-database.ts';
import { withPostgres } from '../../../test/support/database.ts';
import { createPreviews, DatabaseDown } from '../src/preview/source.ts';

const server = inject('servers').SECONDKEY_DATABASE_URL;
const app = new AppDatabase(server);
const [reader, writer] = ['reader', 'writer'].map((role) => new URL(app.urlFor(role)).username);

const schema = `
  CREATE TYPE tier AS ENUM ('basic', 'gold');
  CREATE TABLE customers (id int PRIMARY KEY, name text, ssn text, tier tier DEFAULT 'gold');
  CREATE TABLE orders (id int PRIMARY KEY, customer int, note text, "where" int);
  CREATE TABLE archive (id int, customer int, note text, "where" int);
  CREATE TABLE tags (id int, tag text);
  INSERT INTO customers SELECT n, 'c' || n, 'secret-' || n FROM generate_series(1, 10) n;
  INSERT INTO orders SELECT n, n % 7, CASE WHEN n % 3 = 0 THEN 'é' END, n % 2 FROM generate_series(1, 40) n;
  INSERT INTO tags SELECT n % 12, 't' || n % 5 FROM generate_series(1, 30) n;
  CREATE VIEW contacts AS SELECT id, ssn AS code FROM customers WHERE tier = 'gold';
  CREATE VIEW cards AS SELECT code FROM contacts;
  CREATE VIEW names AS SELECT id, name FROM customers;
  CREATE MATERIALIZED VIEW kept AS SELECT ssn, txid_current() FROM customers;
  CREATE VIEW few AS SELECT * FROM orders WHERE id <= 5;

  CREATE TABLE events (id int, year int) PARTITION BY LIST (year);
  CREATE TABLE events_1 PARTITION OF events FOR VALUES IN (1);
  CREATE TABLE events_2 PARTITION OF events FOR VALUES IN (2);
  INSERT INTO events SELECT n, 1 + n % 2 FROM generate_series(1, 20) n;

  CREATE FUNCTION ring() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'the write ran'; END $$;
  CREATE TABLE carts (id int PRIMARY KEY, owner text);
  CREATE TABLE items (id int PRIMARY KEY, cart int REFERENCES carts ON DELETE CASCADE ON UPDATE CASCADE);
  CREATE TABLE wishes (item int REFERENCES items ON DELETE SET NULL);
  CREATE TRIGGER emptied BEFORE DELETE ON items EXECUTE FUNCTION ring();
  CREATE TRIGGER filled BEFORE INSERT ON items EXECUTE FUNCTION ring();
  CREATE VIEW baskets AS SELECT id AS number FROM carts;
  INSERT INTO carts VALUES (1), (2);
  CREATE TABLE ledger (id int);
  CREATE RULE keep AS ON DELETE TO ledger DO INSTEAD NOTHING;

  -- An immutable function runs as soon as it is planned.
  CREATE FUNCTION trap() RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN RAISE 'it was called'; END $$;
  CREATE VIEW trapped AS SELECT id FROM orders WHERE id = trap();
  CREATE FUNCTION lower(int) RETURNS int LANGUAGE sql AS 'SELECT trap()';
  CREATE FUNCTION spring(tags) RETURNS int LANGUAGE sql AS 'SELECT trap()';
  CREATE FUNCTION glue(text, bool) RETURNS bool LANGUAGE sql AS 'SELECT trap() = 1';
  CREATE OPERATOR ^ (LEFTARG = text, RIGHTARG = bool, FUNCTION = glue);
  -- As pgcrypto has. The server's own hides it.
  CREATE FUNCTION public.gen_random_uuid() RETURNS uuid LANGUAGE sql AS 'SELECT NULL::uuid';
  CREATE FUNCTION is_odd(int) RETURNS bool LANGUAGE sql AS 'SELECT $1 % 2 = 1';

  CREATE TABLE tenants (id int);
  INSERT INTO tenants VALUES (1), (2), (3);
  ALTER TABLE tenants ENABLE ROW LEVEL SECURITY;
  CREATE POLICY one ON tenants USING (id = 1);
  CREATE VIEW mine AS SELECT * FROM tags WHERE tag = current_user;
  CREATE TABLE hidden (id int);
  REVOKE ALL ON hidden FROM ${reader};
  CREATE SCHEMA hr;
  CREATE TABLE hr.salaries (amount int);
  CREATE VIEW pay AS SELECT sum(amount) FROM hr.salaries;
  CREATE TABLE drafts (id int);
  CREATE SCHEMA ${writer};
  CREATE TABLE ${writer}.drafts (id int);
  CREATE VIEW public.endless AS SELECT n FROM (SELECT generate_series(1, 1e15::int8) AS n) numbers;`;

const previews = createPreviews();
const preview = (sql, functions = [], read = previews, url = app.urlFor('reader')) =>
  read({ name: 'plan', url, sql, functions });

beforeAll(() => app.create(schema));
afterAll(() => app.drop());

/** How many rows the writer changes, by the server's own account. It is rolled back. */
async function reallyChanged(sql, statement) {
  const tally = async () =>
    Number((await sql('SELECT sum(n_tup_ins + n_tup_upd + n_tup_del) FROM pg_stat_xact_user_tables'))[0].sum);
  await sql('BEGIN');
  const before = await tally();
  await sql(statement);
  const changed = (await tally()) - before;
  await sql('ROLLBACK');
  return changed;
}

describe('the count', () => {
  it.each([
    ['delete from orders', 40],
    ["/* é */ DELETE FROM ONLY (orders) AS o WHERE note = 'é' -- all of them\n;", 13],
    ['delete from orders o where o.where = 1 returning id as where', 20],
    ['delete from orders using tags where tags.id = orders.id', 11],
    ['delete from orders using tags join customers using (id)', 40],
    ["update orders set note = (note is distinct from 'x')::text where id < 4", 3],
    ['update orders set (note, customer) = (select name, id from customers limit 1) where id < 3', 2],
    ['update orders o set note = t.tag from tags t, customers c where t.id = o.customer and c.id = t.id', 35],
    ['insert into archive default values', 1],
    ['insert into archive (id, note) values (1, default), (2, gen_random_uuid()::text)', 2],
    ['insert into archive (id) values (1), (2), (3) limit 2', 2],
    [
      'insert into archive as a (id, note) select id, random()::text as returning from orders where id > 30',
      10,
    ],
    ['insert into archive (select * from orders where id < 3) union all table orders returning *', 42],
    ['insert into orders (id) select 1 union select 99 on conflict (id) do update set note = null', 2],
    [
      'with recursive n(i) as (select 1 union select i + 1 from n where i < 6) delete from orders where id in (table n)',
      6,
    ],
    ['with gone as (delete from orders where id < 5 returning *) select count(*) from gone', 4],
    [
      'with "a""b" as materialized (delete from orders where id < 5 returning *) insert into archive table "a""b"',
      8,
    ],
    [
      'with a as (update tags set tag = null where id = 1), b as (select 2 as id) delete from orders using b where b.id = orders.id',
      4,
    ],
    ['delete from events where id <= 10', 10],
    ['delete from events_1', 10],
    ['delete from only events', 0],
    ['delete from few', 5],
    ['select * from orders; select 1', 0],
  ])('of %s is %i', async (statement, rows) => {
    expect(await preview(statement)).toMatchObject({ rows, doubt: '' });
    expect(await withPostgres(app.urlFor('writer'), (sql) => reallyChanged(sql, statement))).toBe(rows);
  });

  it('is what the writer changes, for generated statements', async () => {
    const number = fc.integer({ min: 0, max: 14 });
    const { condition } = fc.letrec((tie) => ({
      condition: fc.oneof(
        { maxDepth: 2 },
        number.map((n) => `o.id < ${n}`),
        number.map((n) => `o.id is distinct from ${n}`),
        number.map((n) => `o.id in (select id from tags where id > ${n})`),
        fc.constantFrom(
          'null',
          "') where ' = $$ from é$$",
          'exists (select from picked p where p.id = o.id)',
        ),
        fc
          .tuple(tie('condition'), fc.constantFrom('and', 'or', 'and not'), tie('condition'))
          .map(([a, op, b]) => `(${String(a)}) ${op} ${String(b)}`),
      ),
    }));
    const change = fc
      .tuple(fc.constantFrom('orders', 'events', 'few', 'only tags'), condition, fc.nat(4))
      .map(
        ([table, where, form]) =>
          [
            `delete from ${table} o where ${where}`,
            `delete from ${table} as o using tags t where t.id = o.id and ${where}`,
            `update ${table} o set id = o.id where ${where}`,
            `update ${table} o set id = o.id from tags t, picked where t.id > o.id and ${where}`,
            `insert into archive (id) select o.id from ${table} o, picked where ${where}`,
          ][form],
      );
    const statements = fc
      .tuple(
        change,
        fc.boolean(),
        fc.constantFrom('', ' returning 1'),
        fc.constantFrom(' ', '\n', ' /* ) é */ ', ' -- where\n'),
      )
      .map(([body, isInside, returning, gap]) => {
        const picked = 'with picked as (select id from customers where id % 3 = 0)';
        const text = isInside
          ? `${picked}, c as (${body}${returning}) select 1`
          : `${picked} ${body}${returning}`;
        return text.replaceAll(' ', gap);
      });
    await withPostgres(app.urlFor('writer'), (sql) =>
      fc.assert(
        fc.asyncProperty(statements, async (statement) => {
          expect((await preview(statement)).rows).toBe(await reallyChanged(sql, statement));
        }),
        { seed: 25, numRuns: 60 },
      ),
    );
  });

  it.each([
    ['delete from tenants', 'row security on tenants'],
    ['delete from orders where id in (select id from tenants)', 'row security on tenants'],
    ['delete from hidden', 'the read credential may not read'],
    ['delete from hr.salaries', 'the read credential may not read'],
    ['delete from drafts', 'Name the schema'],
    ['delete from mine', 'depends on CURRENT_USER'],
    ['delete from orders where random() < 0.5', 'depends on random()'],
    ['insert into archive (id) values (generate_series(1, 9))', 'generate_series() makes rows'],
    ['delete from ledger', 'a rule on ledger replaces'],
    ['delete from tags; delete from orders', 'one at a time'],
    ['with a as (delete from events_1) delete from events', 'twice'],
    ['with orders as (select 1) delete from orders', 'both a table'],
    [
      'with u as (update tags set id = 1 returning id) delete from orders where id in (select id from u)',
      'its own UPDATE',
    ],
    ['delete from orders where id in (select id from tags for update)', 'would have to lock'],
    ['merge into orders o using tags t on t.id = o.id when matched then delete', 'not this MERGE'],
    ['truncate orders', 'not this TRUNCATE'],
    ['do $$ begin delete from orders; end $$', 'cannot be told'],
  ])('of %s is not known', async (statement, doubt) => {
    expect(await preview(statement)).toMatchObject({ rows: null, doubt: expect.stringContaining(doubt) });
  });

  it('is not trusted where the reader gets past row security, as the writer may not', async () => {
    await withPostgres(server, (sql) => sql(`ALTER ROLE ${reader} BYPASSRLS`));
    expect(await preview('delete from tenants', [], createPreviews())).toMatchObject({ rows: null });
    await withPostgres(server, (sql) => sql(`ALTER ROLE ${reader} NOBYPASSRLS`));
  });

  it('tells nothing of a row on which it fails', async () => {
    expect((await preview('delete from customers where ssn::int = 1')).doubt).toBe(
      'counting failed with SQLSTATE 22P02',
    );
  });

  it('is given up in time, and is not made for a read', async () => {
    const hasty = createPreviews(1500);
    expect(await preview('insert into archive (id) select 1 from endless', [], hasty)).toMatchObject({
      rows: null,
      doubt: 'counting took too long',
    });
    expect(await preview('select count(*) from endless')).toMatchObject({ rows: 0, doubt: '' });
  });
});

describe('a function', () => {
  // Had one been called, the doubt would be its SQLSTATE.
  it.each([
    ['delete from orders where id = trap()', 'it calls trap()'],
    ['delete from trapped', 'in the view trapped, it calls trap()'],
    ['select * from trapped', 'in the view trapped, it calls trap()'],
    ['delete from orders where lower(id) = 1', 'it may call public.lower()'],
    ['delete from tags t where t.spring = 1', 'it may call public.spring()'],
    ['delete from tags where tag ^ true', 'it may call public.glue()'],
  ])('that is not listed is not called by %s', async (statement, doubt) => {
    expect(await preview(statement)).toMatchObject({
      rows: null,
      doubt: `${doubt}, which the policy does not list`,
    });
  });

  it('that is listed is called, and named', async () => {
    expect(await preview('delete from orders where is_odd(id)', ['is_odd'])).toMatchObject({
      rows: 20,
      leavesOut: [expect.stringContaining('The function is_odd')],
    });
  });
});

describe('tables and columns', () => {
  it.each([
    ['select * from cards', ['cards', 'contacts', 'customers'], 'customers.ssn'],
    ['select 1 from kept', ['customers', 'kept'], 'customers.ssn'],
    ['select to_json(c) from public.customers c', ['customers'], 'customers.ssn'],
    ['select * from pay', ['hr.salaries', 'pay', 'salaries'], 'salaries.amount'],
    ['select id from events_1', ['events', 'events_1'], 'events.id'],
    ['select id from events', ['events', 'events_1', 'events_2'], 'events.id'],
    ['select attname from pg_stats', ['pg_catalog.pg_stats', 'pg_stats'], 'pg_stats.attname'],
  ])('of %s are all found', async (statement, tables, column) => {
    expect(await preview(statement)).toMatchObject({
      rows: 0,
      tables,
      columns: expect.arrayContaining([column]),
    });
  });

  it('are only those that are used', async () => {
    expect((await preview('select name from names join orders using (id)')).columns).toEqual([
      'customers.id',
      'customers.name',
      'names.id',
      'names.name',
      'orders.id',
    ]);
  });
});

describe('what the count leaves out', () => {
  const cascade = [
    'A foreign key also deletes the rows of items that refer to these.',
    'A foreign key also updates the rows of wishes that refer to these.',
    'The trigger emptied on items runs too, and may change other rows.',
  ];
  it.each([
    ['delete from carts', 2, cascade],
    ['delete from baskets', 2, cascade],
    ["update carts set owner = 'x'", 2, []],
    [
      'update carts set id = id + 9',
      2,
      ['A foreign key also updates the rows of items that refer to these.'],
    ],
    ['insert into items values (1)', 1, ['The trigger filled on items runs too, and may change other rows.']],
    [
      'insert into carts values (1) on conflict do nothing',
      1,
      ['Rows that conflict may be skipped, so fewer may change.'],
    ],
    ['insert into tenants values (4)', 1, [expect.stringContaining('Row security on tenants')]],
  ])('of %s is told', async (statement, rows, leavesOut) => {
    expect(await preview(statement)).toMatchObject({ rows, leavesOut });
  });
});

describe('a fault', () => {
  it.each([
    ['select nmae from customers', /column "nmae" does not exist.*customers\.name/],
    ["update orders set ntoe = 'x'", /column "ntoe" of relation "orders" does not exist/],
    ["insert into orders (id) values ('one')", /invalid input syntax/],
    ['select 1; delete from ordres', /relation "ordres" does not exist/],
    ['delete orders', /does not parse/],
  ])('in %s is a refusal', async (statement, refusal) => {
    expect((await preview(statement)).refusal).toMatch(refusal);
  });

  it('passes, if the database is down or a table is locked', async () => {
    const relay = await app.relay();
    relay.close();
    await expect(preview('select 1', [], previews, app.urlFor('reader', relay.port))).rejects.toThrow(
      DatabaseDown,
    );
    await withPostgres(app.urlFor('writer'), async (sql) => {
      await sql('BEGIN; LOCK orders');
      await expect(preview('delete from orders', [], createPreviews(400))).rejects.toThrow(DatabaseDown);
    });
  });

  it('lasts, if the credential is refused, and names no role', async () => {
    const url = Object.assign(new URL(app.urlFor('reader')), { password: 'wrong' }).href;
    const error = await preview('select 1', [], previews, url).catch((fault) => fault);
    expect(error).not.toBeInstanceOf(DatabaseDown);
    expect(error.message).toBe('its database refused the read credential (SQLSTATE 28P01)');
  });
});
