import { toTime } from '@secondkey/protocol';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { at, id, logOf, story, verify } from './forge.ts';

const { keys, person, ...steps } = story();
const emptied = (records) => records.map((record) => ({ ...record, body: null }));
const laterRevision = (claims) => story({ executed: { receipt: undefined, ...claims } }).executed;
const erased = { by: 'admin' };
const erasure = laterRevision({ revision: 6, erased });
const check = (records) => verify(logOf([keys, person, ...records]));

it('takes missing bodies before or after their erasure, and lists it', () => {
  const all = emptied([...Object.values(steps), erasure, laterRevision({ revision: 7, undoneBy: id })]);
  fc.assert(
    fc.property(fc.shuffledSubarray(all, { minLength: all.length }), (order) => {
      expect(check(order)).toMatchObject({
        valid: true,
        inFlight: 0,
        erasedCount: 1,
        erased: [{ action: id, by: 'admin', time: toTime(at) }],
      });
    }),
    { seed: 3, numRuns: 50 },
  );
});

it('takes the erasure of an action that never ran', () => {
  const cancelled = { status: 'cancelled' };
  const ending = [
    laterRevision({ revision: 2, ...cancelled }),
    laterRevision({ revision: 3, ...cancelled, erased }),
  ];
  expect(check(emptied([steps.proposed, ...ending])).valid).toBe(true);
});

it('names the first missing body that nothing erases', () => {
  expect(check(emptied(Object.values(steps))).faults).toEqual([
    { entry: 2, cause: 'its body is gone, and no entry erases it' },
  ]);
  const another = verify(logOf([keys, ...emptied([person, ...Object.values(steps), erasure])]));
  expect(another.faults).toMatchObject([{ entry: 1 }]);
});

it.each([
  [Object.values(story({ executed: { erased } })).slice(2), 'had not ended'],
  [[...Object.values(steps), laterRevision({ revision: 7, erased })], 'revision 6 is missing'],
  [[...Object.values(steps), erasure, erasure], 'second revision 6'],
  [[...Object.values(steps), laterRevision({ revision: 6, erased, status: 'failed' })], 'already ended'],
])('refuses a wrong erasure (%#)', (records, cause) => {
  expect(check(records).faults[0].cause).toContain(cause);
});
