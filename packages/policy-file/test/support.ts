import { readFileSync } from 'node:fs';
import { Evaluation } from '@secondkey/protocol';
import { evaluate, parsePolicy } from '../src/index.ts';

export const refundsText = readFileSync(new URL('../../../examples/refunds.yaml', import.meta.url), 'utf8');
export const refunds = parsePolicy(refundsText, 'refunds.yaml');

export const payload = (tool, args, context = {}) => ({
  id: `act_${'1'.repeat(32)}`,
  salt: 'salt',
  tenant: 'default',
  agent: 'support-agent',
  tool,
  args,
  context,
});

/** A policy with the one tool `t`. JSON is YAML too. */
export const policyWith = (tool) =>
  parsePolicy(
    JSON.stringify({
      version: 1,
      tools: { t: { risk: 'read', run: 'agent', ...tool } },
      defaults: { reviewers: ['support'] },
    }),
    'policy.yaml',
  );

export const judge = (tool, args = {}, { edit = null, context = {} } = {}) =>
  Evaluation.parse(evaluate(policyWith(tool), payload('t', args, context), edit, {}));
