import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { type TestGate, ok, until } from '../../support/index.ts';

export function api(gate: TestGate): void {
  const { shop } = gate;

  describe.concurrent('the HTTP API', () => {
    it('makes one action of racing proposals with one key, and refuses that key for another call', async () => {
      const { agent } = await gate.team();
      const orderId = shop.addOrder();
      const propose = (args: object) =>
        agent.submit({ tool: 'issue_refund', args }, { key: 'one', query: '?wait=30' });
      const replies = await Promise.all(Array.from({ length: 8 }, () => propose({ orderId, amount: 5 })));
      expect(replies.filter(({ status }) => status === 201)).toHaveLength(1);
      expect(replies.filter(({ status }) => status === 200)).toHaveLength(7);
      expect(new Set(replies.map(({ body }) => body.id)).size).toBe(1);
      expect((await propose({ amount: 5, orderId })).status).toBe(200);
      expect(await propose({ orderId, amount: 6 })).toMatchObject({
        status: 422,
        body: { code: 'idempotency_conflict' },
      });
      expect(shop.callsWith(orderId)).toHaveLength(1);
    });

    it('asks for an idempotency key, in a problem document', async () => {
      const { agent } = await gate.team();
      const { headers, body } = await agent.send('POST', '/v1/actions', { tool: 'save_note', args: {} });
      expect(headers.get('content-type')).toContain('application/problem+json');
      expect(body).toMatchObject({
        status: 400,
        code: 'invalid_request',
        detail: expect.stringMatching(/Idempotency-Key/i),
      });
    });

    it('waits as long as it is asked to, and no longer than it has to', async () => {
      const { agent, support } = await gate.team();
      const action = await agent.refund(shop.addOrder(), 50);
      const early = agent.read(action, '?wait=300');
      const started = performance.now();
      expect((await agent.read(action, '?wait=1')).status).toBe('pending');
      expect(performance.now() - started).toBeGreaterThan(950);
      await ok(support.approve(action));
      expect((await early).status).toBe('executed');
    });

    it('lists newest first, by page and by filter', async () => {
      const { agent, support } = await gate.team();
      const first = await agent.refund(shop.addOrder(), 50);
      const second = await agent.propose('save_note', {});
      const third = await agent.refund(shop.addOrder(), 900);
      const page = await support.list('?limit=2');
      expect(page.items).toEqual([third, second]);
      expect(await support.list(`?limit=2&cursor=${page.nextCursor}`)).toEqual({
        items: [first],
        nextCursor: null,
      });
      expect((await support.list('?status=pending')).items).toEqual([first]);
      expect((await support.list('?tool=save_note')).items).toEqual([second]);
    });

    it("streams a tenant's changes, and resumes with what was missed", async () => {
      const [{ agent, support }, strangers] = await Promise.all([gate.team(), gate.team()]);
      const live = await support.follow();
      await strangers.agent.propose('save_note', {});
      await agent.propose('save_note', {});
      const action = await agent.refund(shop.addOrder(), 50);
      const seen = await until('it is streamed', () =>
        live.events.find((event) => event.action.status === 'pending'),
      );
      live.close();
      expect(seen.action).toEqual(action);
      expect(live.events.filter((event) => event.action.tenant !== action.tenant)).toEqual([]);

      await ok(support.approve(action));
      const done = await agent.settled(action);
      const resumed = await support.follow(seen.id);
      await until('its end is streamed', () => resumed.events.some((event) => event.action.final));
      resumed.close();
      expect(resumed.events.at(-1)?.action).toEqual(done);
      expect(resumed.events.filter((event) => event.action.id !== action.id)).toEqual([]);
    });

    it('describes itself and its health without a token', async () => {
      for (const path of ['/healthz', '/readyz', '/metrics']) {
        expect((await fetch(`${gate.url}${path}`)).status).toBe(200);
      }
      const { paths } = await (await fetch(`${gate.url}/openapi.json`)).json();
      expect(Object.keys(paths)).toEqual(expect.arrayContaining(['/v1/actions', '/v1/actions/{id}/votes']));
    });

    it('gives each operation an id of its own, and openapi import makes a tool of each', async () => {
      const text = await (await fetch(`${gate.url}/openapi.json`)).text();
      const ids = [...text.matchAll(/"operationId":"(\w+)"/g)].map(([, id]) => id);
      expect(ids.filter((id, index) => ids.indexOf(id) < index)).toEqual([]);
      await writeFile(join(gate.dir, 'openapi.json'), text);
      const { code, stdout, stderr } = await gate.cli(['openapi', 'import', 'openapi.json']);
      expect(code).toBe(0);
      expect(stderr).toContain(' 0 left out, 0 warnings');
      expect(ids.filter((id) => !stdout.includes(`\n  ${id}:\n`))).toEqual([]);
    });
  });
}
