import { afterEach, describe, expect, it } from 'vitest';
import { type TestGate, logSize, ok, ruleOf, unique, until, withPostgres } from '../../support/index.ts';

export function crashes(gate: TestGate): void {
  const { shop } = gate;

  describe('through restarts and crashes', () => {
    afterEach(() => gate.start());

    it('a rejection stands, even when policy has come to allow the call', async () => {
      const { agent, support } = await gate.team();
      const orderId = shop.addOrder();
      const call = { tool: 'issue_refund', args: { orderId, amount: 300 } };
      const action = await ok(agent.submit(call, { key: 'once', query: '?wait=30&until=pending' }));
      await gate.stop();
      await gate.start();
      await gate.setPolicy((policy) => {
        ruleOf(policy, 'small').when = 'args.amount <= 400';
        ruleOf(policy, 'review').when = 'args.amount > 400';
      });
      expect(await agent.read(action)).toEqual(action);
      await ok(support.reject(action, 'Already refunded by phone'));
      if (gate.way === 'kafka') await gate.topics.redeliver();

      expect(await agent.refund(shop.addOrder(), 300)).toMatchObject({
        status: 'executed',
        verdict: 'allow',
      });
      expect(await ok(agent.submit(call, { key: 'once' }))).toMatchObject({
        status: 'rejected',
        message: expect.stringContaining('Already refunded by phone'),
      });
      expect(shop.callsWith(orderId)).toEqual([]);
      await gate.setPolicy();
    });

    it('a refund whose reply was lost is paid once, and such an email is unknown and not sent again', async () => {
      const { agent, support } = await gate.team();
      const orderId = shop.addOrder({ paid: 100 });
      const subject = unique('subject');
      const held = Promise.all([shop.hold(orderId), shop.hold(subject)]);
      const refund = await agent.refund(orderId, 100);
      const email = await agent.propose('send_email', { to: 'customer@example.com', subject, body: 'Sorry' });
      await Promise.all([ok(support.approve(refund)), ok(support.approve(email))]);
      const [{ answer }] = await held;
      await gate.kill('executor');
      await gate.start();

      expect(await agent.settled(refund)).toMatchObject({ status: 'executed', result: answer.body });
      expect(shop.callsWith(orderId).map(({ headers }) => headers['idempotency-key'])).toEqual([
        refund.id,
        refund.id,
      ]);
      expect(shop.effectsWith(orderId)).toHaveLength(1);
      expect((await agent.settled(email)).status).toBe('unknown');
      expect(shop.callsWith(subject)).toHaveLength(1);
    });

    // The embedded database has no connection to cut.
    if (gate.way === 'dev') return;

    it('an append whose database connection is cut is logged once', async () => {
      const from = await logSize(gate.root);
      const ids = Array.from({ length: 11 }, () => unique('person'));
      const add = (id = '') => gate.root.addPrincipal({ id, kind: 'person' });
      await withPostgres(gate.databaseUrl, async (sql) => {
        await sql('BEGIN');
        await sql('LOCK TABLE audit.entries IN SHARE MODE');
        await add(ids[0]);
        const waiting = `SELECT pg_terminate_backend(pid) FROM pg_locks
          WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))`;
        await until('the append has been cut off', async () => (await sql(waiting)).length > 0);
        await sql('ROLLBACK');
      });
      await Promise.all(ids.slice(1).map(add));

      const logged = async () =>
        (await gate.log(from))
          .map(({ statement }) => statement.claims.id as string)
          .filter((id) => ids.includes(id));
      await until('all are logged', async () => new Set(await logged()).size === ids.length);
      expect((await logged()).toSorted()).toEqual(ids.toSorted());
      expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
    });
  });
}
