import { expect, test } from 'vitest';
import { at, logOf, person, story, verify } from './forge.ts';

const owner = 'support-lead';
const agent = person({ id: 'agent', kind: 'agent', roles: [], owner }, at - 60_000);

function faultsWith(demand) {
  const { keys, ...steps } = story({ verdict: demand, recheck: demand });
  return verify(logOf([keys, agent, ...Object.values(steps)])).faults.map(({ cause }) => cause);
}
const asking = (role) => ({ owner, asks: [{ rule: 'review', owner, seats: [[role]] }] });

test('an owner may fill their own seat', () => {
  expect(faultsWith(asking('agent.owner'))).toEqual([]);
});

test("a log fails in which an owner filled a second person's seat", () => {
  expect(faultsWith(asking('support'))[0]).toMatch(/support-lead owns the agent/);
});

test('a log fails in which policy was not told of the owner', () => {
  expect(faultsWith({})[0]).toMatch(/another owner than its agent had/);
});
