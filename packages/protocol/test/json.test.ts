import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson, Call, JsonError, limits, parseJson } from '../src/index.ts';

const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

test.each([
  ['{"a":1', /not valid JSON/],
  ['{"a":1,"a":2}', /"a" is a duplicate/],
  ['{"a":1,"\\u0061" :1}', /"a" is a duplicate/],
  ['[{"x":{"a":1,"b":{},"a":1}}]', /duplicate/],
  ['9007199254740992', /Send it as a string/],
  ['-9007199254740993', /Send it as a string/],
  ['1e400', /Send it as a string/],
  ['1e-400', /Send it as a string/],
  ['0.1234567890123456789012', /Send it as a string/],
  ['"\\ud800"', /lone surrogate/],
  ['{"\\udc00":1}', /lone surrogate/],
  ['"\\u0000"', /U\+0000/],
  ['{"__proto__":{}}', /__proto__/],
  [nested(limits.nestingMax + 1), /deeper than 64/],
])('refuses %s with advice', (text, advice) => {
  expect(() => parseJson(text)).toThrow(JsonError);
  expect(() => parseJson(text)).toThrow(advice);
});

test.each([
  ['[1.10, 1e-7, -0, -0.0, 9007199254740991, 100.0]', '[1.1,1e-7,0,0,9007199254740991,100]'],
  ['{"b":1,"10":2,"2":3}', '{"10":2,"2":3,"b":1}'],
  ['{"a":{"a":1},"b":[{"a":1},{"a":"a"}]}', '{"a":{"a":1},"b":[{"a":1},{"a":"a"}]}'],
  ['{"s":"\\"s\\":1e999[[","toJSON":1}', '{"s":"\\"s\\":1e999[[","toJSON":1}'],
  [
    '{"\\ufb33":1,"\\ud83d\\ude02":2,"e\\u0301":3,"\\u00e9":4}',
    '{"e\u0301":3,"\u00e9":4,"\u{1f602}":2,"\ufb33":1}',
  ],
  [nested(limits.nestingMax), nested(limits.nestingMax)],
])('takes %s', (text, canonical) => {
  expect(canonicalJson(parseJson(text))).toBe(canonical);
});

test('the canonical form of what it takes reads back as itself', () => {
  const text = fc.string({ unit: 'grapheme' }).filter((s) => !s.includes('\0') && s !== '__proto__');
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, true, false),
      fc.double({ min: -1e15, max: 1e15, noNaN: true }),
      text,
      fc.array(tie('value'), { maxLength: 4 }),
      fc.dictionary(text, tie('value'), { maxKeys: 4 }),
    ),
  }));
  fc.assert(
    fc.property(value, (json) => {
      const canonical = canonicalJson(parseJson(JSON.stringify(json, null, 1)));
      expect(canonical).toBe(canonicalJson(json));
      expect(canonicalJson(parseJson(canonical))).toBe(canonical);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a body of nothing but escapes, at the size limit, is read', () => {
  const text = '"'.repeat(limits.bodyBytesMax / 2 - 1);
  expect(parseJson(JSON.stringify(text))).toBe(text);
});

test('arguments pass through their schema unchanged, whatever their keys', () => {
  const args = '{"constructor":1,"hasOwnProperty":{"toString":null},"prototype":[]}';
  expect(canonicalJson(Call.parse(parseJson(`{"tool":"t","args":${args}}`)).args)).toBe(args);
});
