import { analyseSql, InvalidSql } from '@secondkey/sql';
import { expect, test } from 'vitest';

/** The first three overflow the parser's stack, which costs 4 to 10 MB each until it is freed. */
const refused = [
  `select ${'1+'.repeat(14_000)}1`,
  `select ${'1+'.repeat(8000)}1`,
  `select 1${' union select 1'.repeat(9900)}`,
  `select ${'('.repeat(29_000)}`,
  `select ${'1,'.repeat(14_000)} from from`,
  `select '${'x'.repeat(200_000)}`,
  `update a set (${'c,'.repeat(3000)}c) = (${'1,'.repeat(3000)}1)`,
  `select ${'abs('.repeat(600)}1${')'.repeat(600)}`,
];

/** The least that the process held while it refused so many texts, in MiB, so that garbage does not count. */
function memoryOver(count) {
  let least = Infinity;
  for (let n = 0; n < count; n++) {
    expect(() => analyseSql(refused[n % refused.length])).toThrow(InvalidSql);
    least = Math.min(least, process.memoryUsage.rss() / 2 ** 20);
  }
  return least;
}

test('memory stays flat over 1,000 refused texts, with no pause between them', () => {
  const [, early, , late] = [100, 200, 500, 200].map(memoryOver);
  expect(late - early).toBeLessThan(150);
}, 600_000);
