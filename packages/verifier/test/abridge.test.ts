import { kinds, limits } from '@secondkey/protocol';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { abridge, unabridge } from '../src/abridge.ts';
import { linesIn } from '../src/evidence/export-file.ts';
import { abridger, unabridger } from '../src/evidence/export-lines.ts';

function entryOf(seq, subject, type = kinds.action.type) {
  const payload = Buffer.from(JSON.stringify({ type, subject })).toString('base64url');
  return `{"prev":"0","seq":${seq},"statement":"header.${payload}.signature"}`;
}
const lineOf = (seq, subject, data, type?) => ({
  entry: entryOf(seq, subject, type),
  body: JSON.stringify({ subject, data }),
});
const throughFile = (lines) => JSON.parse(JSON.stringify(lines.map(abridger())));
const noise = (length, seed = 1) =>
  fc.sample(fc.integer({ min: 0, max: 9 }), { numRuns: length, seed }).join('');

// Few words, of characters that share their first or last bytes, so that repeats begin and end inside them.
const word = fc.constantFrom('é', 'è', 'ĩ', '🙂', '🙃', ',"', ':"', 'a'.repeat(18), ',"the same long words');
const text = fc.array(word, { maxLength: 60, size: 'max' }).map((words) => words.join(''));

it('any log comes back byte for byte, damaged entries included', () => {
  const entry = fc.oneof(
    { weight: 9, arbitrary: fc.tuple(fc.nat(5), fc.constantFrom('a', 'b')).map((of) => entryOf(...of)) },
    { weight: 1, arbitrary: fc.string() },
  );
  fc.assert(
    fc.property(fc.array(fc.record({ entry, body: fc.option(text) })), (lines) => {
      expect(throughFile(lines).map(unabridger())).toEqual(lines);
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('follows the example in docs/formats.md', () => {
  const abridged = { rest: '{}', bases: [7], copies: [1, 3, 12] };
  expect(unabridge('a.e30.b', abridged, () => '{"amount":420,"paid":true}')).toBe('{"amount":420}');
});

describe('an export', () => {
  const [args, result] = [noise(5000), noise(5000, 2)];

  it("says a call's content once, and copies nothing from another action", () => {
    const written = throughFile([
      lineOf(0, 'a', { args }),
      lineOf(1, 'b', { args }),
      lineOf(2, 'a', { result }, kinds.receipt.type),
      lineOf(3, 'a', { args, result }),
      lineOf(4, 'a', { args }, kinds.principal.type),
    ]);
    expect(written.map((line) => JSON.stringify(line).length > 5000)).toEqual([
      true,
      true,
      true,
      false,
      true,
    ]);
  });

  it('says it again once a reader would have let it go', () => {
    const filler = (count) =>
      Array.from({ length: count }, (_, n) => lineOf(n + 1, 'keys', 'x'.repeat(2 ** 20), kinds.keys.type));
    for (const count of [15, 16]) {
      const lines = [lineOf(0, 'a', { args }), ...filler(count), lineOf(17, 'a', { args })];
      const written = lines.map(abridger());
      expect(JSON.stringify(written.at(-1)).includes(args)).toBe(count === 16);
      expect(written.map(unabridger()).at(-1)).toEqual(lines.at(-1));
    }
  });

  it('is read in small batches, however much its lines stand for', async () => {
    const written = Array.from({ length: 8 }, (_, seq) => lineOf(seq, 'a', 'x'.repeat(2 ** 20))).map(
      abridger(),
    );
    const sizes = [];
    for await (const batch of linesIn([Buffer.from(written.map((line) => JSON.stringify(line)).join('\n'))]))
      sizes.push(batch.length);
    expect(sizes).toEqual(Array(8).fill(1));
  });
});

it.each([
  ['a base that is not there', { bases: [1], copies: [] }],
  ['more of the rest than there is', { bases: [], copies: [3, 0, 1] }],
  ['what it has not yet written', { bases: [], copies: [1, 2, 2] }],
  [
    'more than a record holds',
    {
      bases: [0],
      copies: Array(3)
        .fill([0, 0, limits.recordBytesMax / 2])
        .flat(),
    },
  ],
])('a body that takes %s is refused', (_what, abridged) => {
  const bodyAt = (seq) => (seq === 0 ? 'x'.repeat(limits.recordBytesMax / 2) : undefined);
  expect(unabridge('a.e30.b', { rest: '{}', ...abridged }, bodyAt)).toBeUndefined();
});

it('names few copies for a body of one value many times over', () => {
  const body = JSON.stringify(Array(100_000).fill('the same long words, and more'));
  const abridged = abridge('', body, [{ seq: 0, body }]);
  expect(abridged.copies.length).toBeLessThan(100);
  expect(unabridge('', abridged, () => body) === body).toBe(true);
});

it.each([[[0, -1, 1]], [[0, 0.5, 1]], [[0, 0]], [['0', 0, 1]]])(
  'a line that copies %j is left as it is',
  (copy) => {
    const line = { entry: 'a.e30.b', rest: '{}', bases: [], copies: copy };
    expect(unabridger()(line)).toBe(line);
  },
);
