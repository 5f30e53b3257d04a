import { test } from 'vitest';
import { expectCheaperThan, expectLinear } from '../../../test/support/cost.ts';
import { analyseSql, limits } from '../src/index.ts';

/** As many items as fit into that many words and signs. */
const filled = (words, item) =>
  Array.from({ length: words / item(0).match(/\w+|\S/g).length - 4 }, (_, n) => item(n)).join('');

test.each([
  ['rows', 'insert into a values ', (n) => `(${n}, 'some text'), `, '(0)'],
  ['statements', '', (n) => `delete from t${n} where id = 1; `, ''],
  ['conditions', 'delete from a where ', (n) => `lower(a.column${n}) = 'some text' or `, 'false'],
  ['CTEs', 'with ', (n) => `w${n} as (select id from a), `, 'w as (select 1) select 1'],
  ['assignments', 'update a set ', (n) => `(first${n}, second${n}) = ('one', 'two'), `, 'n = 1'],
])('the time for %s is linear up to the size limit', (_what, start, item, end) =>
  expectLinear(limits.words, (words) => {
    const sql = start + filled(words, item) + end;
    return () => analyseSql(sql);
  }),
);

test('the densest text does not hold the thread for long', () => {
  const sql = `update a set (n, s) = (1, array[${'n,'.repeat(limits.words / 2 - 20)}n])`;
  return expectCheaperThan(500, () => analyseSql(sql));
});
