import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { keyNamedBy } from '@secondkey/protocol';
import { inject, test } from 'vitest';
import { createFates } from '../../services/approval/src/requests/fates.sql.ts';
import { signedRecord, dump, TestGate, ok, unique, until, withPostgres } from '../support/index.ts';
import { addKey, backUp, exportLog } from './restore.ts';

const servers = inject('servers');

test.concurrent.for(['serve', 'kafka'] as const)(
  '%s: a restored gate is halted, and repeats nothing that ran after the backup',
  { timeout: 180_000 },
  async (way, { expect, onTestFinished }) => {
    const gate = new TestGate(way, servers);
    onTestFinished(() => gate.close());
    const { shop, root } = await gate.open();
    const { tenant, agent, admin, support, colleague, finance } = await gate.team();
    const keyed = (tool, args, key = unique('key')) => {
      return (query = '?wait=45') => ok(agent.submit({ tool, args }, { key, query }));
    };
    const becomes = (action, status) =>
      until(`it is ${status}`, async () => (await agent.read(action)).status === status);

    const remind = () => agent.propose('send_reminder', { text: unique('text') }, { runId: 'run' });
    const reminder = await remind();
    await ok(
      support.post(reminder, 'votes', {
        decision: 'approve',
        payloadHash: reminder.payloadHash,
        remember: true,
      }),
    );
    await gate.logged(await agent.settled(reminder));

    // Open at the backup. save_note is not idempotent: the shop performs every call that it gets.
    const underWay = shop.hold('under-way');
    const executing = await keyed('save_note', { text: 'under-way' })('');
    const { release } = await underWay;
    const resume = await admin.halt();
    const approved = await keyed('save_note', { text: 'waiting' })('');
    await becomes(approved, 'approved');
    const orders = [shop.addOrder(), shop.addOrder(), shop.addOrder()];
    const [toApprove, toReject, undecided] = await Promise.all(orders.map((id) => agent.refund(id, 50)));
    const rejectedOrder = shop.addOrder();
    const rejected = await ok(support.reject(await agent.refund(rejectedOrder, 50), 'a-private-remark'));
    const restore = await backUp(gate, servers.SECONDKEY_DATABASE_URL);

    const auditKey = await addKey(gate, 'audit');
    release();
    await resume();
    await ok(support.approve(toApprove));
    await ok(support.reject(toReject, 'no'));
    await Promise.all([executing, approved, toApprove].map((action) => becomes(action, 'executed')));
    await ok(admin.send('PATCH', `/v1/principals/${colleague.id}`, { disabled: true }));
    await ok(admin.send('POST', `/v1/principals/${finance.id}/token`));
    await ok(root.send('PATCH', '/v1/principals/admin', { roles: ['admin', 'auditor', 'support'] }));
    await admin.halt({ tool: 'send_invoice' });
    const erased = await keyed('save_note', { text: 'to-forget' }, 'erased')();
    await ok(admin.send('POST', '/v1/audit/erasures', { action: erased.id }));
    await ok(admin.send('POST', '/v1/audit/erasures', { action: rejected.id }));
    await gate.logged(await agent.read(rejected));
    await gate.anchor();
    await until('the log introduces the next audit key', async () =>
      (await gate.log()).some(({ statement }) => statement.claims.keys?.audit?.includes(auditKey.publicKey)),
    );
    // On Kafka all that follows is newer than the export.
    let exported = way === 'kafka' ? await exportLog(gate, 'log.jsonl') : '';

    const policyKey = await addKey(gate, 'policy');
    await policyKey.use();
    await until('the new policy key signs', async () =>
      (await gate.logged(await agent.propose('probe', {}))).some(
        ({ statement: { claims } }) => keyNamedBy(claims.evaluation ?? '') === policyKey.publicKey,
      ),
    );

    const later = keyed('save_note', { text: 'later' });
    const ranLater = await later();
    expect(await keyed('goodwill', { amount: 80 })()).toMatchObject({ status: 'executed' });
    const neverAnswered = shop.hold('cut-off');
    const cutOff = await keyed('save_note', { text: 'cut-off' })('');
    await neverAnswered;
    await gate.logged(await agent.read(cutOff));
    if (way === 'serve') exported = await exportLog(gate, 'log.jsonl');
    const effects = shop.effects.length;
    expect(effects).toBe(8);

    // Nobody says that it was restored.
    await restore();
    // Every anchor is now by a retired key. A stolen key's records are taken from an export, but not from Kafka.
    await auditKey.useAndRetire({ stolen: true });
    await (await addKey(gate, 'approval')).useAndRetire({ stolen: way === 'serve' });
    const forged = { type: 'secondkey.future.v1', subject: 'forged', tenant, data: {}, claims: {} };
    if (way === 'kafka')
      await gate.topics.publish('executions', signedRecord(await gate.signer('notifier'), forged));
    await (await addKey(gate, 'notifier')).useAndRetire({ stolen: true });
    const started = gate.start();
    await until(
      'it refuses',
      async () => (await agent.submit({ tool: 'save_note', args: {} })).body.code === 'restored',
    );

    const unaided = await gate.cli(['recover', '--accept-loss']);
    expect(unaided).toMatchObject({ code: 2, stderr: expect.stringContaining('does not hold the anchor') });
    const recovered = await gate.cli(['recover', 'log.jsonl', '--json']);
    expect(recovered.code, recovered.stderr).toBe(0);
    const report = JSON.parse(recovered.stdout);
    expect(report.halts.map((halt) => halt.tenant)).toEqual(['default', tenant]);
    expect(new Set(report.ended.map(({ id }) => id))).toEqual(new Set([undecided.id, cutOff.id]));
    expect(report.dropped).toMatchObject(way === 'kafka' ? [{ writer: 'notifier', subject: 'forged' }] : []);
    expect(report.withoutToken).toEqual([{ tenant, id: finance.id }]);
    await started;

    for (const gone of [colleague, finance, root])
      expect((await gone.send('GET', '/v1/actions')).status).toBe(401);
    gate.env.SECONDKEY_TOKEN = /New token for admin: (\S+)/.exec(recovered.stderr)[1];
    const halts = (await ok(admin.send('GET', '/v1/halts'))).items;
    expect(halts).toMatchObject([{ tool: 'send_invoice' }, { tool: null, by: 'recovery' }]);
    const fresh = await keyed('save_note', { text: 'fresh' })('?wait=1');
    await becomes(fresh, 'approved');
    expect(shop.effects).toHaveLength(effects);
    await ok(admin.send('DELETE', `/v1/halts/${halts[1].id}`));
    await becomes(fresh, 'executed');

    if (way === 'kafka') await gate.topics.redeliver();
    expect(await later()).toEqual(ranLater);
    expect(await keyed('save_note', { text: 'to-forget' }, 'erased')()).toMatchObject({
      status: 'executed',
      args: {},
    });
    expect((await support.approve(toReject)).status).toBe(409);
    const all = [executing, approved, toApprove, toReject, undecided, cutOff];
    expect(await Promise.all(all.map((action) => agent.read(action)))).toMatchObject([
      { status: 'executed' },
      { status: 'executed' },
      { status: 'executed', votes: [{ by: support.id }] },
      { status: 'rejected' },
      { status: 'cancelled', code: 'restored' },
      { status: 'unknown', code: 'restored' },
    ]);
    expect(await agent.propose('goodwill', { amount: 80 })).toMatchObject({ reason: 'allowance used' });
    // The backup cannot know how often a remembered approval has been used since.
    const uncovered = await remind();
    expect(uncovered).toMatchObject({ status: 'pending' });
    await gate.logged(await ok(agent.post(uncovered, 'cancel')));
    // The backup remembers the rejection, and would give its erased comment to a repeat of the call.
    const repeat = await agent.refund(rejectedOrder, 50);
    expect(repeat).toMatchObject({ status: 'pending' });
    await gate.logged(await ok(agent.post(repeat, 'cancel')));
    const kept = await withPostgres(gate.databaseUrl, (sql) => dump(sql, ['approval', 'audit']));
    expect([...kept.values()].flat().filter((row) => row.includes('a-private-remark'))).toEqual([]);
    await gate.logged(await ok(admin.post(cutOff, 'resolution', { outcome: 'executed' })));

    await gate.anchor();
    const [verified, now] = await Promise.all([
      gate.cli(['audit', 'verify', '--json']),
      exportLog(gate, 'now.jsonl'),
    ]);
    expect(JSON.parse(verified.stdout)).toMatchObject({ valid: true, inFlight: 0, unanchored: 0 });
    expect(now.slice(0, exported.length)).toBe(exported);
    expect(shop.calls.filter(({ method }) => method !== 'GET')).toHaveLength(effects + 1);
  },
);

test.concurrent('recover refuses a live database, a changed export, and to go on without evidence', {
  timeout: 180_000,
}, async ({ expect, onTestFinished }) => {
  const gate = new TestGate('serve', servers);
  onTestFinished(() => gate.close());
  await gate.open();
  const { agent } = await gate.team();
  await until(
    'the first anchor is made',
    async () => (await ok(gate.root.send('GET', '/v1/audit/anchors/last'))).anchor,
  );
  const restore = await backUp(gate, servers.SECONDKEY_DATABASE_URL);
  await gate.logged(await agent.propose('save_note', { text: 'honest' }));
  const exported = await exportLog(gate, 'log.jsonl', '--whole');
  const refusal = async (...args) => {
    const { code, stderr } = await gate.cli(['recover', ...args]);
    expect(code).toBe(2);
    return stderr;
  };
  expect(await refusal()).toContain('does not look restored');

  // As after a failover: the connections break, and the new ones find another timeline.
  await withPostgres(gate.databaseUrl, async (sql) => {
    await sql(`UPDATE approval.home SET timeline = '00000000'`);
    await sql(
      `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
       WHERE datname = current_database() AND application_name = 'secondkey'`,
    );
  });
  await until('it says why', () => gate.process('approval').log.includes('The database was restored'));
  expect((await agent.submit({ tool: 'save_note', args: {} })).status).toBe(503);

  await restore();
  await writeFile(join(gate.dir, 'changed.jsonl'), exported.replaceAll('honest', 'forged'));
  await writeFile(join(gate.dir, 'holed.jsonl'), exported.split('\n').toSpliced(-4, 1).join('\n'));
  const lines = exported.trimEnd().split('\n');
  const bare = lines.with(-1, JSON.stringify({ ...JSON.parse(lines.at(-1)), body: null }));
  await writeFile(join(gate.dir, 'bare.jsonl'), `${bare.join('\n')}\n`);
  expect(await refusal('bare.jsonl')).toContain('no entry erases it');
  expect(await refusal('changed.jsonl')).toContain('body_changed');
  expect(await refusal('holed.jsonl')).toContain('differ');
  expect(await refusal()).toContain('--accept-loss');
  expect((await gate.cli(['recover', '--accept-loss'])).stdout).toContain('Halted: default.');
  const fate = await withPostgres(gate.databaseUrl, (sql) =>
    createFates({ query: sql }).settle('default/dana', 'sent after the backup', 0),
  );
  expect(fate).toEqual({ is: 'unknown' });
});
