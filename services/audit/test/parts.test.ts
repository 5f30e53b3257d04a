import fc from 'fast-check';
import { expect, test } from 'vitest';
import { putTogether, takeApart } from '../src/parts.ts';

const large = fc.string({ unit: 'binary', minLength: 1 }).map((text) => text.repeat(4096));
const data = fc.dictionary(
  fc.constantFrom('args', 'context', 'result', 'other'),
  fc.oneof(large, fc.jsonValue()),
);

test('any body comes back byte for byte', () => {
  fc.assert(
    fc.property(data, fc.constantFrom(0, 1), fc.constantFrom('', '\x01'), (value, indent, tail) => {
      const body = JSON.stringify({ data: value }, null, indent) + tail;
      const { rest, parts } = takeApart(body);
      expect(putTogether({ body: rest, parts: parts.map(({ text }) => text) })).toBe(body);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("two revisions share a large call's arguments", () => {
  const args = { text: 'x'.repeat(5000) };
  const [first, second] = [1, 2].map((revision) => takeApart(JSON.stringify({ data: { revision, args } })));
  expect([first.parts, first.rest.length < 50]).toEqual([second.parts, true]);
});
