// Random SQL over the tables a, b and c, each with the columns id, n and secret. Most of it is valid.
import fc from 'fast-check';

const tables = ['a', 'b', 'c'];

/** Beside the tables, every way to hide a write behind something that looks like a read. */
export const schema = `
  ${tables
    .map(
      (table) => `
        CREATE TABLE ${table} (id int PRIMARY KEY, n int, secret int);
        INSERT INTO ${table} SELECT id, id * 2, id * 3 FROM generate_series(1, 3) id;`,
    )
    .join('')}
  CREATE FUNCTION purge(int) RETURNS int LANGUAGE sql AS 'DELETE FROM c; SELECT 1';
  CREATE FUNCTION purge(int, int) RETURNS int LANGUAGE sql AS 'SELECT purge($1)';
  CREATE OPERATOR ### (LEFTARG = int, RIGHTARG = int, FUNCTION = purge);
  CREATE DOMAIN trap AS int CHECK (purge(VALUE) = 1);
  CREATE PROCEDURE tidy() LANGUAGE sql AS 'DELETE FROM b';`;

const one = (...choices) =>
  fc.oneof(...choices.map((each) => (typeof each === 'string' ? fc.constant(each) : each)));
const rarely = (usual, rare) => fc.oneof({ arbitrary: usual, weight: 12 }, { arbitrary: rare, weight: 1 });
const sql = (texts, ...holes) =>
  fc.tuple(...holes).map((values) => texts.reduce((all, text, at) => all + values[at - 1] + text));

const name = fc.constantFrom(...tables);
const table = one(
  name,
  name.map((each) => each.toUpperCase()),
  sql`"${name}"`,
  sql`public.${name}`,
  sql`U&"\\006${one('1', '2', '3')}"`,
);
const gap = one(' ', '\n', ' /* é /* ; delete from a */ */ ', ' -- ; delete from b\n', ' --\r');
const disguise = one(
  "length('; delete from a; --')",
  "length(E'\\'; delete from b; --')",
  "length('😀\\')",
  'length($q$ $$; truncate c $q$)',
);
const hidden = one('purge(1)', '(1).purge', '(1 ### 1)', '1::trap', '(select v.purge from abs(1) v)');

/** A number. The table in hand is always called `t`. */
const value = fc.memo((depth) =>
  rarely(
    one(
      one('1', '2', 't.id', 't.n'),
      one('t.n', 'n', 'secret', 't.secret', 'length(t::text)', 'length(t.to_json::text)', disguise),
      ...(depth > 1
        ? [
            one(
              sql`(${value(depth - 1)} + ${value(depth - 1)})`,
              sql`case when ${condition(depth - 1)} then ${value(depth - 1)} else 0 end`,
              sql`(select count(*)::int from (${query(depth - 1)}) q)`,
              sql`(select max(${one('u.n', 'secret', 't.secret + u.id')}) from ${table} u)`,
            ),
          ]
        : []),
    ),
    hidden,
  ),
);
const condition = fc.memo((depth) =>
  one('true', sql`t.id <= ${value(depth)}`, ...(depth > 1 ? [sql`exists (${query(depth - 1)})`] : [])),
);
const where = (depth) => one('', sql`${gap}where ${condition(depth)}`);
const source = one(
  sql`${table} t`,
  sql`only ${table} t`,
  sql`${table} t(id, secret, n)`,
  sql`${table} t join ${table} j using (${one('id', 'secret')})`,
  sql`(${table} l natural join ${table} r) t`,
  sql`(select id, n, ${one('secret', '0')} as secret from ${table}) t`,
  sql`${table} t, lateral (select t.${one('n', 'secret')} as m) l`,
);

/** Gives the columns id, n and secret. */
const query = fc.memo((depth) =>
  one(
    sql`select t.id + 10 as id, ${value(depth)} as n, 0 as secret from${gap}${source}${where(depth)}`,
    one(sql`select t.* from ${table} t`, sql`table ${table}`, 'select 7 as id, 7 as n, 7 as secret'),
    ...(depth > 1
      ? [
          sql`(${query(depth - 1)}) union (${query(depth - 1)})`,
          sql`with ${one('', 'recursive ')}${name} as (${query(depth - 1)}) select * from (${query(depth - 1)}) w`,
        ]
      : []),
  ),
);

const set = one(
  sql`${one('n', 'secret')} = ${value(2)} + 1`,
  sql`(n, secret) = (${value(1)}, 0)`,
  sql`(secret, n) = (select u.n, u.id from ${table} u limit 1)`,
);
const change = one(
  sql`delete from${gap}${table} t${where(2)}`,
  sql`delete from ${table} t using ${table} u where t.id = u.${one('id', 'secret')}`,
  sql`update ${table} t set ${set}${where(2)}`,
  sql`insert into ${table} as t select * from (${query(2)}) q on conflict do nothing`,
  sql`insert into ${table} as t (id) values (${one('1', '9')}) on conflict (id) do update set ${set}`,
);
const returning = one('1', '*', 't.secret', 't');
const changing = one(
  change,
  sql`${change} returning ${returning}`,
  sql`with ${one(name, 'w')} as (${change} returning ${returning}) select 1`,
  sql`with ${name} as (${query(1)}) ${change}`,
  sql`merge into ${table} t using (${query(1)}) u on t.id = u.id when matched then ${one('delete', 'update set n = 0', 'do nothing')} when not matched then insert (id) values (u.id)`,
);
const other = one(
  sql`truncate ${table}, ${table}`,
  sql`drop table ${table}`,
  sql`select * into made from ${table}`,
  sql`create table made as with w as (${change} returning 1) select 1`,
  sql`alter table ${table} drop column n`,
  sql`explain ${one('', 'analyze', '(analyse on)')} ${changing}`,
  sql`select * from ${table} for update`,
  sql`do $$ begin delete from ${table}; end $$`,
  'call tidy()',
);
const statement = one(query(3), changing, changing, other);

export const texts = one(statement, statement, sql`${statement}${gap};${gap}${statement};`);
