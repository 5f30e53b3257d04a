import { describe, expect, test } from 'vitest';
import { analyseSql, Column, InvalidSql, limits, tokensOf } from '../src/index.ts';

const partsOf = (sql, trusted = []) => analyseSql(sql, new Set(trusted)).flatMap(({ parts }) => parts);
const names = (tables) => tables.map(({ schema, name }) => (schema ? `${schema}.${name}` : name));

/** A part's name, with `?` if it is unknown, `<` before each table that it reads and `>` before each that it writes. */
const outline = (sql) =>
  partsOf(sql)
    .map(({ name, doubt, tablesRead, tablesWritten }) =>
      [
        doubt ? `${name}?` : name,
        ...names(tablesRead).map((table) => `<${table}`),
        ...names(tablesWritten).map((table) => `>${table}`),
      ].join(' '),
    )
    .join('; ');

test.each([
  ['select 1', 'select'],
  ['values (1)', 'select'],
  ['(table a) union select * from b', 'select <a <b'],
  ['SELECT * FROM Public.Orders, "Mixed"', 'select <public.orders <Mixed'],
  ['select * from U&"s\\0065cret"', 'select <secret'],
  ["update a set note = 'drop off at door' where id = 1", 'update <a >a'],
  ["select 'a\\'; delete from b; --'", 'select; delete >b'],
  ["select E'a\\'; delete from b; --'", 'select'],
  ['select $x$; delete from b; $$ $x$ /* /* ; drop table c */ */ -- ; drop table d', 'select'],
  ['select 1 --\r; delete from b', 'select; delete >b'],
  ['with a as (select 1) select * from a', 'select'],
  ['with a as (select * from a) select * from a', 'select <a'],
  ['with x as (select * from a), a as (select 1) select * from x', 'select <a'],
  ['with recursive a as (select 1 union select * from a) select * from a', 'select'],
  ['with a as (select 1) select * from public.a', 'select <public.a'],
  ['select * from (with a as (select 1) select * from a) x, a', 'select <a'],
  ['with a as (select 1) delete from a', 'delete >a'],
  ['with x as (delete from a returning 1) select count(*) from x', 'select; delete >a'],
  ['insert into a select * from b', 'insert <b >a'],
  ['insert into a values (1) on conflict do nothing', 'insert >a'],
  ['insert into a values (1) on conflict (id) do update set n = 2', 'insert <a >a; update >a'],
  [
    'merge into a using b on a.id = b.id when matched then delete when not matched then insert values (1)',
    'merge <b <a >a; delete >a; insert >a',
  ],
  ['select * into b from a', 'create <a >b'],
  ['select 1 into b union select 2', 'create >b'],
  ['select * from (select * from a for update) x', 'lock <a'],
  ['explain select * from a', 'explain; select <a'],
  ['explain analyze delete from a', 'explain; delete >a'],
  ['explain analyze execute p', 'explain; explain?'],
  ['truncate a, s.b', 'truncate >a >s.b'],
  ['truncate a cascade', 'truncate? >a'],
  ['/* é */ DROP table if exists a, s.b', 'drop >a >s.b'],
  ['-- why\ndrop schema s', 'drop?'],
  ['alter table a add n int', 'alter? <a >a'],
  ['create table b as select * from a', 'create? <a <b >b'],
  ['grant all on a to public', 'grant? <a >a'],
  ['copy a to stdout', 'copy? <a >a'],
  ["copy (delete from a returning 1) to program 'x'", 'copy?; delete >a'],
  ['prepare p as delete from a', 'prepare?; delete >a'],
  ['do $$ begin delete from a; end $$', 'do?'],
  ['call purge()', 'call?'],
  ['begin; set role admin; commit', 'begin?; set?; commit?'],
  ['show timezone', 'show'],
])('%s', (sql, expected) => {
  expect(outline(sql)).toBe(expected);
});

test.each([
  "select date_trunc('day', at), count(*) filter (where n > 1), sum(n)::numeric(9, 2) from a group by rollup (1)",
  "select extract(year from at), trim(s), substring(s from 1 for 2), position('a' in s), at at time zone 'utc' from a",
  "select * from a where s ilike 'a%' escape '!' and s similar to 'b' and n not between 1 and 2 and id in (1, $1)",
  "select coalesce(n, 0), nullif(n, 1), greatest(1, 2), case when n is null then 1 end, current_date - interval '1 day'",
  'select distinct on (n) rank() over (partition by n order by id rows 1 preceding) from a order by n desc limit 1',
  "select j ->> 'a', j @> '{}', (array[1])[1], s collate \"C\", n is distinct from 1, n = any (select 1) from a",
  'select e.key, e.value, g.n, u.u from a, jsonb_each(j) e, generate_series(1, 3) g(n), unnest(array[1]) u',
  "select pg_catalog.lower('A'), 1::int, 'a'::varchar(2), '{}'::text[], 1.5::double precision, true, b'1'",
  'select distinct n from a tablesample system (1)',
  "select json_object('a': n), json_array(n, 2), json_arrayagg(n order by n), json_objectagg(s: n) from a",
  "select json_value(j, '$.a' passing 1 as x returning int default 0 on error) from a where s is json",
  'select r.sku, regr_count(r.n, id) from a, jsonb_to_recordset(j) as r(sku text, n int)',
  'select pg_get_viewdef(oid), pg_get_userbyid(relowner), pg_get_expr(relpartbound, oid) from pg_class',
  'update a set (n, s) = (1, default) where id = 1 returning *',
])('understands %s', (sql) => {
  expect(partsOf(sql).map(({ doubt }) => doubt)).toEqual(['']);
});

test.each([
  ['select purge()', 'purge()'],
  ["select nextval('s')", 'nextval()'],
  ["select set_config('role', 'admin', false)", 'set_config()'],
  ["select query_to_xml('select * from secret', true, true, '')", 'query_to_xml()'],
  ["select app.lower('A')", 'app.lower()'],
  ['select "LOWER"(1)', 'LOWER()'],
  ['select (1).pg_sleep', 'pg_sleep()'],
  ['select n.pg_sleep from abs(1) n', 'pg_sleep()'],
  ['select abs.pg_sleep from abs(1)', 'pg_sleep()'],
  ['select pg_sleep.pg_sleep from abs(1) pg_sleep(n)', 'pg_sleep()'],
  ['select * from purge()', 'purge()'],
  ['select sum(1) over (order by purge())', 'purge()'],
  ['select 1 limit purge()', 'purge()'],
  ['insert into a (n[purge()]) values (1)', 'purge()'],
  ['insert into a values (1) on conflict ((purge())) do nothing', 'purge()'],
  ['merge into a using b on true when matched and purge() then do nothing', 'purge()'],
  ['select 1 === 2', '==='],
  ['select 1 operator(app.+) 2', 'app.+'],
  ['select 1 === any (select 1)', '==='],
  ['select 1 order by 1 using <<<', '<<<'],
  ['select 1::trap', 'trap'],
  ["select trap '1'", 'trap'],
  ['select * from abs(1) as t(n trap)', 'trap'],
  ['select * from a tablesample trap (1)', 'trap'],
  ["select json_value('1', '$' returning trap)", 'trap'],
  ['select json_arrayagg(1 returning trap)', 'trap'],
  ["select json_value('1', '$' default purge() on empty)", 'purge()'],
  ["select json_objectagg('a': 1) filter (where purge())", 'purge()'],
  ['select xmlelement(name a)', 'XmlExpr'],
  ['delete from a where current of c', 'CurrentOfExpr'],
])('doubts %s', (sql, cause) => {
  expect(partsOf(sql)[0].doubt).toContain(cause);
});

test('trusts a listed function or type only as it is listed', () => {
  const isKnown = (sql) => !partsOf(sql, ['app.total', 'mood'])[0].doubt;
  expect(["select App.Total(1), 'ok'::mood"].map(isKnown)).toEqual([true]);
  expect(['select total(1)', 'select "app.total"(1)', 'select x.mood()'].filter(isKnown)).toEqual([]);
  expect(partsOf('select app.total(count(*))')[0].functions).toEqual(['app.total', 'count']);
});

describe('a guarded column', () => {
  const isRead = (sql) =>
    partsOf(sql).some(({ columnsRead }) => columnsRead.some((column) => column.mayBe('people.ssn')));

  test.each([
    'select SSN from people',
    'select * from public.people',
    'table people',
    'select public.people.ssn from public.people',
    'select p.* from people p',
    'select p from people p',
    'select to_json(people) from people',
    'select p.row_to_json from people p',
    "select json_object('a': ssn) from people",
    'select json_arrayagg(p) from people p',
    'select b from people p(a, b)',
    'select j.ssn from (people cross join a) j',
    'select j from (people cross join a) j',
    'select 1 from people natural join a',
    'select 1 from people join a using (ssn)',
    'select (select ssn from a) from people',
    'select x from people p, lateral (select p.ssn x) p2',
    "select id from people where ssn like '1%'",
    'select id from people order by ssn',
    'with people as (select * from people) select 1 from people',
    'delete from people returning *',
    'update people set n = 1 returning old.ssn',
    'update people set n = 1 returning with (old as o) o',
    'update a set s = ssn from people',
    'insert into people values (1) on conflict (id) do update set name = people.ssn',
  ])('is read by %s', (sql) => expect(isRead(sql)).toBe(true));

  test.each([
    'select name, count(*) from people',
    'select a.* from a join people p on p.id = a.id',
    'select a.ssn from a, people',
    'select * from (select id from people) p',
    'select * from a where id in (select id from people)',
    "update people set ssn = '' where id = 1",
  ])('is not read by %s', (sql) => expect(isRead(sql)).toBe(false));

  test('must be named with its table', () => {
    expect(() => new Column('people', 'ssn').mayBe('ssn')).toThrow('table.column');
  });
});

test('names the columns that are written', () => {
  const sql = 'update a set n = 1, (s, t) = (1, 2); insert into b (n) values (1); insert into c values (1)';
  const written = partsOf(sql).flatMap(({ columnsWritten }) => columnsWritten.map(({ text }) => text));
  expect(written).toEqual(['a.n', 'a.s', 'a.t', 'b.n', 'c.*']);
});

test.each([
  ['delete from a', true],
  ['delete from a where true', true],
  ['update a set n = n + 1 where 1 = 1', true],
  ["delete from a where id = 1 or 'x' = 'x'", true],
  ['delete from a using b where b.id = 1', true],
  ['merge into a using b on true when matched then delete', true],
  ['merge into a using b on a.id = b.id when not matched by source then delete', true],
  ['delete from a where 1 = 1 and id = 1', false],
  ['delete from a where exists (select from b where b.id = a.id)', false],
  ['merge into a using b on a.id = b.id when matched then delete', false],
  ['select * from a', false],
])('%s lacks a WHERE: %s', (sql, expected) => {
  expect(partsOf(sql).some(({ lacksWhere }) => lacksWhere)).toBe(expected);
});

test('says what drops or truncates', () => {
  const destroys = (sql) => partsOf(sql).some((part) => part.destroys);
  const drops = ['drop table a', 'drop owned by x', 'drop database d', 'truncate a', 'alter table a drop n'];
  expect(drops.filter(destroys)).toEqual(drops);
  expect(['delete from a', 'alter table a add n int', "select 'drop'"].filter(destroys)).toEqual([]);
});

test('cuts statements apart after characters of several bytes', () => {
  const texts = ["select 'é😀'", "delete from ünï where s = '日本'", 'select 3'];
  expect(analyseSql(`${texts.join(' ;\r\n')};`).map(({ text }) => text)).toEqual(texts);
  expect(tokensOf("select 'é', 1").at(-1)).toMatchObject({ start: 13, text: '1' });
});

test.each([
  ['nothing', '', 'no statement'],
  ['a comment', ' ;; -- select 1', 'no statement'],
  ['a NUL', 'select 1\0; delete from a', 'NUL'],
  ['a typo', "select 'é' form a b", 'at character 17: syntax error at or near "a"'],
  ['an open string', "select 'a", 'unterminated quoted string'],
  ['too much', `select '${'é'.repeat(limits.bytes / 2)}'`, 'longer than 256 KiB'],
  ['too many words', `select ${'1,'.repeat(limits.words / 2)}1`, 'more than 30,000 words and signs'],
  ['a long chain', `select ${'1+'.repeat(limits.depth)}1`, 'nested more than'],
  ['a long NOT', `delete from a where ${'not '.repeat(2000)}true`, 'nested more than'],
  ['a chain that overflows the parser', `select ${'1+'.repeat(14_000)}1`, 'nested more than'],
  ['brackets', `select ${'('.repeat(29_000)}`, 'nested more than'],
  ['a wide assignment', `update a set (${'c,'.repeat(3000)}c) = (${'1,'.repeat(3000)}1)`, 'assigns too much'],
  [
    'nested assignments',
    `${'with w as (update a SET/**/(a, b) /**/ = 1 + ('.repeat(20)}select 1${')) select 1'.repeat(20)}`,
    'assigns too much',
  ],
  ['columns times tables', `select ${'c,'.repeat(2000)}c from ${'t,'.repeat(2000)}t`, 'too many tables'],
])('refuses %s, and reads on', (_what, sql, cause) => {
  expect(() => analyseSql(sql)).toThrow(InvalidSql);
  expect(() => analyseSql(sql)).toThrow(cause);
  expect(outline('table a')).toBe('select <a');
});

test('follows what is just within the limit on depth', () => {
  const levels = limits.depth - 5;
  expect(outline(`select ${'abs('.repeat(levels)}purge()${')'.repeat(levels)}`)).toBe('select?');
  expect(outline(`${'select 1 union '.repeat(levels)}table a`)).toBe('select <a');
});
