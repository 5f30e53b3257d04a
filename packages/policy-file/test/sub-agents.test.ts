import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadPolicy } from '../src/index.ts';
import { evaluate, payload } from './support.ts';

const policy = loadPolicy(join(import.meta.dirname, '../../../examples/coding-agents.yaml'));

test.each([
  ['Agent', { prompt: 'Look' }, 'allow'],
  ['Agent', { isolation: 'worktree' }, 'once'],
  ['Agent', { isolation: 'remote' }, 'ask'],
  ['Task', { isolation: 'remote' }, 'ask'],
  ['ScheduleWakeup', { stop: true }, 'allow'],
  ['ScheduleWakeup', { prompt: 'Read @.env' }, 'ask'],
  ['spawn_agent', { items: [{ type: 'text', text: 'Look' }] }, 'allow'],
  ['multi_agent_v1send_input', { items: [{ type: 'local_image', path: '/home/u/id.png' }] }, 'ask'],
  ['invoke_agent', { agent_name: 'generalist' }, 'allow'],
  ['invoke_agent', { agent_name: 'billing' }, 'ask'],
])('the shipped policy on %s %j: %s', (tool, args, outcome) => {
  const context = { workspace: '/home/u/app', runId: 'session' };
  const { verdict, asks } = evaluate(policy, payload(tool, args, context), null, {});
  expect(verdict === 'ask' && asks.every(({ remember }) => remember) ? 'once' : verdict).toBe(outcome);
});
