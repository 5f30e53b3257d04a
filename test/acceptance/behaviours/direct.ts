import { kinds, peekKind, stepsOf } from '@secondkey/protocol';
import { describe, expect, it } from 'vitest';
import { ok, type TestGate, unique, until } from '../../support/index.ts';

/** Calls that are judged before their first commit. */
export function direct(gate: TestGate): void {
  const { shop } = gate;
  const reads = (orderId) => shop.calls.filter(({ path }) => path === `/orders/${orderId}`);
  const withNonce = (agent, key, nonce) =>
    ok(
      agent.send(
        'POST',
        '/v1/actions?wait=1',
        { tool: 'fleeting_command', args: {} },
        { 'idempotency-key': key, 'secondkey-nonce': nonce },
      ),
    );

  /** Just after a fault a tool's calls go by the topic, so this waits for one that has not. */
  const directly = (make) =>
    until('a call is judged directly', async () => {
      const action = await make();
      return action.timeline[0].at === action.timeline[1]?.at && action;
    });

  describe('a call that nobody is asked about', () => {
    it('has its verdict in its first revision, and a proof', async () => {
      const { agent, admin } = await gate.team();
      const action = await agent.settled(await directly(() => agent.refund(shop.addOrder(), 5)));
      const logged = (await gate.logged(action)).map(({ statement }) => statement);
      expect(logged.filter(({ writer }) => writer === 'policy')).toEqual([]);
      const { claims } = logged.find((each) => each.claims.revision === 1);
      expect(peekKind(stepsOf(claims)[1].evaluation, kinds.verdict).claims.fresh).toBe(true);
      // Only a grant in that same revision rests on the verdict's reading.
      expect(reads(action.args.orderId).length).toBe(claims.grant ? 1 : 2);
      await ok(admin.send('GET', `/v1/actions/${action.id}/proof`));
    });

    it('is claimed with its proposal, by one nonce only', async () => {
      const { agent } = await gate.team();
      const nonce = unique('a-long-enough-nonce');
      let key;
      const { grant, status } = await directly(() => withNonce(agent, (key = unique('key')), nonce));
      expect([status, (await withNonce(agent, key, nonce)).grant]).toEqual([
        'executing',
        { ...grant, statement: expect.any(String) },
      ]);
      expect(await withNonce(agent, key, `${nonce}-other`)).not.toHaveProperty('grant');
    });

    it('is not claimed under a halt', async () => {
      const { agent, admin } = await gate.team();
      await admin.halt();
      const action = await directly(() => withNonce(agent, unique('key'), unique('a-long-enough-nonce')));
      expect([action.status, action.grant]).toEqual(['approved', undefined]);
    });

    it('does not run on facts from before another call on its resource', async () => {
      const { agent } = await gate.team();
      const orderId = shop.addOrder({ paid: 30 });
      const ended = await Promise.all(
        Array.from({ length: 8 }, async () => agent.settled(await agent.refund(orderId, 20))),
      );
      expect([
        ended.filter(({ status }) => status === 'executed').length,
        shop.effectsWith(orderId).length,
      ]).toEqual([1, 1]);
    });
  });
}
