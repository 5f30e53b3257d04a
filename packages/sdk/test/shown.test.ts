import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matches, show } from '../src/shown.ts';

test.each([
  [new Date('2030-01-02'), '2030-01-02', '2030-01-02'],
  [new Date('2030-01-02'), '01/02/2030', '2030-01-02T00:00:00.000Z'],
  [new Date('2030-02-30'), '2030-02-30', '2030-03-02T00:00:00.000Z'],
  [300n, 300, 300],
  [300n, 3, '300'],
  [new URL('https://a.test\\@b.test'), 'https://a.test\\@b.test', 'https://a.test/@b.test'],
  [new Map([['a', 1n]]), { a: 1 }, { a: 1 }],
  [{ toJSON: () => '1.50', __proto__: class {}.prototype }, 1.5, '1.50'],
])('%s, written as %j, is shown as %j', (value, written, shown) => {
  expect(show(value, written)).toEqual(shown);
});

test('the form of one value is never taken for that of another', () => {
  const pairOf = (values) =>
    fc.tuple(values, values).filter(([one, other]) => one.valueOf() !== other.valueOf());
  const pairs = fc.oneof(pairOf(fc.bigInt()), pairOf(fc.date({ noInvalidDate: true })));
  fc.assert(
    fc.property(pairs, fc.jsonValue(), ([one, other], written) => {
      const sealed = show({ all: new Set([one]) }, { all: [written] });
      expect([one, other].map((value) => matches({ all: new Set([value]) }, sealed))).toEqual([true, false]);
    }),
    { seed: 1 },
  );
});
