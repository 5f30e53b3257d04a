import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { until } from '../support/index.ts';

/** `flood` proposes one call many times as a new agent, and gives that agent. */
export function describeSlowNeighbours(gate, flood) {
  // Pacing would hold the flood back, and these are about the queues that come after it.
  gate.env.SECONDKEY_PIPELINE_MIB = '256';
  gate.env.SECONDKEY_FACTS_WAIT = '10m';

  describe('others are served', () => {
    /** One origin on which `/slow` does not answer until the tests are over. */
    const held = [];
    let holding = true;
    const neighbour = createServer((request, response) => {
      if (holding && request.url === '/slow') held.push(response);
      else response.end('{}');
    });

    beforeAll(async () => {
      await once(neighbour.listen(0, '127.0.0.1').unref(), 'listening');
      const origin = `http://127.0.0.1:${neighbour.address().port}`;
      const checked = (path) => ({ risk: 'read', run: 'agent', facts: { it: { url: origin + path } } });
      await gate.setPolicy(({ tools }) =>
        Object.assign(tools, {
          slow_facts: checked('/slow'),
          quick_facts: checked('/quick'),
          paced: {
            risk: 'read',
            args: { type: 'object', properties: { pace: { type: 'string' } }, required: ['pace'] },
            run: { http: { method: 'POST', url: `${origin}/{pace}`, timeout: '60s' } },
          },
        }),
      );
    });
    afterAll(() => {
      holding = false;
      for (const response of held) response.end('{}');
      neighbour.close();
    });

    it("while one agent's calls fill a slow tool", { timeout: 120_000 }, async () => {
      const { tenant, agent } = await gate.team();
      await flood(tenant, 400, 'paced', { pace: 'slow' });
      await until('its share of the tool is full', () => held.length >= 256);
      expect((await agent.propose('paced', { pace: 'quick' })).status).toBe('executed');
      expect((await agent.propose('save_note', {})).status).toBe('executed');
      // One take from the database can add 128 to a share.
      expect(held.length).toBeLessThanOrEqual(256 + 128);
    });

    it('while more calls wait for a silent facts source on the same origin than can be in flight', {
      timeout: 180_000,
    }, async ({ skip }) => {
      const { tenant, agent } = await gate.team();
      // A request ends after 10 s, so the queue fills only if calls come quickly. On Kafka they can all come at once.
      const isAtOnce = gate.way === 'kafka';
      const proposed = async () => {
        const metrics = await (await fetch(`${gate.url}/metrics`)).text();
        return Number(/actions_total\{status="proposed"\} (\d+)/.exec(metrics)?.[1]);
      };
      const before = await proposed();
      // Past a consumer's 24 MiB, or an outbox's 48 MiB.
      const count = gate.way === 'kafka' ? 280 : 520;
      if (isAtOnce) await gate.stop('policy');
      const began = Date.now();
      const flooder = await flood(tenant, count, 'slow_facts', { text: 'x'.repeat(100_000) });
      await until('all have been taken', async () => (await proposed()) === before + count, 120_000);
      if (isAtOnce) await gate.start('policy');
      else skip(Date.now() - began > 25_000, 'This machine took the calls too slowly to fill the queue');
      expect((await agent.propose('quick_facts', {})).status).toBe('approved');

      // It was served because the queue was cut, with the rest of that queue still waiting.
      expect((await flooder.list('?limit=1&status=proposed')).items).toHaveLength(1);
      let cursor = '';
      const cut = await until('a call that was cut is found', async () => {
        const { items, nextCursor } = await flooder.list(`?status=blocked${cursor}`);
        cursor = nextCursor ? `&cursor=${encodeURIComponent(nextCursor)}` : '';
        return items.find(({ reason }) => reason.includes('too slow for the calls that wait'));
      });
      expect(cut.code).toBe('facts_unavailable');
      expect(gate.process('policy').log).toContain('facts are unavailable');
    });
  });
}
