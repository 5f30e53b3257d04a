import { evaluate, parsePolicy } from '@secondkey/policy-file';
import fc from 'fast-check';
import { expect, it } from 'vitest';

function judging(summary) {
  const rules = [{ id: 'look', verdict: 'ask', reason: 'risky', reviewers: ['support'], chat: true }];
  const tools = { run: { risk: 'write', run: 'agent', summary, rules } };
  const policy = parsePolicy(
    JSON.stringify({ version: 1, defaults: { reviewers: ['support'] }, tools }),
    'p.yaml',
  );
  const payload = {
    id: `act_${'0'.repeat(32)}`,
    salt: '',
    tenant: 't',
    agent: 'a',
    tool: 'run',
    context: {},
  };
  return (args) => evaluate(policy, { ...payload, args }, null, {}, 0);
}

const long = 'x'.repeat(100);

it.each([
  ['every argument', 'Run {command} in {cwd}', { command: long, cwd: '/tmp' }, true],
  ['every field of an argument', 'Pay {to.name} {to.iban}', { to: { name: 'Zoë', iban: 'DE1' } }, true],
  ['a list', 'Delete {paths}', { paths: ['a', 'b'] }, true],
  ['a call with no arguments', undefined, {}, true],
  ['a value that is cut', 'Run {command}', { command: `echo ${long}; rm -r ~` }, false],
  ['a line that is cut', '{a} {b} {c}', { a: long, b: long, c: long }, false],
  ['all but one argument', 'Run {command}', { command: 'echo true', unsandboxed: true }, false],
  ['all but one field', 'Pay {to.name}', { to: { name: 'Zoë', iban: 'DE1' } }, false],
  ['a name in place of a field', 'Pay {to.name}', { 'to.name': 'Zoë', to: { name: 'Eve' } }, false],
  ['a line break', 'Run {command}', { command: 'echo a\nrm -r ~' }, false],
  ['an invisible character', 'Run {command}', { command: 'ls\u202E' }, false],
  ['only the name of the tool', undefined, { command: 'ls' }, false],
  ['what passes for no summary', 'run {command}', { command: '{ rm -r ~; }' }, false],
])('a summary with %s lets a chat vote: %#', (_what, summary, args, mayVote) => {
  expect(judging(summary)(args).asks.map(({ chat }) => chat === true)).toEqual([mayVote]);
});

it('where a chat may vote, the summary holds the whole call', () => {
  const judge = judging('Run {a} on {b}');
  const calls = fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.string({ maxLength: 150, size: 'max' }));
  const holdsAll = fc.property(calls, (args) => {
    const { asks, summary } = judge(args);
    const whole = `Run ${args.a ?? '(none)'} on ${args.b ?? '(none)'}`;
    expect(asks[0].chat === true).toBe(summary === whole && !('c' in args));
  });
  fc.assert(holdsAll, { seed: 1, numRuns: 300 });
});
