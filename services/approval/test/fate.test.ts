import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { openEmbedded } from '../../../packages/runtime/src/database/embedded.ts';
import { migrate } from '../../../packages/runtime/src/database/migrate.ts';
import { migrations } from '../src/core/migrations.ts';
import { takeTurn } from '../src/policies/policies.sql.ts';
import { fateOf } from '../src/requests/fate.rules.ts';
import { createFates, forgetOldFates, noteRestore } from '../src/requests/fates.sql.ts';

const problem = { status: 401, code: 'unauthenticated', detail: 'Sign in.' };
const action = { id: 'act_1', payloadHash: 'h', args: { card: 'secret' } };

it('a fate keeps neither content nor a token', () => {
  const answers = [action, { ...action, token: 'secret' }, { items: [{ id: 'act_1', action }] }];
  for (const answer of answers) expect(JSON.stringify(fateOf(200, answer, [], true))).not.toContain('secret');
});

it('a request that fails after a commit is never called refused', () => {
  expect(fateOf(401, problem, [], true)).toEqual({ is: 'refused', problem });
  expect(fateOf(401, problem, [{ action }], true)).toMatchObject({ is: 'done', action: 'act_1' });
  expect(fateOf(401, problem, [{ action }], false)).toEqual({ is: 'unknown' });
  expect(fateOf(500, problem, [], true)).toEqual({ is: 'unknown' });
});

describe('what replicas share', () => {
  const done = { is: 'done', status: 204 };
  let folder, db, fates;
  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'secondkey-'));
    db = await openEmbedded(folder);
    await migrate(db, 'approval', migrations);
    fates = createFates(db);
  });
  afterAll(() => db.close().then(() => rm(folder, { recursive: true })));

  it("nobody can bar or read another person's request", async () => {
    expect(await fates.settle('default/eve', 'one', Date.now())).toEqual({ is: 'withdrawn' });
    expect(await fates.begin('default/dana', 'one')).toBe(true);
    await fates.end('default/dana', 'one', done);
    expect(await fates.settle('other/dana', 'one', Date.now())).toEqual({ is: 'withdrawn' });
    expect(await createFates(db).settle('default/dana', 'one', Date.now())).toEqual(done);
  });

  it('a request from before a restore is not said never to have arrived, and is still barred', async () => {
    const sentAt = Date.now();
    await noteRestore(db);
    expect(await fates.settle('default/dana', 'lost', sentAt)).toEqual({ is: 'unknown' });
    expect(await fates.begin('default/dana', 'lost')).toBe(false);
    expect(await fates.settle('default/dana', 'later', Date.now() + 1)).toEqual({ is: 'withdrawn' });
  });

  it('an old fate is forgotten, though its sender never returns', async () => {
    await Promise.all(['old', 'new'].map((id) => fates.begin('default/gone', id)));
    await db.query(`UPDATE approval.fates SET at = at - 3 * 86400000 WHERE id = 'old'`);
    await forgetOldFates(db);
    const kept = await db.query(`SELECT id FROM approval.fates WHERE account = 'default/gone'`);
    expect(kept).toEqual([{ id: 'new' }]);
  });

  it('a turn is with one replica until that goes silent', async () => {
    const lastUntil = (time) => db.query('UPDATE approval.turns SET until = $1::text::timestamptz', [time]);
    const take = (holder) => takeTurn(db, 'rejudging', holder);
    expect(await take('a')).toBe(true);
    await lastUntil('infinity');
    expect([await take('b'), await take('a')]).toEqual([false, true]);
    await lastUntil('-infinity');
    expect(await take('b')).toBe(true);
  });
});
