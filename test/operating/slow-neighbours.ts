import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { until } from '../support/index.ts';
import { scrape } from './support.ts';

/** `flood` proposes one call many times as a new agent, and gives that agent. */
export function describeSlowNeighbours(gate, flood) {
  // Pacing would hold the flood back, and these are about the queues that come after it.
  gate.env.SECONDKEY_PIPELINE_MIB = '256';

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

    it("while one agent's calls fill a slow tool", async () => {
      const { tenant, agent } = await gate.team();
      await flood(tenant, 300, 'paced', { pace: 'slow' });
      await until('its share of the tool is full', () => held.length >= 256);
      expect((await agent.propose('paced', { pace: 'quick' })).status).toBe('executed');
      expect((await agent.propose('save_note', {})).status).toBe('executed');
      expect(held).toHaveLength(256);
    });

    it('while more calls wait for a silent facts source on the same origin than can be in flight', async () => {
      const { tenant, agent } = await gate.team();
      const proposed = async () => (await scrape(gate)).value('actions_total{status="proposed"}');
      const before = await proposed();
      // Past a consumer's 24 MiB, or an outbox's 48 MiB.
      const count = gate.way === 'kafka' ? 280 : 520;
      const flooder = await flood(tenant, count, 'slow_facts', { text: 'x'.repeat(100_000) });
      await until('all have been taken', async () => (await proposed()) === before + count);
      expect((await agent.propose('quick_facts', {})).status).toBe('approved');

      // It was served because the queue was cut, with the rest of that queue still waiting.
      const first = async (query) => (await flooder.list(`?limit=1&${query}`)).items[0];
      expect((await first('status=blocked')).code).toBe('facts_unavailable');
      expect(gate.process('policy').log).toContain('too slow for the calls that wait');
      expect(await first('status=proposed')).toBeDefined();
    });
  });
}
