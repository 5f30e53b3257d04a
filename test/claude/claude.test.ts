// The suites are gathered here so that they share one gate.
import { expect, test } from 'vitest';
import { useTool } from './host.ts';
import { callOf, gate, hosts, hung } from './fixture.ts';
import './answers.ts';
import './pausing.ts';
import './exit-codes.ts';
import './samples.ts';
import './targets.ts';
import './observing.ts';

test('case 1: each denies a call that policy has not judged', async () => {
  // Facts that never come hold the verdict back, as a policy service that is down does.
  await gate.setPolicy((policy) => {
    const facts = { slow: { url: `http://127.0.0.1:${hung.address().port}/` } };
    policy.tools.Read = { risk: 'read', run: 'agent', facts };
  });
  const tries = Object.values(hosts).map(async (host) =>
    useTool(await host({ wait: 0 }), callOf('Read', {})),
  );
  for (const use of await Promise.all(tries)) expect(use.decision).toBe('deny');
});
