import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import { TestGate, ok, services } from '../support/index.ts';

const recoveryMsMax = 15_000;

describe.each(['dev', 'serve', 'kafka'] as const)('%s', (way) => {
  const gate = new TestGate(way, inject('servers'));
  const { shop } = gate;
  beforeAll(() => gate.open());
  afterAll(() => gate.close());

  it.for(way === 'kafka' ? services : (['approval'] as const))(
    'actions flow again within 15 s of killing the process of %s',
    async (service) => {
      const { agent, support } = await gate.team();
      const [earlier, later] = [shop.addOrder(), shop.addOrder()];
      const acknowledged = await agent.refund(earlier, 50);
      const killedAt = performance.now();
      await gate.kill(service);
      await gate.start();
      await ok(support.approve(acknowledged));
      const ended = await Promise.all([agent.settled(acknowledged), agent.refund(later, 5)]);
      await Promise.all(ended.map((action) => gate.logged(action)));
      const tookMs = Math.round(performance.now() - killedAt);
      console.info(`${way}: actions flowed ${tookMs} ms after kill -9 of ${service}`);

      expect(ended.map(({ status }) => status)).toEqual(['executed', 'executed']);
      expect([earlier, later].map((order) => shop.callsWith(order).length)).toEqual([1, 1]);
      expect(tookMs).toBeLessThan(recoveryMsMax);
    },
  );

  it('has a log that verifies afterwards', async () => {
    await gate.anchor();
    expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
  });
});
