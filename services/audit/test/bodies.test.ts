import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { generateKey, kinds, randomHex, sha256, signingKey, signRecord } from '@secondkey/protocol';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { copyEmptyPglite } from '../../../test/support/database.ts';
import { createLog, migrations, ownRecord } from '../src/log.ts';

const author = { deployment: 'test', writer: 'approval', key: signingKey(generateKey()) };
let folder, pglite;
const over = (link) => ({ query: async (sql, params) => (await link().query(sql, params)).rows });
const db = { ...over(() => pglite), transaction: (work) => pglite.transaction((tx) => work(over(() => tx))) };

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'secondkey-'));
  await copyEmptyPglite(folder);
  pglite = await PGlite.create(folder);
  await pglite.exec(['CREATE SCHEMA audit', ...migrations].join(';'));
}, 60_000);
afterAll(() => pglite.close().then(() => rm(folder, { recursive: true })));

function call() {
  const [subject, text] = [`act_${randomHex()}`, randomBytes(3000).toString('hex')];
  const claims = { status: 'pending', code: null, agent: 'bot', payloadHash: sha256(text) };
  const revision = (number, more = {}, data = { args: { text } }) =>
    ownRecord(
      signRecord(author, kinds.action, {
        subject,
        tenant: 'default',
        at: 0,
        data,
        claims: { ...claims, revision: number, ...more },
      }),
    );
  const timesStored = async () =>
    (await db.query('SELECT FROM audit.entries WHERE strpos(body, $1) > 0', [text.slice(99, 199)])).length;
  return { subject, text, revision, timesStored };
}

const bodiesOf = (records) => records.map(({ record }) => record.body);
const lastBodies = async (log, count) =>
  (await log.page((await log.size()) - count, count)).lines.map(({ body }) => body);

it("stores a call's content once, through restarts and rivals, and gives any page whole", async () => {
  const { revision, timesStored } = call();
  const records = [1, 2, 3, 4, 5, 6].map((number) => revision(number));
  const [one, rival] = [createLog(db), createLog(db)];
  for (const [at, log] of [one, one, rival, one, createLog(db), rival].entries())
    await log.append(records[at]);
  expect(await timesStored()).toBe(1);
  for (const count of [1, 3, 6])
    expect(await lastBodies(one, count)).toEqual(bodiesOf(records.slice(-count)));
  const last = (await one.size()) - 1;
  expect([...(await one.bodies([last]))]).toEqual([[last, records[5].record.body]]);
});

it('copies nothing from a write that failed', async () => {
  const { revision } = call();
  const [log, first, second] = [createLog(db), revision(1), revision(2)];
  const repeat = call().revision(1);
  await log.append(repeat);
  await Promise.all([repeat, first, second].map((each) => log.append(each)));
  expect(await lastBodies(log, 2)).toEqual(bodiesOf([first, second]));
});

it('copies nothing from a damaged body', async () => {
  const { subject, revision, timesStored } = call();
  await createLog(db).append(revision(1));
  await db.query("UPDATE audit.entries SET body = body || ' ' WHERE subject = $1", [subject]);
  await createLog(db).append(revision(2));
  expect(await timesStored()).toBe(2);
});

it('erases all of an action but the revision that withholds it, and none of its twin', async () => {
  const { subject, text, revision } = call();
  const twin = call().revision(1, {}, { args: { text } });
  const withholding = revision(3, { erased: { by: null, withheld: true } }, { args: {} });
  const log = createLog(db);
  for (const each of [revision(1), twin, withholding, revision(2)]) await log.append(each);
  expect(await lastBodies(log, 4)).toEqual([null, ...bodiesOf([twin, withholding]), null]);
  expect(
    await db.query(
      'SELECT FROM audit.entries WHERE subject = $1 AND num_nonnulls(copies, parts_length) > 0',
      [subject],
    ),
  ).toEqual([]);
});

it('reads, copies from and erases a body that an earlier release stored in parts', async () => {
  const { subject, text, revision, timesStored } = call();
  const [first, second] = [revision(1), revision(2)];
  await createLog(db).append(first);
  await db.query("INSERT INTO audit.parts VALUES ($1, 'hash', $2)", [subject, text]);
  await db.query("UPDATE audit.entries SET body = $2, copies = NULL, parts = 'hash' WHERE subject = $1", [
    subject,
    first.record.body.replace(text, '\x01'),
  ]);
  const log = createLog(db);
  await log.append(second);
  expect([await lastBodies(log, 2), await timesStored()]).toEqual([bodiesOf([first, second]), 0]);
  await log.append(revision(3, { erased: { by: null } }));
  expect([await lastBodies(log, 3), await db.query('TABLE audit.parts')]).toEqual([[null, null, null], []]);
});
