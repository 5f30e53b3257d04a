import { describe, expect, it, onTestFinished } from 'vitest';
import { Client, type TestGate, ok, services, unique, until } from '../../support/index.ts';

export function history(gate: TestGate): void {
  const { shop } = gate;

  it('200 concurrent $20 calls against a $100 allowance let exactly five through unreviewed', async () => {
    const { agent } = await gate.team();
    const agents = [agent];
    if (gate.way === 'kafka') {
      const copies = await Promise.all(services.map((service) => gate.copyOf(service)));
      onTestFinished(() => Promise.all(copies.map((copy) => copy.stop())));
      await Promise.all(copies.map((copy) => copy.start()));
      for (const service of services)
        await until('both have joined', async () => (await gate.topics.members(service)) === 2);
      agents.push(new Client(copies[0].url, agent.id, agent.token));
    }
    const mark = unique('credit');
    const actions = await Promise.all(
      Array.from({ length: 200 }, (_, n) =>
        agents[n % agents.length].propose('goodwill', { mark, n, amount: 20 }),
      ),
    );
    const count = (status) => actions.filter((action) => action.status === status).length;
    expect([count('executed'), count('pending'), shop.effectsWith(mark).length]).toEqual([5, 195, 5]);
  });

  describe.concurrent('rules about history', () => {
    it('a call that never ran gives its share back, and one that a person approved keeps it', async () => {
      const { agent, support } = await gate.team();
      const credit = (amount) => agent.propose('goodwill', { amount, mark: unique('credit') });
      expect((await credit(60)).status).toBe('executed');
      const large = await credit(50);
      expect(large).toMatchObject({ status: 'pending', verdict: 'ask', reason: 'allowance used' });
      await ok(support.reject(large));
      expect((await credit(39.99)).status).toBe('executed');

      const over = await credit(0.02);
      await ok(support.approve(over));
      expect((await agent.settled(over)).status).toBe('executed');
      expect((await credit(0.01)).status).toBe('pending');
      expect((await credit(-500)).code).toBe('condition_error');
    });

    it('a value is new until a call with it has run, in that tenant', async () => {
      const [{ agent, support }, other] = await Promise.all([gate.team(), gate.team()]);
      const invoice = (by = agent) =>
        by.propose('send_invoice', { to: 'a@example.com', mark: unique('invoice') });
      const [first, second] = await Promise.all([invoice(), invoice()]);
      await ok(support.reject(first));
      expect([second.status, (await invoice()).status]).toEqual(['pending', 'pending']);
      await ok(support.approve(second));
      await agent.settled(second);
      expect([(await invoice()).status, (await invoice(other.agent)).status]).toEqual([
        'executed',
        'pending',
      ]);
    });

    it('a run is held to what it has done, and is listed with the calls that left marks first', async () => {
      const { agent, support } = await gate.team();
      const context = { runId: unique('run') };
      const nonce = 'n'.repeat(32);
      const mail = (to) => agent.propose('mail_account', { to }, context);
      async function readTicket(external) {
        const ticket = await agent.propose('read_ticket', {}, context);
        await ok(agent.post(ticket, 'claim', { nonce }));
        return ok(agent.post(ticket, 'result', { nonce, outcome: 'executed', result: { external } }));
      }

      const found = await agent.propose('find_account', { mark: unique('lookup') }, context);
      const inside = await readTicket(false);
      const [early, stranger] = [await mail(found.result.effect), await mail('someone')];
      expect([early.status, stranger.reason]).toEqual(['approved', 'not looked up']);

      const ticket = await readTicket(true);
      expect((await agent.post(early, 'claim', { nonce })).body.code).toBe('asked_again');
      const again = await agent.read(
        { id: (await agent.read(early)).supersededBy },
        '?wait=30&until=pending',
      );
      expect(again).toMatchObject({ status: 'pending', reason: 'exposed' });
      expect(again.markedBy).toEqual([
        { mark: 'private', action: found.id, tool: 'find_account' },
        { mark: 'untrusted', action: ticket.id, tool: 'read_ticket' },
      ]);
      await ok(support.approve(again));
      await ok(agent.post(again, 'claim', { nonce }));

      for (const limit of [1, 2, 4]) {
        const ids = [];
        for (let cursor = ''; cursor !== null; ) {
          const page = await support.list(`?runId=${context.runId}&order=marks&limit=${limit}${cursor}`);
          ids.push(...page.items.map(({ id }) => id));
          cursor = page.nextCursor && `&cursor=${page.nextCursor}`;
        }
        expect(ids).toEqual([ticket, found, again, stranger, early, inside].map(({ id }) => id));
      }
    });

    it('a call that was just rejected is refused with that comment, and nobody is asked', async () => {
      const { agent, support } = await gate.team();
      const orderId = shop.addOrder();
      await ok(support.reject(await agent.refund(orderId, 42), 'Ask for a photo'));
      const again = await agent.refund(orderId, 42);
      expect(again).toMatchObject({ status: 'blocked', code: 'recently_rejected', seats: [] });
      expect(again.message).toContain('Ask for a photo');
      expect((await agent.refund(orderId, 41)).status).toBe('pending');
    });

    it('escalation widens who may decide, and decides nothing itself', async () => {
      const { agent, finance } = await gate.team();
      const mark = unique('note');
      const action = await agent.propose('stuck_note', { mark });
      const [escalated] = await until('finance is asked', async () => {
        const { items } = await finance.list('?awaiting=me');
        return items.length > 0 && items;
      });
      expect(escalated).toMatchObject({ id: action.id, status: 'pending', escalatedTo: ['finance'] });
      expect(Date.parse(escalated.updatedAt) - Date.parse(action.updatedAt)).toBeGreaterThanOrEqual(2000);
      expect(shop.callsWith(mark)).toEqual([]);
      await ok(finance.approve(action));
      expect((await agent.settled(action)).status).toBe('executed');
    });

    it('a rollback is one new, linked action, which whoever asked for it cannot approve', async () => {
      const { agent, support, colleague } = await gate.team();
      const user = unique('user');
      const granted = await agent.propose('grant_access', { user });
      expect((await agent.post(granted, 'undo')).status).toBe(403);

      const [first, twin] = await Promise.all([1, 2].map(() => ok(support.post(granted, 'undo'))));
      expect(twin.id).toBe(first.id);
      expect((await support.post(first, 'undo')).body.code).toBe('not_undoable');
      await support.read(first, '?wait=30&until=pending');
      await ok(colleague.reject(first));

      const { stdout } = await gate.cli(['actions', 'undo', granted.id, '--json', '--token', support.token]);
      const second = await support.read(JSON.parse(stdout), '?wait=30&until=pending');
      expect(second).toMatchObject({
        tool: 'revoke_access',
        args: { user, grant: granted.result.effect },
        undoes: granted.id,
      });
      expect((await support.approve(second)).body.code).toBe('conflict_of_interest');
      await ok(colleague.approve(second));
      await support.settled(second);
      expect(await ok(support.post(granted, 'undo'))).toMatchObject({ id: second.id, status: 'executed' });
      expect(shop.effectsWith(user).map(({ path }) => path)).toEqual(['/grants', '/revocations']);
    });
  });
}
