import { expect, it } from 'vitest';
import { formatEntry, noEntry, parseEntry } from '../src/entry.ts';

const entry = { seq: 10, time: '2030-01-31T00:00:00.000Z', prev: noEntry, statement: 'a.b.c' };
const text = formatEntry(entry);

it('an entry is read as it was written', () => expect(parseEntry(text)).toEqual(entry));

it.each([
  ['10,', '010,'],
  ['10,', '1e1,'],
  ['10,', '-1,'],
  ['10,', '9007199254740993,'],
  ['a.b', '\\u0061.b'],
  ['01-31', '02-31'],
  ['Z"', '\\u005a"'],
  [':1}', ':2}'],
  ['}', '}\n'],
  ['{', ' {'],
  ['}', ',"more":1}'],
])('and in no other spelling: %j as %j', (right, wrong) => {
  expect(parseEntry(text.replace(right, wrong))).toBeUndefined();
});
