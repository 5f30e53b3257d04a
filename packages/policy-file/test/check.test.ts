import { expect, test } from 'vitest';
import { parsePolicy, warningsOf } from '../src/index.ts';
import { refundsText } from './support.ts';

function problemsOf(text) {
  try {
    parsePolicy(text, 'p.yaml');
    return [];
  } catch (error) {
    return [error, ...error.others].map(({ problem }) => problem);
  }
}

test.each([
  ['verdict: allow', 'verdikt: allow', 'verdict'],
  ['verdict: allow', 'verdict: Allow', 'allow'],
  ['timeout: 10s', 'timout: 10s', 'timeout'],
  ['editorMayApprove', 'editor_may_approve', 'editorMayApprove'],
  ['args.amount > 500', 'args.amuont > 500', 'amount'],
  ['args.amount > 500', 'arg.amount > 500', 'args'],
  ['args.amount > 500', 'cent(args.amount) > 500', 'cents'],
  ['args.amount > 500', 'args.reason.startswith("a")', 'startsWith'],
  ['Refund {amount}', 'Refund {amont}', 'amount'],
  ['exclusiveMinimum', 'exclusiveMinimun', 'exclusiveMinimum'],
  ['to: { type: string }', 'to: { type: string, format: e-mail }', 'email'],
  ['[orderId, amount]', '[orderID, amount]', 'orderId'],
])('%j written as %j is one error, which suggests %s', (right, wrong, meant) => {
  expect(problemsOf(refundsText.replace(right, wrong))).toEqual([
    expect.stringContaining(`Did you mean "${meant}"?`),
  ]);
});

test('a key that is like no other lists the known ones', () => {
  expect(problemsOf(`${refundsText}  approvers: [a]`)[0]).toMatch(/unknown key \(known here: reviewers, /);
});

test('a key that fits none of the ways to run a tool is compared with all of them', () => {
  const runBy = (key) => problemsOf(`version: 1\ntools:\n  t: { risk: read, run: { ${key}: {} } }`);
  expect(runBy('postgresql')).toEqual([expect.stringContaining('Did you mean "postgres"?')]);
  expect(runBy('htp')).toEqual([expect.stringContaining('Did you mean "http"?')]);
  expect(runBy('mysql')).toEqual([expect.stringContaining('(known here: http, postgres)')]);
});

test('faults in several tools and rules are reported together, in the order of the file', () => {
  const text = refundsText
    .replace('<= 20', '<= "20"')
    .replace('> 400', '> "400"')
    .replace('[orderId]', '[id]');
  expect(problemsOf(text).map((problem) => problem.split(':')[0])).toEqual([
    'tools.get_order.args.required.0',
    'tools.issue_refund.rules.3.when',
    'tools.issue_refund.rules.5.when',
  ]);
});

const runnable = { risk: 'read', run: 'agent' };
const servers = { git: { command: 'git-mcp' } };

test.each([
  [{ servers, tools: { 'git__get_*': { risk: 'read' } } }, ['servers.git']],
  [{ servers, tools: { 'gti__*': { risk: 'read' } } }, ['servers.git', 'tools.gti__*']],
  [{ tools: { get_order: runnable, 'get_*': {}, 'got_*': {} } }, ['tools.got_*']],
  [{ tools: { 'get_*': { run: 'agent' } } }, ['tools.get_*']],
  [{ tools: { 'get_*': { run: 'agent' }, '*_order': { risk: 'read' } } }, []],
  [{ tools: { pay: { ...runnable, args: {} } } }, []],
  [{ tools: { pay: { ...runnable, args: {} }, '*': { risk: 'write' } } }, ['tools.pay.args']],
  [{ tools: { pay: { ...runnable, risk: 'write', args: { additionalProperties: true } } } }, []],
])('%j is warned about at %j', (policy, places) => {
  const text = JSON.stringify({ version: 1, defaults: { reviewers: ['support'] }, ...policy });
  const warnings = warningsOf(parsePolicy(text, 'p.yaml'), 'p.yaml');
  expect(warnings.map(({ problem }) => problem.split(':')[0])).toEqual(places);
});
