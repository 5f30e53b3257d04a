import type { ServerResponse } from 'node:http';
import { limits } from '@secondkey/protocol';
import { describe, expect, it } from 'vitest';
import { type TestGate, ok, type Override, reply, unique } from '../../support/index.ts';

const answer =
  (status: number, body: string | Buffer = '', headers = {}) =>
  (response: ServerResponse) =>
    void response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(body);

const actThenReset: Override = (response, perform) => {
  perform();
  response.destroy();
};

export function tools(gate: TestGate): void {
  const { shop } = gate;

  async function callWith(override: Override, tool = 'save_note') {
    const team = await gate.team();
    const marker = unique('note');
    shop.override(marker, override);
    const action = await team.agent.propose(tool, { marker });
    await gate.logged(action);
    expect(shop.callsWith(marker)).toHaveLength(1);
    return { ...team, action };
  }

  describe.concurrent("a tool's answer", () => {
    const deep = `${'['.repeat(20_000)}${']'.repeat(20_000)}`;
    it.each([
      ['HTML', '<h1>Done</h1>'],
      ['cut-off JSON', '{"id":'],
      ['JSON with a duplicate key', '{"id":1,"id":2}'],
      ['JSON with an integer past 2^53', '{"id":9007199254740993}'],
      ['JSON with a lone surrogate', '{"text":"\\ud83d"}'],
      ['JSON with an escaped NUL', '{"text":"\\u0000"}'],
      ['deeply nested JSON', deep],
    ])('is kept as text when it is %s', async (_, body) => {
      const { action } = await callWith(answer(200, body));
      expect(action).toMatchObject({ status: 'executed', result: body });
    });

    it.each([
      ['empty', answer(204)],
      ['binary', answer(200, Buffer.from([0, 0xff, 0xfe, 0, 0xed, 0xa0, 0x80]))],
      ['not the gzip that it claims to be', answer(200, 'plain', { 'content-encoding': 'gzip' })],
    ])('is a success even when it is %s', async (_, override) => {
      expect((await callWith(override)).action.status).toBe('executed');
    });

    it('is cut at the size limit', async () => {
      const { action } = await callWith(answer(200, 'x'.repeat(limits.responseBytesMax + 1)));
      expect(action).toMatchObject({ status: 'executed', receipt: { truncated: true } });
      expect(String(action.result).length).toBeLessThanOrEqual(limits.responseBytesMax);
    });

    it('fails the action when it is a clear refusal', async () => {
      const { action } = await callWith(answer(422, '{"error":"no"}'));
      expect(action).toMatchObject({ status: 'failed', code: 'tool_refused', result: { error: 'no' } });
    });

    it('is not followed when it is a redirect', async () => {
      const { action } = await callWith(answer(307, '', { location: '/notes' }));
      expect(action.status).toMatch(/failed|unknown/);
    });

    it.each([
      ['a server error', answer(500), 'save_note'],
      ['a reset', actThenReset, 'save_note'],
      ['silence', () => {}, 'impatient_note'],
    ])('leaves the action unknown when it is %s', async (_, override, tool) => {
      const { action } = await callWith(override, tool);
      expect(action).toMatchObject({ status: 'unknown', final: false, code: 'outcome_unclear' });
    });

    it('is asked for again with the same key when the tool is idempotent', async () => {
      const { agent } = await gate.team();
      // Nothing is left to refund after the first attempt, so the retry must not read the facts again.
      const orderId = shop.addOrder({ paid: 10 });
      shop.override(orderId, actThenReset, answer(503), (response, perform) => reply(response, perform()));
      const action = await agent.refund(orderId, 10);
      expect(action).toMatchObject({ status: 'executed', result: { amount: 10 } });
      const keys = shop.callsWith(orderId).map(({ headers }) => headers['idempotency-key']);
      expect(keys).toEqual([action.id, action.id, action.id]);
      expect(shop.effectsWith(orderId)).toHaveLength(1);
    });

    it('is supplied by a person, never by the agent, when nobody can know it', async () => {
      const { action, agent, admin } = await callWith(actThenReset);
      expect((await agent.post(action, 'resolution', { outcome: 'failed' })).status).toBe(403);
      const resolved = await ok(
        admin.post(action, 'resolution', { outcome: 'executed', comment: 'It is there' }),
      );
      expect(resolved).toMatchObject({ status: 'executed', code: 'resolved', closedBy: { id: admin.id } });
      expect((await admin.post(action, 'resolution', { outcome: 'failed' })).status).toBe(409);
    });
  });
}
