import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readTrace } from '../src/trace.ts';

const ids = `${'a1'.repeat(16)}-${'b2'.repeat(8)}`;
const traceparent = `00-${ids}-01`;

it.each([
  undefined,
  7,
  '',
  traceparent.toUpperCase(),
  `ff-${ids}-01`,
  `00-${ids}-01-more`,
  `01-${ids}-01more`,
  `00-${'0'.repeat(32)}-${'b2'.repeat(8)}-01`,
  `00-${'a1'.repeat(16)}-${'0'.repeat(16)}-01`,
  `${traceparent}, ${traceparent}`,
])('drops the traceparent %j, and its state with it', (bad) => {
  expect(readTrace({ traceparent: bad, tracestate: 'a=1' })).toBeNull();
});

it('passes a later version on as version 00', () => {
  expect(readTrace({ traceparent: `cc-${ids}-09-more` })).toEqual({ traceparent });
});

const members = (count, value = '1') => Array.from({ length: count }, (_, n) => `k${n}=${value}`).join();

it.each([
  [' a=1 ,,\tt@sys=x y', 'a=1,t@sys=x y'],
  [members(32), members(32)],
  [members(33), undefined],
  ['a=1,a=2', undefined],
  ['A=1', undefined],
  ['a=1\r\nhost: b', undefined],
  ['a=é', undefined],
  [`${members(2, 'x'.repeat(256))},z=1`, `${members(1, 'x'.repeat(256))},z=1`],
  [members(6, 'x'.repeat(100)), members(4, 'x'.repeat(100))],
])('reads tracestate %#', (given, tracestate) => {
  expect(readTrace({ traceparent, tracestate: given })).toEqual({ traceparent, tracestate });
});

it('gives only what fits in a header, and reads that back unchanged', () => {
  const member = fc.tuple(fc.stringMatching(/^[a-z]{1,3}$/), fc.string({ maxLength: 200, size: 'max' }));
  const states = fc.array(member).map((list) => list.map((pair) => pair.join('=')).join());
  fc.assert(
    fc.property(fc.oneof(states, fc.string({ unit: 'binary' })), (tracestate) => {
      const trace = readTrace({ traceparent, tracestate });
      expect(trace.tracestate ?? '').toMatch(/^[ -~]{0,512}$/);
      expect(readTrace(trace)).toEqual(trace);
    }),
    { seed: 1 },
  );
});
