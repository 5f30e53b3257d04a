import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { runSample, samples } from '../samples.ts';
import { gate, loadDriver, openGate, scene } from './bench.ts';
import { conformance } from './conformance.ts';

/** Runs each framework through what every adapter has to do, its own traps and its samples, on one gate. */
export function adapters(frameworks) {
  beforeAll(openGate);
  afterAll(() => gate.close());

  describe.each(frameworks)('$title', ({ name, section, traps, alias }) => {
    const driver = {};
    beforeAll(async () => void Object.assign(driver, await loadDriver(name, alias)));
    afterAll(() => driver.remove());

    conformance(driver);
    traps(driver);

    it('runs the samples on its page', async () => {
      const s = await scene({}, ['pay', { amount: 300 }]);
      const given = `import { scriptedModel } from './${name}.ts';
      const model = scriptedModel(${JSON.stringify(s.job.calls)});
      const bank = { pay: async (orderId, amount, key) => ['paid', amount, key].join(' ') };`;
      const code = [given, ...samples(`docs/integrations/typescript.md#${section}`)].join('\n');
      const env = { SECONDKEY_URL: gate.url, SECONDKEY_TOKEN: s.job.token };
      // Each section waits for one payment, then pauses for another.
      const review = async () => [await s.approve(), await s.approve()];
      const [printed, actions] = await Promise.all([
        runSample(code, env, { resolveDir: import.meta.dirname, alias }),
        review(),
      ]);
      expect(printed.match(/paid 300 act_[\w-]+/g)).toEqual(actions.map(({ id }) => `paid 300 ${id}`));
    }, 60_000);
  });
}
