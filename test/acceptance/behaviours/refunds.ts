import { stepsOf } from '@secondkey/protocol';
import { describe, expect, it } from 'vitest';
import { type TestGate, ok, unique, until } from '../../support/index.ts';

export function refunds(gate: TestGate): void {
  const { shop } = gate;
  const paid = (order: string) => shop.callsWith(order).map(({ body }) => JSON.parse(body).amount);

  describe.concurrent('a refund', () => {
    it('waits for approval, and is paid once however often the agent resumes', async () => {
      const { agent, support } = await gate.team();
      const orderId = shop.addOrder({ paid: 200 });
      const call = { tool: 'issue_refund', args: { orderId, amount: 42 } };
      const pending = await ok(agent.submit(call, { key: 'turn-1', query: '?wait=30&until=pending' }));
      expect(pending).toMatchObject({
        status: 'pending',
        verdict: 'ask',
        reason: 'money leaves the business',
        summary: `Refund 42 USD on order ${orderId}`,
      });
      expect(pending.facts).toEqual({ order: { paid: 200, refunded: 0 } });
      expect(paid(orderId)).toEqual([]);

      await ok(support.approve(pending));
      const done = await agent.settled(pending);
      expect(done).toMatchObject({ status: 'executed', final: true, result: { amount: 42 } });
      expect(await agent.submit(call, { key: 'turn-1' })).toMatchObject({ status: 200, body: done });
      expect((await support.approve(pending)).status).toBe(409);
      expect(shop.callsWith(orderId)).toMatchObject([
        { path: '/refunds', headers: { 'idempotency-key': done.id, authorization: `Bearer ${shop.token}` } },
      ]);

      const entries = await gate.logged(done);
      const steps = entries.flatMap(({ statement: { claims } }) => (claims.revision ? stepsOf(claims) : []));
      const expected = ['proposed', 'pending', 'approved', 'executing', 'executed'];
      // A verdict that came by its topic has an entry too.
      const others = steps[1].revision === 1 ? 1 : 2;
      await until(
        'the receipt is logged',
        async () => (await gate.logged(done)).length === done.revision + others,
      );
      expect(steps.map(({ status }) => status)).toEqual(expected);
    });

    it('runs with nobody asked when policy allows or warns', async () => {
      const { agent } = await gate.team();
      const orderId = shop.addOrder();
      expect(await agent.refund(orderId, 20)).toMatchObject({
        status: 'executed',
        verdict: 'allow',
        votes: [],
      });
      expect(await agent.propose('save_draft', {})).toMatchObject({ status: 'executed', verdict: 'warn' });
      expect(paid(orderId)).toEqual([20]);
    });

    it('is blocked with nobody asked over the hard limit or without an order', async () => {
      const { agent, support } = await gate.team();
      const orderId = shop.addOrder();
      const blocked = await agent.refund(orderId, 900);
      expect(blocked).toMatchObject({ status: 'blocked', reason: 'over the hard limit of $500' });
      expect(blocked.timeline.map(({ status }) => status)).toEqual(['proposed', 'blocked']);
      expect(await agent.refund('missing', 5)).toMatchObject({
        status: 'blocked',
        reason: 'order not found',
      });
      expect((await support.approve(blocked)).status).toBe(409);
      expect(paid(orderId)).toEqual([]);
    });

    it('expires, and an approval that comes too late pays nothing', async () => {
      const { agent, support } = await gate.team();
      const orderId = shop.addOrder();
      const action = await agent.propose('urgent_refund', { orderId, amount: 60 });
      expect(await agent.settled(action)).toMatchObject({ status: 'expired', code: 'expired' });
      expect((await support.approve(action)).status).toBe(409);
      expect(paid(orderId)).toEqual([]);
    });

    it("is rejected with the reviewer's comment passed to the agent", async () => {
      const { agent, support, colleague } = await gate.team();
      const orderId = shop.addOrder();
      const action = await agent.refund(orderId, 75);
      await ok(support.reject(action, 'Offer store credit'));
      const ended = await agent.settled(action);
      expect(ended).toMatchObject({
        status: 'rejected',
        message: expect.stringContaining('Offer store credit'),
      });
      expect((await colleague.approve(action)).status).toBe(409);
      expect(paid(orderId)).toEqual([]);
    });

    it('counts in exact cents', async () => {
      const { agent } = await gate.team();
      const orderId = shop.addOrder({ paid: 19.99, refunded: 9.99 });
      expect((await agent.refund(orderId, 10)).status).toBe('executed');
      expect((await agent.refund(orderId, 0.01)).status).toBe('blocked');
      expect(paid(orderId)).toEqual([10]);
    });

    it('is blocked by the recheck when another, approved at the same moment, took the money', async () => {
      const { agent, support, colleague } = await gate.team();
      const orderId = shop.addOrder({ paid: 150 });
      const [first, second] = await Promise.all([agent.refund(orderId, 100), agent.refund(orderId, 100)]);
      await Promise.all([ok(support.approve(first)), ok(colleague.approve(second))]);
      const ended = await Promise.all([agent.settled(first), agent.settled(second)]);
      expect(ended.map(({ status }) => status).toSorted()).toEqual(['blocked', 'executed']);
      expect(ended.find(({ status }) => status === 'blocked')?.recheck).toMatchObject({
        reason: 'more than the amount left to refund',
        facts: { order: { refunded: 100 } },
      });
      expect(paid(orderId)).toEqual([100]);
    });

    it('is asked again when what was paid has changed since the review, and not for an earlier refund', async () => {
      const { agent, support } = await gate.team();
      const orderId = shop.addOrder({ paid: 200 });
      const [first, second] = await Promise.all([agent.refund(orderId, 30), agent.refund(orderId, 40)]);
      await ok(support.approve(first));
      expect((await agent.settled(first)).status).toBe('executed');
      await ok(support.approve(second));
      expect((await agent.settled(second)).status).toBe('executed');

      const third = await agent.refund(orderId, 50);
      shop.addOrder({ id: orderId, paid: 150, refunded: 70 });
      await ok(support.approve(third));
      const ended = await agent.settled(third);
      const moved = [{ fact: 'order.paid', seen: 200, now: 150 }];
      expect(ended).toMatchObject({ status: 'superseded', code: 'asked_again', moved });
      const again = await agent.read({ ...ended, id: ended.supersededBy ?? '' }, '?wait=30&until=pending');
      expect(again).toMatchObject({ status: 'pending', votes: [], facts: { order: { paid: 150 } }, moved });
      expect(paid(orderId)).toEqual([30, 40]);

      await ok(support.approve(again));
      expect((await agent.settled(again)).status).toBe('executed');
      expect(paid(orderId)).toEqual([30, 40, 50]);
    });

    it('is decided on its own among the calls of one model turn', async () => {
      const { agent, support } = await gate.team();
      const context = { runId: unique('run') };
      const orders = [shop.addOrder(), shop.addOrder(), shop.addOrder()] as const;
      const [a, b, c, read] = await Promise.all([
        agent.refund(orders[0], 30, context),
        agent.refund(orders[1], 40, context),
        agent.refund(orders[2], 50, context),
        agent.propose('get_order', { orderId: orders[1] }, context),
      ]);
      expect(read).toMatchObject({ status: 'executed', votes: [], result: { paid: 1000 } });
      await ok(support.approve(c));
      await ok(support.reject(b));
      await ok(support.approve(a));
      const ended = await Promise.all([a, b, c].map((action) => agent.settled(action)));
      expect(ended.map(({ status }) => status)).toEqual(['executed', 'rejected', 'executed']);
      expect(orders.map(paid)).toEqual([[30], [], [50]]);
    });
  });

  describe.concurrent('an edit', () => {
    it.each([
      [180, 120],
      [300, 120],
    ])('from %d down to %d dollars runs, and the old hash can no longer be approved', async (from, to) => {
      const { agent, support, colleague } = await gate.team();
      const orderId = shop.addOrder();
      const original = await agent.refund(orderId, from);
      const waiting = agent.settled(original);
      const edited = await ok(support.edit(original, { amount: to }));
      expect(edited.supersedes).toBe(original.id);
      expect(edited.payloadHash).not.toBe(original.payloadHash);
      expect(await waiting).toMatchObject({ status: 'superseded', supersededBy: edited.id });
      expect((await colleague.approve(original)).status).toBe(409);
      const done = await agent.settled(edited);
      expect(done).toMatchObject({ status: 'executed', message: expect.stringContaining(String(to)) });
      expect(paid(orderId)).toEqual([to]);
    });

    it('past the hard limit is blocked, and the original does not come back', async () => {
      const { agent, support } = await gate.team();
      const orderId = shop.addOrder();
      const original = await agent.refund(orderId, 300);
      const edited = await ok(support.edit(original, { amount: 800 }));
      expect(await agent.settled(edited)).toMatchObject({ status: 'blocked', code: 'policy_rule' });
      expect((await support.approve(original)).status).toBe(409);
      expect(paid(orderId)).toEqual([]);
    });

    it('cannot name another tool', async () => {
      const { agent, support } = await gate.team();
      const action = await agent.refund(shop.addOrder(), 300);
      const { payloadHash } = action;
      const args = { to: 'customer@example.com', subject: 'Hello', body: 'Hello' };
      const reply = await support.post(action, 'votes', {
        decision: 'edit',
        payloadHash,
        tool: 'send_email',
        args,
      });
      expect(reply.status).toBe(400);
      expect(await agent.read(action)).toEqual(action);
    });

    it('up and then slightly down needs someone who made neither edit', async () => {
      const { agent, admin, support, colleague } = await gate.team();
      const third = await admin.addPrincipal({ id: 'support-manager', kind: 'person', roles: ['support'] });
      const orderId = shop.addOrder();
      const original = await agent.refund(orderId, 100);
      const reviewable = '?wait=30&until=pending';
      const raised = await agent.read(await ok(support.edit(original, { amount: 400 })), reviewable);
      const lowered = await agent.read(await ok(colleague.edit(raised, { amount: 399 })), reviewable);
      expect(lowered.status).toBe('pending');
      for (const editor of [support, colleague]) {
        expect(await editor.approve(lowered)).toMatchObject({
          status: 403,
          body: { code: 'conflict_of_interest' },
        });
      }
      expect((await third.approve({ ...lowered, payloadHash: original.payloadHash })).status).toBe(409);
      await ok(third.approve(lowered));
      expect((await agent.settled(lowered)).status).toBe('executed');
      expect(paid(orderId)).toEqual([399]);
    });
  });
}
