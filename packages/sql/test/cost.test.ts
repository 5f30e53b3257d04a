import { test } from 'vitest';
import { expectLinear } from '../../../test/support/cost.ts';
import { analyseSql, limits } from '../src/index.ts';

/** As many items as fit into that many bytes. */
const filled = (bytes, item) =>
  Array.from({ length: bytes / (item(99_999).length + 1) - 4 }, (_, n) => item(n)).join('');

test.each([
  ['rows', 'insert into a values ', (n) => `(${n}, 'some text'), `, '(0)'],
  ['statements', '', (n) => `delete from t${n} where id = 1; `, ''],
  ['conditions', 'delete from a where ', (n) => `lower(a.column${n}) = 'some text' or `, 'false'],
  ['CTEs', 'with ', (n) => `w${n} as (select id from a), `, 'w as (select 1) select 1'],
  ['assignments', 'update a set ', (n) => `(first${n}, second${n}) = ('one', 'two'), `, 'n = 1'],
])('the time for %s is linear up to the size limit', (_what, start, item, end) =>
  expectLinear(limits.bytes, (bytes) => {
    const sql = start + filled(bytes, item) + end;
    return () => analyseSql(sql);
  }),
);
