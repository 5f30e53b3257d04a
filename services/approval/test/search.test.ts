import fc from 'fast-check';
import { expect, test } from 'vitest';
import { needsOf, testFor, wordsIn } from '../src/actions/search.rules.ts';

/** As the gate does it: first by the index's words, and then by the text. */
function finds(search, value) {
  const words = wordsIn(String(value));
  const has = (word) =>
    words.some((each) => (word.endsWith('*') ? each.startsWith(word.slice(0, -1)) : each === word));
  const action = { args: { value }, context: {}, votes: [], rules: [] };
  return (
    needsOf(search).every(({ spellings }) => spellings.some((all) => all.every(has))) &&
    (testFor(search)?.(action) ?? true)
  );
}

test.each([
  [
    'A-7',
    ['A-7', 'Refund order a-7.', '(A-7)', 'A-7.pdf', '订单A-7', 'Ａ-７'],
    ['A-70', 'BA-7', 'A-7b', 'A-7-1', 'a 7', '7 apples'],
  ],
  ['A-7*', ['A-7', 'A-70'], ['BA-7']],
  ['ann@shop.com,', ['<Ann@Shop.com>'], ['jo.ann@shop.com', 'ann@shop.com.au', 'anna@shop.com']],
  ['src/a.ts', ['/app/src/a.ts', 'src/a.ts:12'], ['src/a.tsx', 'src/a.ts.bak', 'src/b/a.ts']],
  ['42', [42, '$42.00', 'A-42', [1, 42]], [420, 42.5, 1.42, '42,000']],
  ['$1,200.50', [1200.5, '1,200.50 USD'], [1200, 11200.5, 1200.55]],
  ['200', [200], ['1,200']],
  ['“was  late”', ['It was\nlate.'], ['late, it was', 'was later']],
  ['"ref', ['a ref'], ['refund']],
  ['ref lam', ['lamp refund'], ['prefer lamp']],
])('%s finds what it names, and no more', (search, wanted, unwanted) => {
  expect([...wanted, ...unwanted].filter((value) => finds(search, value))).toEqual(wanted);
});

test('any text finds itself, with or without quotes', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aZé漏017 .,-_@/\\*$()[+'.split('')) });
  fc.assert(
    fc.property(text, (value) => finds(value, value) && finds(`"${value}"`, value)),
    { seed: 27, numRuns: 300 },
  );
});
