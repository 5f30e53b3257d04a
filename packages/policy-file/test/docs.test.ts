import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { evaluate, parsePolicy } from '../src/index.ts';
import { judge, payload } from './support.ts';

const page = readFileSync(new URL('../../../docs/policy.md', import.meta.url), 'utf8');

it('the sample policy rules as its page says', () => {
  const policy = parsePolicy(/```yaml\n(.*?)```/s.exec(page)[1], 'policy.md');
  const verdictOn = (amount) =>
    evaluate(policy, payload('issue_refund', { orderId: 'o1', amount }), null, {
      order: { paid: 100, refunded: 0 },
    }).verdict;
  expect([20, 50, 101].map(verdictOn)).toEqual(['allow', 'ask', 'block']);
});

it('every sample condition holds', () => {
  const samples = /```cel\n(.*?)\n```/s.exec(page)[1].split('\n');
  const args = { amount: 19.99, to: 'Sales@example.com', tags: ['vip'], due: '2030-01-01T00:00:00Z' };
  for (const when of samples) {
    const rules = [{ id: 'sample', when, verdict: 'warn', reason: when }];
    expect(judge({ rules }, args).reason).toBe(when);
  }
});
