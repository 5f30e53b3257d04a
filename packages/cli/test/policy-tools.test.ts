import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadPolicy } from '@secondkey/policy-file';
import { describe, expect, test } from 'vitest';
import { runCase } from '../src/policy/test-case.ts';
import { readCases } from '../src/policy/test-file.ts';
import { cli, root, tempDir } from './cli.ts';

const read = (path) => readFileSync(join(root, path), 'utf8');
const policyText = read('examples/refunds.yaml');
const testsText = read('examples/refunds.test.yaml');
const lineOf = (text, part) => text.slice(0, text.indexOf(part)).split('\n').length;

function folderWith(files) {
  const cwd = tempDir();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return cwd;
}

function failuresOf(tests, policy = policyText) {
  const cwd = folderWith({ 'p.yaml': policy, 't.yaml': tests });
  const loaded = loadPolicy(join(cwd, 'p.yaml'));
  return readCases(join(cwd, 't.yaml')).flatMap((each) => runCase(loaded, each));
}

test('the samples in the docs print what the docs show', async () => {
  const docs = read('docs/policy-tools.md').split('## Backtest')[0];
  const files = [...docs.matchAll(/```yaml\n(# (\S+)\n[^`]+)```/g)].map(([, text, name]) => [name, text]);
  const cwd = folderWith(Object.fromEntries(files));
  const runs = [...docs.matchAll(/```console\n\$ secondkey (.+)\n([^`]+)```/g)];
  expect(runs).toHaveLength(2);
  for (const [, command, output] of runs)
    expect((await cli(command.split(' '), { cwd })).stdout).toBe(output);
});

test('the Postgres example passes its own tests, and a preview in a case is checked', () => {
  const [tests, policy] = [read('examples/postgres.test.yaml'), read('examples/postgres.yaml')];
  expect(failuresOf(tests, policy)).toEqual([]);
  expect(() => failuresOf(tests.replace('tables:', 'tabels:'), policy)).toThrow('Did you mean "tables"?');
});

test('the cases of an observed policy are judged as usual, and can say what is enforced', async () => {
  const policy = `mode: observe\n${policyText}`;
  expect(failuresOf(testsText, policy)).toEqual([]);
  const tests = testsText.replace('verdict: ask', 'enforced: ask, verdict: ask');
  expect(failuresOf(tests, policyText)).toEqual([]);
  expect(failuresOf(tests, policy)).toEqual(['expected enforced ask, got allow: the call is only observed']);
  const { stdout } = await cli(['policy', 'check'], { cwd: folderWith({ 'secondkey.yaml': policy }) });
  expect(stdout).toContain('Observed and not enforced: the whole policy.');
});

test('check exits 0 with warnings, 1 with errors and 2 without a file', async () => {
  const cwd = folderWith({
    'secondkey.yaml': policyText.replaceAll('additionalProperties: false', ''),
    'bad.yaml': policyText.replace('verdict: allow', 'verdict: alow'),
  });
  const [warned, bad, missing] = await Promise.all(
    [[], ['bad.yaml', '--json'], ['none.yaml']].map((args) => cli(['policy', 'check', ...args], { cwd })),
  );
  expect([warned.code, bad.code, missing.code]).toEqual([0, 1, 2]);
  expect(warned.stdout).toContain('secondkey.yaml: 0 errors, 2 warnings');
  expect(JSON.parse(bad.stdout)).toEqual({
    ok: false,
    warnings: [],
    errors: [
      {
        file: 'bad.yaml',
        line: lineOf(policyText, 'verdict: allow'),
        message: expect.stringContaining('Did you mean "allow"?'),
      },
    ],
  });
});

test('test exits 0 when all pass, 1 when one fails and 2 on an empty table', async () => {
  const cwd = folderWith({
    'secondkey.yaml': policyText,
    'secondkey.test.yaml': testsText,
    'lax.yaml': policyText.replace('> 500', '> 5000'),
    'empty.yaml': 'cases: []',
  });
  const [passed, failed, empty] = await Promise.all(
    [[], ['secondkey.test.yaml', '--policy', 'lax.yaml'], ['empty.yaml']].map((args) =>
      cli(['policy', 'test', ...args], { cwd }),
    ),
  );
  expect([passed.code, failed.code, empty.code]).toEqual([0, 1, 2]);
  expect(passed.stdout).toBe('secondkey.yaml: 11 passed, 0 failed\n');
  expect(failed.stdout).toContain(
    `secondkey.test.yaml:${lineOf(testsText, 'name: nobody')}: failed: nobody can approve more than $500\n  expected block, got ask`,
  );
  expect(empty.stdout).toContain('empty.yaml:1: error: cases: needs at least one case');
});

test('init points editors at the published schema', async () => {
  const cwd = tempDir();
  await cli(['init'], { cwd });
  const starter = readFileSync(join(cwd, 'secondkey.yaml'), 'utf8');
  const [, schema] = /^# yaml-language-server: \$schema=(.+)/.exec(starter);
  const published = JSON.parse(read('schemas/policy.json'));
  expect(JSON.parse(readFileSync(join(cwd, schema), 'utf8'))).toEqual(published);
  expect(JSON.parse((await cli(['policy', 'schema'], { cwd })).stdout)).toEqual(published);
});

describe('a case', () => {
  test.each([
    ['expect: { verdict: allow }', 'expekt: { verdict: allow }', 'Did you mean "expect"?'],
    ['rules: [small]', 'rule: [small]', 'Did you mean "rules"?'],
    ['rules: [small]', 'rules: ', 'has no value'],
    ['tool: get_order', 'tool: get_ordr', 'Did you mean "get_order"?'],
    ['{ order: null }', '{}', 'facts.order: is missing'],
    ['{ order: null }', '{ ordr: null }', 'Did you mean "order"?'],
    ['{ order: null }', '{ order: none }', 'expected null, or an object'],
    ['refunded: 95', 'refnded: 95', 'Did you mean "refunded"?'],
    ['amount: 450', 'amount: 1,450', 'a comma ends a value'],
    ['orderId: A-9999', 'orderId: 0099', 'leading zero'],
    ['facts: unavailable', 'earlier: [{ times: 10001 }]', 'more than 10000'],
  ])('with %j written as %j is an error', (right, wrong, cause) => {
    const run = () => failuresOf(testsText.replace(right, wrong));
    expect(run).toThrow(`t.yaml:${lineOf(testsText, right)}: `);
    expect(run).toThrow(cause);
  });

  test.each([
    ['reason: order not found', 'reason: order', 'expected reason "order", got "order not found"'],
    ['[review, large]', '[large]', 'expected rules [large], got [large, review]'],
    [
      '[support, finance]',
      '[[support, finance]]',
      'expected reviewers [[finance, support]], got [finance, support]',
    ],
    ['code: invalid_args', 'code: policy_rule', 'expected code policy_rule, got invalid_args'],
    [', code: invalid_args', '', 'expected a rule to block'],
  ])('with %j written as %j fails', (right, wrong, failure) => {
    expect(failuresOf(testsText.replace(right, wrong))).toEqual([expect.stringContaining(failure)]);
  });
});

test('a case can name the strings that would be remembered', () => {
  const policy = `
version: 1
defaults: { reviewers: [support] }
tools:
  mail:
    risk: read
    run: agent
    rules: [{ id: to, verdict: ask, reason: mail, remember: { for: 1h, each: args.to } }]`;
  const failures = (remembers) =>
    failuresOf(
      JSON.stringify({
        cases: [{ name: 'n', tool: 'mail', args: { to: ['a', 'b'] }, expect: { verdict: 'ask', remembers } }],
      }),
      policy,
    );
  expect([failures(['b', 'a']), failures(['a, b'])]).toEqual([
    [],
    [expect.stringContaining('got ["a", "b"]')],
  ]);
});

describe('earlier calls', () => {
  const policy = `
version: 1
tools:
  pay:
    risk: read
    run: agent
    rules:
      - { id: new, firstSeen: args.to, verdict: warn, reason: new }
      - { id: cap, over: { sum: args.amount, by: agent.id, max: 100, window: 24h }, verdict: block, reason: cap }`;
  const failures = (earlier, verdict) =>
    failuresOf(
      JSON.stringify({
        cases: [{ name: 'n', tool: 'pay', args: { to: 'a', amount: 20 }, earlier, expect: { verdict } }],
      }),
      policy,
    );

  test.each([
    [[], 'warn'],
    [[{ times: 4 }], 'allow'],
    [[{ times: 5 }], 'block'],
    [[{ times: 5, ago: '23h' }], 'block'],
    [[{ times: 5, ago: '24h' }], 'allow'],
    [[{ times: 5, agent: 'other' }], 'allow'],
    [[{ args: { to: 'b', amount: 1 } }], 'warn'],
    // It was blocked, so it neither drew on the allowance nor made its recipient known.
    [[{ args: { to: 'a', amount: 101 } }], 'warn'],
  ])('%j lead to %s', (earlier, verdict) => {
    expect(failures(earlier, verdict)).toEqual([]);
  });

  test('that could never have run are an error', () => {
    expect(() => failures([{ tool: 'pya' }], 'warn')).toThrow('earlier.0: could never have run');
  });
});

test('a case follows the marks that its earlier calls leave', () => {
  const policy = /```yaml\n(.*?)```/s.exec(read('docs/marks.md'))[1];
  const lookup = { tool: 'get_customer', result: { email: 'ann' } };
  const cases = [
    [[lookup], []],
    [[lookup, { tool: 'read_ticket', outcome: 'failed' }], ['exposed']],
    [[{ ...lookup, outcome: 'unknown' }], ['stranger']],
    [[{ ...lookup, context: { runId: 'another' } }], ['stranger']],
    [[{ ...lookup, ago: '31d' }], ['stranger']],
    [[{ tool: 'get_customer' }], ['stranger']],
  ].map(([earlier, rules], index) => ({
    name: `case ${index}`,
    tool: 'send_email',
    args: { to: 'ann' },
    context: { runId: 'run' },
    earlier,
    expect: { verdict: rules.length > 0 ? 'ask' : 'allow', rules: ['routine', ...rules] },
  }));
  expect(failuresOf(JSON.stringify({ cases }), policy)).toEqual([]);
});
