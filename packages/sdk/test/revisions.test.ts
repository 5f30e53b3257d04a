import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Revisions } from '../src/kafka/revisions.ts';

test('among as many subjects as it holds, only a higher revision is news', () => {
  const arrivals = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c', 'd'), fc.integer({ min: 1, max: 9 })), {
    size: 'medium',
  });
  const property = fc.property(arrivals, (list) => {
    const revisions = new Revisions(4);
    const highest = { a: 0, b: 0, c: 0, d: 0 };
    for (const [subject, revision] of list) {
      expect(revisions.advance(subject, revision)).toBe(revision > highest[subject]);
      highest[subject] = Math.max(highest[subject], revision);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('a subject is forgotten after twice as many others', () => {
  const revisions = new Revisions(4);
  for (const subject of 'abcdefghi') revisions.advance(subject, 1);
  expect(['f', 'a'].map((subject) => revisions.advance(subject, 1))).toEqual([false, true]);
});
