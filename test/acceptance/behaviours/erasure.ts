import { describe, expect, it } from 'vitest';
import { dump, type TestGate, ok, unique, until, withPostgres } from '../../support/index.ts';

export function erasure(gate: TestGate): void {
  const { shop } = gate;

  /** Waits until no service's database holds the text. The embedded one is read through the API. */
  async function isGone(text: string) {
    const everything = async () =>
      gate.databaseUrl
        ? [
            ...(
              await withPostgres(gate.databaseUrl, (sql) => dump(sql, ['approval', 'executor', 'audit']))
            ).values(),
          ].flat()
        : (await gate.log()).map(({ entry, body }) => entry + body);
    await until(`${text} is gone`, async () => !(await everything()).some((row) => row.includes(text)));
  }

  describe('a rule that withholds', () => {
    const writing = (path, content) => ({
      tool: 'write_file',
      args: { path, content },
      context: { workspace: '/shop', runId: 'run-1', userRequest: content.slice(0, 100) },
    });
    const kept = {
      status: 'blocked',
      withheld: true,
      tool: 'write_file',
      summary: 'write_file on /shop/.env',
    };

    async function expectOnlyNames(action, secret) {
      const { data } = JSON.parse(
        (await gate.logged(action)).findLast(({ statement }) => statement.claims.revision === action.revision)
          .body,
      );
      for (const copy of [action, data]) {
        expect(copy).toMatchObject({ ...kept, rules: [{ id: 'secret' }], context: { runId: 'run-1' } });
        expect(JSON.stringify(copy)).not.toContain(secret);
      }
      await isGone(secret);
    }

    it.each([
      ['waits', '?wait=30', 0],
      ['does not wait', '', 0],
      ['sends a large call', '?wait=30', 100_000],
    ])('stores no content of the call at any time, when the agent %s', async (_how, query, length) => {
      const { agent } = await gate.team();
      const [secret, key] = [unique('secret'), unique('key')];
      const call = writing('.env', secret.padEnd(length));
      const action = await ok(agent.submit(call, { key, query }));
      expect(action.message).toContain('holds secrets');
      await expectOnlyNames(action, secret);
      expect((await gate.logged(action)).filter(({ statement }) => statement.claims.erased)).toEqual([]);
      expect((await ok(agent.submit(call, { key }))).revision).toBe(action.revision);
    });

    if (gate.way === 'kafka')
      it('stores nothing while policy cannot be asked', async () => {
        const { agent } = await gate.team();
        const call = writing('.env', unique('secret'));
        await ok(agent.submit(call));
        await gate.stop('policy');
        const { status, body } = await agent.submit(call).finally(() => gate.start('policy'));
        expect([status, body.code, (await agent.list()).items.length]).toEqual([503, 'not_judged', 1]);
      });

    it('erases a call that had been stored, and leaves a log, a report and a proof that hold', async () => {
      const { agent, admin, support } = await gate.team();
      const secret = unique('secret');
      const first = await ok(agent.submit(writing('notes', 'text'), { query: '?wait=30&until=pending' }));
      const edited = await agent.settled(await ok(support.edit(first, { path: '.env', content: secret })));
      await expectOnlyNames(edited, secret);

      await gate.anchor();
      const [report, shown, proof] = await Promise.all([
        gate.cli(['audit', 'report']),
        gate.cli(['actions', 'show', edited.id, '--token', support.token]),
        gate.cli(['audit', 'proof', edited.id, '--token', admin.token]),
      ]);
      expect(report.stdout).toContain('write_file on /shop/.env');
      expect([shown.stdout, proof.code]).toEqual([expect.stringContaining('withheld by policy'), 0]);

      await gate.cli(['audit', 'erase', edited.id, '--token', admin.token]);
      const erased = await agent.read(edited);
      expect(erased).toMatchObject({ summary: null, erasedAt: expect.any(String) });
      expect(new Set((await gate.logged(erased)).map(({ body }) => body))).toEqual(new Set([null]));
    });
  });

  describe('erasing', () => {
    it('an action takes its edits with it, leaves its authority in the log, and keeps its key used', async () => {
      const { agent, admin, support } = await gate.team();
      const secret = unique('secret');
      const orderId = shop.addOrder({ id: `order-${secret}` });
      const call = {
        tool: 'issue_refund',
        args: { orderId, amount: 300 },
        context: { userRequest: secret.padEnd(5000) },
      };
      const key = unique('key');
      const first = await ok(agent.submit(call, { key, query: '?wait=30&until=pending' }));
      const erase = (who) => gate.cli(['audit', 'erase', first.id, '--json', '--token', who.token]);
      expect((await erase(admin)).stderr).toContain('not_ended');

      const edit = {
        decision: 'edit',
        payloadHash: first.payloadHash,
        args: { orderId, amount: 120 },
        comment: secret,
      };
      const edited = await agent.settled(await ok(support.post(first, 'votes', edit)));
      expect((await gate.logged(edited)).some(({ body }) => body.includes(secret))).toBe(true);
      expect([(await erase(support)).code, (await erase((await gate.team()).admin)).code]).toEqual([1, 1]);
      expect(JSON.parse((await erase(admin)).stdout).erased).toEqual([edited.id, first.id]);
      await isGone(secret);

      const again = await ok(agent.submit(call, { key }));
      expect(again).toMatchObject({ id: first.id, args: {}, erasedAt: expect.any(String) });
      expect(JSON.stringify([again, await agent.read(edited)])).not.toContain(secret);
      expect(shop.effectsWith(orderId)).toHaveLength(1);
      const { code, stdout } = await gate.cli(['audit', 'verify']);
      expect([code, stdout]).toEqual([0, expect.stringContaining(edited.id)]);
    });

    it("a person's actions leaves the open ones and other people's", async () => {
      const { agent, admin, support } = await gate.team();
      const [person, secret] = [unique('customer'), unique('secret')];
      const note = (onBehalfOf, text) => agent.propose('run_command', { text }, { onBehalfOf });
      const [rejected, open, other] = await Promise.all([
        note(person, secret),
        note(person, 'open'),
        note('other', 'kept'),
      ]);
      await Promise.all([ok(support.reject(rejected, secret)), ok(support.reject(other))]);
      const erase = () =>
        gate.cli([
          'audit',
          'erase',
          '--on-behalf-of',
          person.toUpperCase(),
          '--json',
          '--token',
          admin.token,
        ]);
      expect(JSON.parse((await erase()).stdout)).toEqual({ erased: [rejected.id], open: [open.id] });
      await isGone(secret);
      await ok(agent.post(open, 'cancel'));
      await erase();
      await isGone(person);
      expect((await agent.read(other)).args).toEqual({ text: 'kept' });
    });

    it('happens by itself after eraseAfter, and a late receipt brings nothing back', async () => {
      const { agent, admin } = await gate.team();
      const [secret, nonce] = [unique('secret'), unique('nonce-of-claim')];
      const action = await agent.propose('fleeting_command', { secret });
      await ok(agent.post(action, 'claim', { nonce }));
      await ok(agent.post(action, 'result', { nonce, outcome: 'unknown' }));
      await ok(admin.post(action, 'resolution', { outcome: 'executed' }));
      await until('it is erased', async () => (await agent.read(action)).erasedAt);
      const late = await ok(agent.post(action, 'result', { nonce, outcome: 'executed', result: secret }));
      await gate.logged(late);
      const own = (await gate.log()).filter(({ statement }) => statement.subject === action.id);
      expect(new Set(own.map(({ body }) => body))).toEqual(new Set([null]));
      await isGone(secret);
    });
  });
}
