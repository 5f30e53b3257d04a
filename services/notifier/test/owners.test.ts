import { expect, test } from 'vitest';
import { parseConfig } from '../src/config.ts';
import { plan } from '../src/rules/plan.ts';

const config = parseConfig(
  `version: 1
smtp: { host: localhost, from: gate@example.com }
routes:
  - { id: dana, owner: dana, email: dana@example.com }
  - { id: eli, owner: eli, email: eli@example.com }
  - { id: sre, roles: [sre], email: sre@example.com }
  - { id: all, email: all@example.com }`,
  'notifier.yaml',
  {},
);

function toldOf(role, owner) {
  const time = new Date(0).toISOString();
  const action = {
    id: 'act_1',
    tenant: 'default',
    agent: 'claude',
    owner,
    tool: 'Bash',
    status: 'pending',
    asks: [{ rule: 'rule', owner, seats: [[role]] }],
    votes: [],
    escalatedTo: [],
    facts: {},
    createdAt: time,
    updatedAt: time,
    expiresAt: new Date(60_000).toISOString(),
  };
  return plan(action, config, 'https://gate.example', 0).map(({ route }) => route);
}

test("only the owner is told of the owner's seat", () => {
  expect(toldOf('agent.owner', 'dana')).toEqual(['dana']);
  expect(toldOf('sre', 'dana')).toEqual(['sre', 'all']);
  expect(toldOf('sre', undefined)).toEqual(['sre', 'all']);
});
