// Lists of more actions than are read without the index.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openEmbedded } from '../../../packages/runtime/src/database/embedded.ts';
import { migrate } from '../../../packages/runtime/src/database/migrate.ts';
import { facet } from '../src/actions/terms.sql.ts';
import { migrations } from '../src/core/migrations.ts';
import { createReads } from '../src/reads.ts';
import { scene } from './world.ts';

const { support } = scene();
const rows = Array.from({ length: 4500 }, (_, n) => ({
  n,
  status: { 7: 'pending', 8: 'executing' }[n % 150] ?? 'executed',
  tool: n % 2 ? 'refund' : 'deploy',
  runId: n === 20 ? 'refund damaged' : undefined,
  words: [n % 2 ? 'refund' : 'deploy', 'order', n % 301 < 10 && n < 700 ? 'damaged' : 'whole'],
  number: n % 3 ? `${10_000 + n}` : (10_000 + n).toLocaleString('en'),
}));

let folder, db;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'secondkey-'));
  db = await openEmbedded(folder);
  await migrate(db, 'approval', migrations);
  const stored = rows.map(({ n, status, tool, runId, words, number }) => ({
    n,
    status,
    tool,
    terms: [...words, ...number.split(','), facet('tool', tool), facet('run', runId ?? '')].join(' '),
    doc: JSON.stringify({
      created: n,
      action: { args: { words, number }, context: { runId }, votes: [], rules: [] },
    }),
  }));
  await db.query(
    `INSERT INTO approval.actions (id, tenant, agent, tool, status, created, changed, open_roles, recused, terms, doc)
     SELECT n, 'default', 'agent', tool, status, n, n, '[]', '[]', terms, doc
     FROM json_to_recordset($1::text::json) AS stored (n int, status text, tool text, terms text, doc text)`,
    [JSON.stringify(stored)],
  );
}, 60_000);
afterAll(() => db.close().then(() => rm(folder, { recursive: true })));

/** The first page, and what the index of terms was asked for it. */
async function list(filter) {
  const asked = [];
  const query = (sql, params) => {
    const place = /terms::tsvector @@ \$(\d+)/.exec(sql)?.[1];
    if (place) asked.push(params[place - 1]);
    return db.query(sql, params);
  };
  const { items } = await createReads({ query }).actions(support, { limit: 50, ...filter });
  return { found: items.map(({ created }) => created), asked };
}

test('a list has what a look at every action finds', { timeout: 60_000 }, async () => {
  const parts = ['refund', 'dep', 'ord', 'damaged', 'absent', '10003', '10,007', '10008', '14499'];
  const filters = fc.record(
    {
      q: fc.shuffledSubarray(parts, { minLength: 1, maxLength: 3 }).map((some) => some.join(' ')),
      tool: fc.constantFrom('refund', 'deploy'),
      status: fc.subarray(['pending', 'executing', 'executed'], { minLength: 1 }),
      after: fc.tuple(fc.constantFrom(300, 4400)),
    },
    { requiredKeys: ['q'] },
  );
  const has = ({ words, n }, part) =>
    words.some((word) => word.startsWith(part)) || part.replace(',', '') === `${10_000 + n}`;
  await fc.assert(
    fc.asyncProperty(filters, async (filter) => {
      const { q, tool, status, after } = filter;
      const wanted = rows
        .filter((row) => row.runId === q || q.split(' ').every((part) => has(row, part)))
        .filter((row) => row.tool === (tool ?? row.tool) && (status?.includes(row.status) ?? true))
        .filter(({ n }) => n < (after?.[0] ?? Infinity));
      expect((await list(filter)).found).toEqual(
        wanted
          .map(({ n }) => n)
          .toReversed()
          .slice(0, 50),
      );
    }),
    {
      seed: 28,
      numRuns: 60,
      examples: ['refund damaged', 'refund 10003', 'dep 10003', 'dep 10008', 'ord 10,007'].map((q) => [
        { q },
      ]),
    },
  );
});

test('the index is not asked for a common word beside a rare one', async () => {
  expect(await list({ q: 'refund order 10003' })).toEqual({
    found: [3],
    asked: [expect.not.stringMatching(/refund|order/)],
  });
});

test('the index is asked for common words that exclude each other', async () => {
  expect(await list({ q: 'refund deploy' })).toEqual({
    found: [],
    asked: [expect.stringMatching(/refund.*deploy/)],
  });
});

test.each([{ q: 'refund' }, { order: 'marks' }])(
  'the index is not asked for %j among a few',
  async (filter) => {
    const { found, asked } = await list({ ...filter, status: ['pending'] });
    expect(found).toHaveLength(30);
    expect(asked).toEqual([]);
  },
);
