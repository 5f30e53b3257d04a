import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { bindFacts, parsePolicy } from '../src/index.ts';
import { evaluate, judge, payload } from './support.ts';

const page = readFileSync(new URL('../../../docs/policy.md', import.meta.url), 'utf8');

it('the sample policy rules as its page says', () => {
  const policy = parsePolicy(/```yaml\n(.*?)```/s.exec(page)[1], 'policy.md');
  const verdictOn = (amount) =>
    evaluate(policy, payload('issue_refund', { orderId: 'o1', amount }), null, {
      order: { paid: 100, refunded: 0 },
    }).verdict;
  expect([20, 50, 101].map(verdictOn)).toEqual(['allow', 'ask', 'block']);
});

it('the sample for an HTTP API loads, and shows the nested field', () => {
  const text = readFileSync(new URL('../../../docs/execution.md', import.meta.url), 'utf8');
  const policy = parsePolicy(/```yaml\n(.*?)```/s.exec(text)[1], 'execution.md');
  expect(
    evaluate(policy, payload('send_invoice', { invoice: { contact: 'a@example.com' } }), null, {}),
  ).toMatchObject({
    verdict: 'ask',
    summary: 'Send an invoice to a@example.com',
  });
});

it('every sample condition holds', () => {
  const samples = /```cel\n(.*?)\n```/s.exec(page)[1].split('\n');
  const args = { amount: 19.99, to: 'Sales@example.com', tags: ['vip'], due: '2030-01-01T00:00:00Z' };
  for (const when of samples) {
    const rules = [{ id: 'sample', when, verdict: 'warn', reason: when }];
    expect(judge({ rules }, args).reason).toBe(when);
  }
});

it('the samples about shell commands rule as their page says', () => {
  const text = readFileSync(new URL('../../../docs/shell.md', import.meta.url), 'utf8');
  const samples = [...text.matchAll(/```yaml\n(.*?)```/gs)].map(([, sample]) => sample);
  // One sample is a rule, and another a key of one.
  const [rule, remember] = ['- id', 'remember'].map((start) =>
    samples.find((each) => each.startsWith(start)),
  );
  const rules = `${rule}  ${remember}`.replace(/^(?=.)/gm, '      ');
  const whole = samples.filter((sample) => sample !== rule && sample !== remember).join('');
  const policy = parsePolicy(whole.replace(/^defaults:/m, `${rules}defaults:`), 'shell.md');
  const judged = (command) => evaluate(policy, payload('Bash', { command }, { workspace: '/w' }), null, {});
  const verdictOn = (command) => judged(command).verdict;
  const guarded = [
    'get pods',
    'delete ns a',
    'delete ns a --context prod-eu',
    'delete ns a --context dev',
  ].map((words) => judged(`kubectl ${words}`).asks.some(({ rule }) => rule === 'production'));
  expect(guarded).toEqual([false, true, true, false]);
  const commands = [
    'ls -la',
    'cd src && grep -n TODO *.py',
    'render -q a',
    'sort -o a b',
    'render --publish a',
    'for f in .e*; do cat "$f"; done',
  ];
  expect(commands.map(verdictOn)).toEqual(['allow', 'allow', 'allow', 'ask', 'ask', 'block']);
});

it('the sample about SQL rules as its page says', () => {
  const text = readFileSync(new URL('../../../docs/sql.md', import.meta.url), 'utf8');
  const policy = parsePolicy(/```yaml\n(.*?)```/s.exec(text)[1], 'sql.md');
  const rows = [...text.matchAll(/^\| `(.+)` +\| `(allow|ask|block)` +\|$/gm)];
  expect(rows).toHaveLength(7);
  for (const [, sql, verdict] of rows)
    expect(evaluate(policy, payload('execute_sql', { sql }), null, {}).verdict, sql).toBe(verdict);
});

it('the samples of a POST fact and of mayChange load, and an approval stands as the page says', () => {
  const pages = page + readFileSync(new URL('../../../docs/binding.md', import.meta.url), 'utf8');
  const samples = [...pages.matchAll(/```yaml\n(.*?)```/gs)].map(([, sample]) => sample);
  const [fraud, binding] = ['method: POST, url: "${FRAUD_URL}', 'mayChange:'].map((text) =>
    samples.find((each) => each.includes(text)),
  );
  const plan = 'plan: { url: "http://shop.test/plan", pick: [rows] }';
  const tool = `risk: write\nrun: agent\nfacts:\n  ${plan}\n  ${fraud}${binding}`;
  const text = `version: 1\ndefaults: { reviewers: [support] }\ntools:\n  t:\n${tool.replace(/^(?=.)/gm, '    ')}`;
  const policy = parsePolicy(text, 'policy.md');
  const call = payload('t', { orderId: 'o1' });
  const reading = (rows) => ({ fraud: { score: 1 }, plan: { rows } });
  const movedAt = (rows) =>
    bindFacts(policy, call, evaluate(policy, call, null, reading(rows)), reading(20)).moved;
  expect([19, 21].map(movedAt)).toEqual([undefined, [{ fact: 'plan.rows', seen: 20, now: 21 }]]);
});
