import { readdirSync, readFileSync } from 'node:fs';
import { BlockCode } from '@secondkey/protocol';
import { Registry } from 'prom-client';
import { expect, it } from 'vitest';
import { createMetrics } from '../src/core/metrics.ts';
import { scene } from './world.ts';

function measured() {
  const registry = new Registry();
  const metrics = createMetrics({ metrics: registry });
  async function blocks() {
    const { values } = await registry.getSingleMetric('secondkey_blocks_total').get();
    return Object.fromEntries(values.map(({ labels, value }) => [labels.code, value]));
  }
  return { metrics, blocks };
}

it('counts a block at the verdict or the claim, by whatever code', async () => {
  const { metrics, blocks } = measured();
  const { world, open, claim, cast, support } = scene();
  const committed = metrics.watch(world);
  const allowed = () => open({ verdict: 'allow', asks: [] });
  const codes = [...BlockCode.options, 'not_yet_invented'];
  for (const code of codes) {
    open({ verdict: 'block', asks: [], code });
    claim(allowed(), { recheck: { verdict: 'block', code } });
  }
  claim(allowed(), { toolChanged: true });
  const reviewed = open();
  cast(support, reviewed);
  world.accounts.delete('default/support');
  claim(reviewed);
  committed();
  expect(await blocks()).toMatchObject({
    ...Object.fromEntries(codes.map((code) => [code, 2])),
    // At the claim, this one means wait.
    facts_unavailable: 1,
    tool_changed: 1,
    approvals_insufficient: 1,
  });
});

it('starts every code that the rules can block with at zero', async () => {
  const folder = new URL('../src/', import.meta.url);
  const source = readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.rules.ts'))
    .map((name) => readFileSync(new URL(name, folder), 'utf8'));
  // An objection is a code with a reason.
  const written = /code: '(\w+)',\s+reason|status: 'blocked',\s+code: '(\w+)'/g;
  const codes = Array.from(source.join().matchAll(written), ([, objection, direct]) => objection ?? direct);
  expect(codes).toContain('tool_changed');
  expect(await measured().blocks()).toEqual(
    Object.fromEntries([...BlockCode.options, ...codes].map((code) => [code, 0])),
  );
});
