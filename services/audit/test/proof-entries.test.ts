import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { generateKey, kinds, peekStatement, sha256, signingKey, signRecord } from '@secondkey/protocol';
import { expect, it, onTestFinished } from 'vitest';
import { copyEmptyPglite } from '../../../test/support/database.ts';
import { appendIn, migrations } from '../src/log.ts';
import { selectEntries } from '../src/proof-entries.ts';

const author = { deployment: 'test', writer: 'approval', key: signingKey(generateKey()) };

function signed(kind, subject, tenant, claims) {
  const record = signRecord(author, kind, { subject, tenant, at: 0, data: {}, claims });
  return { record, statement: peekStatement(record.statement) };
}

const lead = (tenant) =>
  signed(kinds.principal, 'lead', tenant, {
    id: 'lead',
    tenant,
    kind: 'person',
    roles: ['support'],
    disabled: false,
    revision: 1,
    by: null,
    keys: [],
    login: null,
    passkeys: [],
    passkeyPermit: null,
    hasEnrolled: false,
  });

it("reads no other tenant's principal of a voter's name, in a log from before the index too", async () => {
  const folder = await mkdtemp(join(tmpdir(), 'secondkey-'));
  await copyEmptyPglite(folder);
  const pglite = await PGlite.create(folder);
  onTestFinished(() => pglite.close().then(() => rm(folder, { recursive: true })));
  const plans = [];
  const db = { query: async (sql, params) => (await pglite.query(sql, params)).rows };
  const explaining = {
    async query(sql, params) {
      const [{ 'QUERY PLAN': plan }] = await db.query(`EXPLAIN (ANALYZE, FORMAT JSON) ${sql}`, params);
      plans.push(plan[0].Plan);
      return db.query(sql, params);
    },
  };

  const id = `act_${'0'.repeat(32)}`;
  const vote = {
    id: 'lead',
    roles: ['support'],
    standing: 1,
    at: new Date(0).toISOString(),
    decision: 'reject',
  };
  const claims = { revision: 1, status: 'rejected', code: null, agent: 'bot', payloadHash: sha256(''), vote };
  const tenants = Array.from({ length: 300 }, (_, n) => `tenant-${n}`);
  const [first, index, ...later] = migrations;
  await pglite.exec(['CREATE SCHEMA audit', first, ...later].join(';'));
  await appendIn(db, [...tenants.map(lead), signed(kinds.action, id, 'tenant-7', claims)]);
  await db.query(`UPDATE audit.entries SET entry = '{"statement":"a.b.é' WHERE seq = 0`);
  await pglite.exec(`${index}; ANALYZE`);

  const { entries } = await selectEntries(explaining, {
    id,
    tenant: 'tenant-7',
    revision: 1,
    withPolicy: false,
  });
  expect(entries.map(({ seq }) => seq)).toEqual([7, 300]);
  const read = plans.reduce(
    (sum, plan) => sum + plan['Actual Rows'] + (plan['Rows Removed by Filter'] ?? 0),
    0,
  );
  expect(read).toBeLessThan(10);
});
