import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Evaluation } from '@secondkey/protocol';
import { onTestFinished } from 'vitest';
import { evaluate as evaluateAt, parsePolicy, planLook } from '../src/index.ts';

export const evaluate = (policy, call, edit, facts, now = Date.UTC(2030, 0)) =>
  evaluateAt(policy, call, edit, facts, now);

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

/** The context once a hook has looked, and found no secret. */
export function foundClean(policy, tool, args, context) {
  const { searches } = planLook(policy, { tool, args, context, agent: 'agent' });
  return { ...context, found: Object.fromEntries(searches.map(({ id }) => [id, []])) };
}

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

/** A file that lasts as long as the test. */
export function fileWith(content) {
  const folder = mkdtempSync(join(tmpdir(), 'secondkey-policy-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'policy.yaml');
  writeFileSync(file, content);
  return file;
}
