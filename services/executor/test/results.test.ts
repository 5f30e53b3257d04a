import { brotliCompressSync, gzipSync } from 'node:zlib';
import { decompress } from '@secondkey/outbound';
import { limits, parseJson } from '@secondkey/protocol';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withLook } from '../src/follow-up.ts';
import { fit, textBlock } from '../src/mcp/fit.ts';
import { toResult } from '../src/result.ts';

test('any bytes can be had back from their result', () => {
  const bytes = fc.oneof(
    fc.uint8Array({ minLength: 1 }),
    fc.string({ unit: 'binary' }).map((text) => Buffer.from(`é${text}`)),
  );
  fc.assert(
    fc.property(bytes, (given) => {
      const answer = Buffer.concat([Buffer.from('x'), given]);
      const result = parseJson(JSON.stringify(toResult(answer, 'a/b', false)));
      expect(typeof result === 'string' ? Buffer.from(result) : Buffer.from(result.base64, 'base64')).toEqual(
        answer,
      );
    }),
    { seed: 1 },
  );
  expect(toResult(Buffer.from('{"id":9223372036854775807}'), '', false)).toBe('{"id":9223372036854775807}');
  expect(toResult(Buffer.from('aé').subarray(0, 2), '', true)).toBe('a');
});

test('an answer is text in the charset that it declares', () => {
  const answer = Buffer.from('{"note":"für"}', 'latin1');
  expect(toResult(answer, 'application/json; charset=ISO-8859-1', false)).toEqual({ note: 'für' });
  expect(toResult(answer, 'application/json', false).base64).toBe(answer.toString('base64'));
});

test('a compressed answer is held to the limit once it is unpacked', () => {
  expect(String(decompress(brotliCompressSync(gzipSync('hi')), 'gzip, BR'))).toBe('hi');
  expect(decompress(gzipSync(Buffer.alloc(limits.responseBytesMax + 1)), 'gzip')).toBe('too_large');
  expect([decompress(Buffer.from('hi'), 'gzip'), decompress(Buffer.from('hi'), 'zstd')]).toEqual([
    'undecodable',
    'undecodable',
  ]);
});

test('an MCP result is kept exactly, or fits with a notice', () => {
  const text = fc.oneof(fc.string({ unit: 'binary', maxLength: 4000, size: 'max' }), fc.constant('\0\ud800'));
  const block = fc.oneof(
    text.map(textBlock),
    fc.nat(9000).map((size) => ({ type: 'image', data: 'A'.repeat(size) })),
  );
  const answers = fc.record(
    { content: fc.array(block, { maxLength: 4 }), structuredContent: fc.jsonValue() },
    { requiredKeys: ['content'] },
  );
  fc.assert(
    fc.property(answers, (answer) => {
      const { result, truncated } = fit(answer, 12_000);
      expect(Buffer.byteLength(JSON.stringify(parseJson(JSON.stringify(result))))).toBeLessThanOrEqual(
        12_000,
      );
      if (truncated) expect(result.content.at(-1).text).toMatch(/^\[Secondkey: /);
      else expect(JSON.stringify(result)).toBe(JSON.stringify({ content: answer.content, ...answer }));
    }),
    { seed: 1 },
  );
});

test('a picture outlasts its structured copy', () => {
  const picture = { type: 'image', data: 'A'.repeat(6000) };
  const { result } = fit({ content: [picture], structuredContent: { content: [picture] } }, 12_000);
  expect(result).toEqual({ content: [picture, textBlock(expect.stringContaining('structured copy'))] });
});

test.each([
  ['done', {}, 'yes', null],
  ['failed', {}, 'no', null],
  ['broken', {}, 'unclear', 'job_failed'],
  ['running', { until: 0 }, 'unclear', 'job_too_slow'],
  ['missing', { misses: 5 }, 'unclear', 'job_lost'],
])('a job that is %s with %j ends its attempt as %s', (state, more, effect, error) => {
  const job = { until: 1000, everyMs: 500, looks: 0, misses: 0, ...more };
  expect(withLook({ attempts: [{}], job }, job, { state }, 0)).toEqual({ attempts: [{ effect, error }] });
});

test('a job is looked at no sooner than it asks, and no later than its deadline', () => {
  const job = { until: 9000, everyMs: 500, looks: 3, misses: 0 };
  const waits = [0, 2000, 60_000].map(
    (waitMs) => withLook({ job }, job, { state: 'running', waitMs }, 0).job.waitMs,
  );
  expect(waits).toEqual([500, 2000, 9000]);
});
