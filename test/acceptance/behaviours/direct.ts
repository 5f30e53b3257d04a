import { describe, expect, it } from 'vitest';
import { ok, readLog, type TestGate, unique, until } from '../../support/index.ts';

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
    it('has its verdict in the log once, and a proof', async () => {
      const { agent, admin } = await gate.team();
      const action = await directly(() => agent.refund(shop.addOrder(), 5));
      // On a busy machine, the verdict may be too old to serve as the recheck.
      const isPrompt = Date.parse(action.timeline[2].at) - Date.parse(action.createdAt) < 500;
      expect(reads(action.args.orderId).length).toBeLessThanOrEqual(isPrompt ? 1 : 2);
      const verdicts = async () =>
        (await readLog(gate.root)).filter(
          ({ statement }) => statement.subject === action.id && statement.writer === 'policy',
        );
      expect(await until('the verdict is logged', async () => (await verdicts()).length)).toBe(1);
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
