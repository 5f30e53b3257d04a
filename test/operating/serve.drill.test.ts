import { afterAll, beforeAll, inject } from 'vitest';
import { TestGate, ok, unique } from '../support/index.ts';
import { describeSlowNeighbours } from './slow-neighbours.ts';
import { times } from './support.ts';

const gate = new TestGate('serve', inject('servers'));
beforeAll(() => gate.open());
afterAll(() => gate.close());

describeSlowNeighbours(gate, async (tenant, count, tool, args) => {
  const agent = await gate.root.addPrincipal({ id: unique('agent'), kind: 'agent', tenant });
  for (let sent = 0; sent < count; sent += 20)
    await Promise.all(times(20, () => ok(agent.submit({ tool, args }))));
  return agent;
});
