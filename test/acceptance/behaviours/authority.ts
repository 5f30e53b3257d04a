import { describe, expect, it } from 'vitest';
import { Client, type TestGate, ok, unique, until } from '../../support/index.ts';

export function authority(gate: TestGate): void {
  const { shop } = gate;

  describe.concurrent('authority', () => {
    it('needs a different person in each seat of a quorum', async () => {
      const { agent, admin, finance } = await gate.team();
      const both = await admin.addPrincipal({ id: 'head', kind: 'person', roles: ['support', 'finance'] });
      const orderId = shop.addOrder();
      const action = await agent.refund(orderId, 450);
      await ok(both.approve(action));
      expect(await ok(both.approve(action))).toMatchObject({ status: 'pending', votes: [{ by: 'head' }] });
      expect(shop.callsWith(orderId)).toEqual([]);
      await ok(finance.approve(action));
      expect((await agent.settled(action)).status).toBe('executed');
      expect(shop.callsWith(orderId)).toHaveLength(1);
    });

    it('is not reached by two people of one role, and ends with one rejection', async () => {
      const { agent, support, colleague, finance } = await gate.team();
      const orderId = shop.addOrder();
      const action = await agent.refund(orderId, 450);
      await ok(support.approve(action));
      expect((await ok(colleague.approve(action))).status).toBe('pending');
      expect((await ok(finance.reject(action))).status).toBe('rejected');
      expect(shop.callsWith(orderId)).toEqual([]);
    });

    it('never comes from the person on whose behalf the agent acts', async () => {
      const { agent, support, colleague } = await gate.team();
      const action = await agent.refund(shop.addOrder(), 50, { onBehalfOf: 'Support-Lead ' });
      expect(await support.approve(action)).toMatchObject({
        status: 403,
        body: { code: 'conflict_of_interest' },
      });
      expect((await support.list('?awaiting=me')).items).toEqual([]);
      expect((await colleague.list('?awaiting=me')).items).toMatchObject([{ id: action.id }]);
      await ok(colleague.approve(action));
      expect((await agent.settled(action)).status).toBe('executed');
    });

    it('never comes from an agent or a person without the role, and their votes are audited', async () => {
      const { agent, admin, support } = await gate.team();
      const posing = await admin.addPrincipal({ id: 'posing-agent', kind: 'agent', roles: ['support'] });
      const orderId = shop.addOrder();
      const action = await agent.refund(orderId, 50);
      expect(await agent.approve(action)).toMatchObject({ status: 403, body: { code: 'not_a_person' } });
      expect(await posing.approve(action)).toMatchObject({ status: 403, body: { code: 'not_a_person' } });
      expect(await admin.approve(action)).toMatchObject({ status: 403, body: { code: 'not_a_reviewer' } });
      expect(await agent.read(action)).toEqual(action);
      expect(shop.callsWith(orderId)).toEqual([]);

      await ok(support.approve(action));
      const done = await agent.settled(action);
      expect(done.status).toBe('executed');
      const refusals = (await gate.logged(done)).filter(({ statement }) =>
        statement.type.includes('refusal'),
      );
      expect(refusals.map(({ statement }) => statement.claims.principal)).toEqual([
        agent.id,
        posing.id,
        admin.id,
      ]);
    });

    it('stops at the edge of a tenant', async () => {
      const [ours, theirs] = await Promise.all([gate.team(), gate.team()]);
      const call = { tool: 'issue_refund', args: { orderId: shop.addOrder(), amount: 50 } };
      const action = await ok(ours.agent.submit(call, { key: 'same', query: '?wait=30&until=pending' }));
      expect((await theirs.support.send('GET', `/v1/actions/${action.id}`)).status).toBe(404);
      expect((await theirs.support.approve(action)).status).toBe(404);
      expect((await theirs.admin.post(action, 'cancel')).status).toBe(404);
      expect((await theirs.support.list()).items).toEqual([]);
      expect((await theirs.agent.submit(call, { key: 'same' })).status).toBe(201);
      const intruder = { id: 'intruder', kind: 'person', roles: ['support'], tenant: ours.tenant };
      expect((await theirs.admin.send('POST', '/v1/principals', intruder)).status).toBe(403);
      expect((await theirs.admin.send('GET', '/v1/audit/entries')).status).toBe(403);

      await theirs.admin.halt();
      await ok(ours.support.approve(action));
      expect((await ours.agent.settled(action)).status).toBe('executed');
    });

    it('keeps an agent to proposing, and to its own actions', async () => {
      const { agent, admin, support } = await gate.team();
      const agentAdmin = { id: 'other-agent', kind: 'agent', roles: ['admin'] };
      expect((await admin.send('POST', '/v1/principals', agentAdmin)).status).toBe(400);
      const other = await admin.addPrincipal({ id: 'other-agent', kind: 'agent', roles: ['support'] });
      const action = await agent.refund(shop.addOrder(), 50);
      expect((await other.send('GET', `/v1/actions/${action.id}`)).status).toBe(404);
      expect((await other.send('POST', '/v1/principals', { id: 'friend', kind: 'person' })).status).toBe(403);
      expect((await other.send('POST', '/v1/halts', { reason: 'none' })).status).toBe(403);
      expect((await support.submit({ tool: 'save_note', args: {} })).status).toBe(403);
    });

    it('ends with a wrong, replaced or disabled token', async () => {
      const { admin, support, colleague } = await gate.team();
      await ok(admin.send('POST', `/v1/principals/${support.id}/token`));
      await ok(admin.send('PATCH', `/v1/principals/${colleague.id}`, { disabled: true }));
      for (const caller of [new Client(gate.url, 'stranger', unique('token')), support, colleague]) {
        expect(await caller.send('GET', '/v1/me')).toMatchObject({
          status: 401,
          body: { code: 'unauthenticated' },
        });
      }
    });
  });

  describe.concurrent('stopping an action', () => {
    it('is open to its agent and to an admin until the call starts', async () => {
      const { agent, admin, support } = await gate.team();
      const orderId = shop.addOrder();
      const [pending, approved] = await Promise.all([agent.refund(orderId, 50), agent.refund(orderId, 60)]);
      expect((await support.post(pending, 'cancel')).status).toBe(403);
      expect((await ok(agent.post(pending, 'cancel'))).status).toBe('cancelled');
      expect((await support.approve(pending)).status).toBe(409);

      const lift = await admin.halt();
      await ok(support.approve(approved));
      expect((await ok(admin.post(approved, 'cancel', { comment: 'A mistake' }))).status).toBe('cancelled');
      await lift();

      const held = shop.hold(orderId);
      const running = await ok(agent.submit({ tool: 'issue_refund', args: { orderId, amount: 5 } }));
      const { release } = await held;
      expect(await agent.post(running, 'cancel')).toMatchObject({ status: 409, body: { code: 'too_late' } });
      release();
      expect((await agent.settled(running)).status).toBe('executed');
      expect(shop.callsWith(orderId).map(({ headers }) => headers['idempotency-key'])).toEqual([running.id]);
    });

    it.each([{ tool: 'issue_refund' }, { agent: 'support-agent' }])(
      'by a halt on %o holds it, and nothing else, until the halt is lifted',
      async (scope) => {
        const { agent, admin } = await gate.team();
        const other = await admin.addPrincipal({ id: 'other-agent', kind: 'agent' });
        const orderId = shop.addOrder();
        const lift = await admin.halt(scope);
        const action = await ok(agent.submit({ tool: 'issue_refund', args: { orderId, amount: 5 } }));
        await until('it is approved', async () => (await agent.read(action)).status === 'approved');
        expect((await other.propose('save_note', {})).status).toBe('executed');
        expect((await agent.read(action, '?wait=1')).status).toBe('approved');
        expect(shop.callsWith(orderId)).toEqual([]);
        await lift();
        expect((await agent.settled(action)).status).toBe('executed');
        expect(shop.callsWith(orderId)).toHaveLength(1);
      },
    );
  });

  describe.concurrent('a tool that runs in the agent', () => {
    it('is claimed by one nonce, after approval, and ends with what that nonce reports', async () => {
      const { agent, support } = await gate.team();
      const action = await agent.propose('run_command', { command: 'make release' });
      const nonces = Array.from({ length: 5 }, () => unique('nonce-of-'));
      expect((await agent.post(action, 'claim', { nonce: nonces[0] })).status).toBe(409);
      await ok(support.approve(action));
      expect((await agent.settled(action)).status).toBe('approved');

      const claims = await Promise.all(nonces.map((nonce) => agent.post(action, 'claim', { nonce })));
      expect(claims.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 409, 409, 409, 409]);
      const winner = claims.findIndex(({ status }) => status === 200);
      const nonce = nonces[winner];
      expect(await ok(agent.post(action, 'claim', { nonce }))).toEqual(claims[winner]?.body);

      const report = { outcome: 'executed', result: { exitCode: 0 } };
      expect((await agent.post(action, 'result', { ...report, nonce: unique('nonce-of-') })).body.code).toBe(
        'wrong_claimant',
      );
      const done = await ok(agent.post(action, 'result', { ...report, nonce }));
      expect(done).toMatchObject({ status: 'executed', result: { exitCode: 0 } });
      expect(await ok(agent.post(action, 'result', { ...report, nonce }))).toEqual(done);
      expect((await agent.post(action, 'result', { outcome: 'failed', nonce })).status).toBe(409);
    });

    it('is the only kind that an agent can claim', async () => {
      const { agent, admin, support } = await gate.team();
      const action = await agent.refund(shop.addOrder(), 50);
      await admin.halt();
      await ok(support.approve(action));
      expect((await agent.post(action, 'claim', { nonce: unique('nonce-of-') })).body.code).toBe(
        'wrong_claimant',
      );
      await ok(agent.post(action, 'cancel'));
    });
  });
}
