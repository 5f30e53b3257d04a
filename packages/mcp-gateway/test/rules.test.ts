import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wholeResult } from '../src/answer.ts';
import { isCalled, mcpName } from '../src/catalogue.ts';
import { isStop } from '../src/leaving.ts';
import { isSpent, seriesName } from '../src/series.ts';

test('every tool name becomes one that MCP allows, and that no other tool has', () => {
  const names = fc.oneof(fc.stringMatching(/^[\w.:/-]{1,128}$/), fc.constant('secondkey_status'));
  fc.assert(
    fc.property(names, (name) => {
      const alias = mcpName(name);
      expect(alias).toMatch(/^[\w-]{1,64}$/);
      expect(isCalled({ name }, alias)).toBe(true);
      expect(alias).not.toBe('secondkey_status');
      if (alias !== name) expect(mcpName(alias)).not.toBe(alias);
    }),
    { seed: 1 },
  );
  expect(isCalled({ name: 'billing.refund' }, 'billing.refund')).toBe(true);
  expect(mcpName('a/b')).not.toBe(mcpName('a:b'));
  expect(mcpName('files__write_file')).toBe('files__write_file');
});

test('the order of keys does not make another call', () => {
  const name = (args) => seriesName({ tool: 'pay', args });
  expect(name({ a: 1, b: 2 })).toBe(name({ b: 2, a: 1 }));
  expect(name({ a: 1 })).not.toBe(name({ a: '1' }));
});

test.each([
  ['read', ['executed'], 'executed', 10, true],
  ['read', ['executed'], 'executed', 2000, false],
  ['read', ['pending', 'executed'], 'executed', 10, false],
  ['read', ['unknown'], 'outcome_unclear', 10, false],
  ['write', ['blocked'], 'facts_unavailable', 10, true],
  ['write', ['pending', 'blocked'], 'policy_rule', 10, false],
  ['write', ['failed'], 'not_sent', 10, true],
  ['write', ['failed'], 'tool_refused', 10, false],
  ['write', ['executed'], 'executed', 10, false],
  ['draft', ['executed'], 'executed', 10, false],
])('after a %s that went %j (%s) in %i ms, the same call is new: %s', (risk, steps, code, ms, spent) => {
  const status = steps.at(-1);
  const timeline = steps.map((status) => ({ status, at: new Date(ms).toISOString() }));
  const createdAt = new Date(0).toISOString();
  const last = { status, code, final: status !== 'unknown', supersedes: null, timeline, createdAt };
  expect(isSpent({ action: last, isDelivered: false }, { risk }, 1000)).toBe(spent);
});

test.each([
  ['fresh', 'executed', null, true],
  ['fresh', 'unknown', 'tool_error', true],
  ['fresh', 'unknown', 'timeout', false],
  ['fresh', 'rejected', null, false],
  ['stored', 'executed', null, false],
  ['stored', 'unknown', 'tool_error', false],
])(
  'once the answer of a %s write (%s, %s) is delivered, the same call is new: %s',
  (repeats, status, error, spent) => {
    const at = new Date(0).toISOString();
    const timeline = ['pending', status].map((each) => ({ status: each, at }));
    const action = {
      status,
      final: status !== 'unknown',
      supersedes: null,
      timeline,
      createdAt: at,
      receipt: { attempts: [{ error }] },
    };
    expect(isSpent({ action, isDelivered: true }, { risk: 'write', repeats }, 1000)).toBe(spent);
    expect(isSpent({ action, isDelivered: false }, { risk: 'write', repeats }, 1000)).toBe(false);
  },
);

test('a call that readsWhen made a read is new once it is answered, though its tool writes', () => {
  const at = new Date(0).toISOString();
  const action = { status: 'executed', final: true, supersedes: null, timeline: [{ at }], createdAt: at };
  const isNew = (isRead) =>
    isSpent({ action: { ...action, isRead }, isDelivered: true }, { risk: 'write', repeats: 'stored' }, 1000);
  expect([true, undefined].map(isNew)).toEqual([true, false]);
});

test.each([
  ['SdkError: Request timed out', false],
  ['McpError: MCP error -32001: Request timed out', false],
  ['TimeoutError: The operation was aborted due to timeout', false],
  ['AbortError: user-cancel', true],
  ['MCP request cancelled by caller', true],
  [undefined, true],
])('a cancellation for %s is a stop: %s', (reason, stop) => {
  expect(isStop(reason)).toBe(stop);
});

test('a series is for one person, and for one run only if asked', () => {
  const name = (context, isByRun?) => seriesName({ tool: 'pay', args: {}, context }, isByRun);
  expect(name({ runId: 'a', userRequest: 'Pay' })).toBe(name({}));
  expect(new Set([name({}), name({ runId: 'a' }, true), name({ onBehalfOf: 'a' })]).size).toBe(3);
});

test('a resource that left marks is not given to another run', () => {
  const result = { content: [] };
  const action = { status: 'executed', final: true, result, marks: [{}], context: { runId: 'a' } };
  expect(wholeResult({ action }, { runId: 'a' })).toBe(result);
  expect(() => wholeResult({ action }, { runId: 'b' })).toThrow('another run');
});
