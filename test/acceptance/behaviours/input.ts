import { limits } from '@secondkey/protocol';
import canonicalize from 'canonicalize';
import { describe, expect, it } from 'vitest';
import { type TestGate, ok, sha256 } from '../../support/index.ts';

export function input(gate: TestGate): void {
  const { shop } = gate;

  describe.concurrent('bad input', () => {
    it.each([
      ['cut off', '{"orderId":"ORDER","amou', 'invalid_json'],
      ['null', 'null', 'invalid_request'],
      ['a list', '[]', 'invalid_request'],
    ])('is refused when the arguments are %s', async (_, args, code) => {
      const { agent } = await gate.team();
      const reply = await agent.submit(`{"tool":"issue_refund","args":${args}}`);
      expect(reply).toMatchObject({
        status: 400,
        body: { code, detail: expect.stringMatching(/JSON|args/) },
      });
      expect((await agent.list()).items).toEqual([]);
    });

    it.each([
      ['no amount', {}, 'invalid_args', /amount/],
      ['an amount as text', { amount: '900' }, 'invalid_args', /amount/],
      ['a negative amount', { amount: -5 }, 'invalid_args', /amount/],
      ['a fraction of a cent', { amount: 0.004 }, 'condition_error', /cent/],
      ['an argument that the schema does not know', { amount: 5, payee: 'me' }, 'invalid_args', /payee/],
    ])('is blocked with its cause for %s', async (_, args, code, cause) => {
      const { agent } = await gate.team();
      const orderId = shop.addOrder();
      const action = await agent.propose('issue_refund', { orderId, ...args });
      expect(action).toMatchObject({ status: 'blocked', code, reason: expect.stringMatching(cause) });
      expect(shop.callsWith(orderId)).toEqual([]);
    });

    it.each(['drop_tables', 'constructor'])('is blocked for the unknown tool %s', async (tool) => {
      const { agent } = await gate.team();
      expect(await agent.propose(tool, {})).toMatchObject({ status: 'blocked', code: 'unknown_tool' });
    });

    it.each([
      ['a duplicate key', '{"amount":5,"\\u0061mount":900}', /duplicate/],
      ['an integer past 2^53', '{"id":9007199254740993}', /as a string/],
      ['a lone surrogate', '{"text":"\\ud83d"}', /surrogate/],
      ['deep nesting', `{"a":${'['.repeat(20_000)}${']'.repeat(20_000)}}`, /nests/],
    ])('is refused with advice for %s', async (_, args, advice) => {
      const { agent } = await gate.team();
      const reply = await agent.submit(`{"tool":"save_note","args":${args}}`);
      expect(reply).toMatchObject({
        status: 400,
        body: { code: 'invalid_json', detail: expect.stringMatching(advice) },
      });
      expect((await agent.list()).items).toEqual([]);
    });

    it('is refused when it is not UTF-8', async () => {
      const { agent } = await gate.team();
      const reply = await agent.submit(Buffer.from('{"tool":"save_note","args":{"text":"café"}}', 'latin1'));
      expect(reply.status).toBe(400);
    });

    it('is refused past the size limit', async () => {
      const { agent } = await gate.team();
      const reply = await agent.submit({
        tool: 'save_note',
        args: { text: 'x'.repeat(limits.bodyBytesMax) },
      });
      expect(reply).toMatchObject({ status: 413, body: { code: 'too_large' } });
    });

    it('does not include the deepest nesting that is allowed', async () => {
      const { agent } = await gate.team();
      const depth = limits.nestingMax - 2;
      const args = JSON.parse(`{"a":${'['.repeat(depth)}${']'.repeat(depth)}}`);
      expect(await agent.propose('save_note', args)).toMatchObject({ status: 'executed', args });
    });
  });

  describe.concurrent('the payload', () => {
    it('is one value where it is shown, hashed and sent', async () => {
      const { agent, support } = await gate.team();
      const args = { reason: 'e\u0301 \u00e9 \u202e <b>"\\\n😀', orderId: shop.addOrder(), amount: 21.1 };
      const shown = await support.read(await agent.propose('issue_refund', args, { userRequest: 'Help' }));
      const { id, salt, tenant, tool, context } = shown;
      const payload = { version: 1, id, salt, tenant, agent: agent.id, tool, args, context };
      expect(shown.args).toEqual(args);
      expect(shown.payloadHash).toBe(sha256(canonicalize(payload) ?? ''));
      await ok(support.approve(shown));
      await agent.settled(shown);
      expect(shop.callsWith(args.orderId).map(({ body }) => JSON.parse(body))).toEqual([args]);
    });

    it.each(['a/b', 'a?x=1', 'a#b', '../refunds', '%2e%2e', 'a\\b'])(
      'keeps the order id %s to one path segment',
      async (id) => {
        const { agent } = await gate.team();
        const paid = 100 + id.length;
        const orderId = shop.addOrder({ id, paid });
        expect(await agent.propose('get_order', { orderId })).toMatchObject({
          status: 'executed',
          result: { paid },
        });
        expect(await agent.refund(orderId, 5)).toMatchObject({
          status: 'executed',
          facts: { order: { paid } },
        });
      },
    );

    it.each(['..', '.'])('never lets the order id %s change the shape of a path', async (orderId) => {
      const { agent } = await gate.team();
      expect((await agent.propose('get_order', { orderId })).status).toMatch(/blocked|failed/);
      expect((await agent.refund(orderId, 5)).status).toBe('blocked');
      const reads = shop.calls.filter(({ method }) => method === 'GET').map(({ path }) => path);
      expect(reads.filter((path) => !/^\/orders\/(?!(\.|%2e){1,2}$)[^/?#]+$/i.test(path))).toEqual([]);
    });
  });
}
