import { keysOf } from '@secondkey/protocol';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { judge, policyWith } from './support.ts';

const toolWith = (each) => ({
  rules: [{ id: 'r', verdict: 'ask', reason: 'why', remember: { for: '1h', by: 'context.runId', each } }],
});
const asked = (kinds, runId = 'one') => judge(toolWith('args.kinds'), { kinds }, { context: { runId } });
const keysFor = (...call) => keysOf(asked(...call).asks[0].remember);

it('gives a string the same key in any company, and another in another scope', () => {
  const strings = fc.array(
    fc.string({ unit: 'grapheme', minLength: 1 }).filter((each) => each.trim()),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(strings, (kinds) => {
      const distinct = [...new Set(kinds)];
      const { asks, rememberable } = asked(kinds);
      const keys = keysOf(asks[0].remember);
      expect(rememberable.map(({ key, each }) => [key, each])).toEqual(
        distinct.map((each) => [keysFor([each])[0], each]),
      );
      expect(keys).toEqual(rememberable.map(({ key }) => key));
      expect(new Set([...keys, ...keysFor(kinds, 'two')]).size).toBe(2 * distinct.length);
    }),
    { seed: 1, numRuns: 20 },
  );
});

it('keeps the strings out of what is signed for good', () => {
  expect(JSON.stringify(asked(['make lint']).asks)).not.toContain('lint');
});

const many = (length) => Array.from({ length }, (_, index) => `${index}`);

it.each([
  ['no string', [], /^why$/],
  ['an empty string', ['a', ''], /^why$/],
  ['a blank string', [' '], /^why$/],
  ['a number', ['a', 1], /remember.each of rule r/],
  ['no list', 'a', /remember.each of rule r/],
  ['an error', undefined, /remember.each of rule r/],
  ['too many', many(33), /more than 32 strings/],
  ['one that is too long', ['a'.repeat(501)], /more than 500 characters/],
])('asks, and offers nothing, for %s', (_what, kinds, reason) => {
  const evaluation = judge(toolWith('args.kinds'), kinds === undefined ? {} : { kinds }, {
    context: { runId: 'one' },
  });
  expect(evaluation).toMatchObject({ verdict: 'ask', reason: expect.stringMatching(reason) });
  expect([evaluation.asks[0].remember, evaluation.rememberable]).toEqual([undefined, undefined]);
});

it('counts a repeated string once', () => {
  expect(keysFor([...many(32), ...many(32)])).toHaveLength(32);
});

it.each(['"a"', '[1]', 'parts', 'parts.map(p, p.runs)'])('refuses %s when the policy is loaded', (each) => {
  expect(() => policyWith(toolWith(each))).toThrow('is not a list of strings');
});
