import { canonicalJson } from '@secondkey/protocol';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { undoCall } from '../src/index.ts';
import { evaluate, judge, payload, policyWith } from './support.ts';

const initial = 'args.name.substring(0, 1)';
const rule = (fields) => ({ rules: [{ id: 'r', verdict: 'ask', reason: 'because', ...fields }] });
const post = (http) => ({ run: { http: { method: 'POST', url: 'http://127.0.0.1/x', ...http } } });
const uses = {
  firstSeen: rule({ firstSeen: initial }),
  by: rule({ over: { max: 1, window: '1h', by: initial } }),
  resource: { resource: initial },
  'a body': post({ body: { initial } }),
  "a body's key": post({ body: { map: `{${initial}: 1}` } }),
  'a form': post({ encoding: 'form', body: { initial } }),
};

describe('an expression that cuts a character in two', () => {
  it.each(Object.entries(uses))('blocks the call from %s, and says why', (_use, tool) => {
    expect(judge(tool, { name: 'Ann' }).code).toBeNull();
    expect(judge(tool, { name: '😀' })).toMatchObject({
      code: 'condition_error',
      reason: expect.stringContaining('half of a character'),
    });
  });

  it.each([initial, `args[${initial}]`])('refuses a rollback from %s in words that can be stored', (name) => {
    const policy = policyWith({ ...post({}), undo: { tool: 't', args: { name } } });
    expect(undoCall(policy, payload('t', { name: '😀' }), null).refused.isWellFormed()).toBe(true);
  });

  it('always leaves an evaluation that can be signed', () => {
    const url = post({ url: 'http://127.0.0.1/{name}' });
    const tools = [...Object.values(uses), { ...url, summary: '{name}' }, rule({ when: `args[${initial}]` })];
    const policies = tools.map(policyWith);
    fc.assert(
      fc.property(fc.string({ unit: 'binary', maxLength: 200, size: 'max' }), (name) => {
        for (const policy of policies) canonicalJson(evaluate(policy, payload('t', { name }), null, {}));
      }),
      { seed: 1, numRuns: 50 },
    );
  });
});

it('blocks a call whose judging fails outside any expression', () => {
  const policy = policyWith({});
  policy.tool('t').checkArgs = () => {
    throw new RangeError('Maximum call stack size exceeded');
  };
  expect(evaluate(policy, payload('t', {}), null, {})).toMatchObject({
    code: 'condition_error',
    reason: 'the call could not be judged: Maximum call stack size exceeded',
  });
});

it.each([
  'args.zero / args.zero > 500',
  '(args.one + args.one) / (args.zero * 2) < 0',
  'double(args.text) > 500',
  '[args.zero].exists(each, each / each > 500)',
  'cel.bind(ratio, args.zero / args.zero, ratio > 500)',
  'args.one % 0 > 500',
])('%s blocks the call, since no limit could catch a NaN', (when) => {
  const rules = [{ id: 'limit', when, verdict: 'block', reason: 'too much' }];
  expect(judge({ rules }, { zero: 0, one: 1, text: 'NaN' })).toMatchObject({
    code: 'condition_error',
    reason: expect.stringContaining('no finite result'),
  });
});
