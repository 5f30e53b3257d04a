import { toTime } from '@secondkey/protocol';
import { expect, it } from 'vitest';
import { changesOf } from '../src/policy-history.ts';

const placed = (times) => times.map(([version, at]) => ({ version, since: toTime(at), entry: at }));

it('lists the versions of an earlier release, and takes the upgrade for no change', () => {
  const firstUses = placed([
    ['a', 1],
    ['b', 2],
    ['c', 5],
  ]);
  const enactments = placed([
    ['b', 3],
    ['a', 4],
    ['c', 5],
  ]);
  expect(changesOf(enactments, firstUses)).toEqual(
    placed([
      ['a', 1],
      ['b', 2],
      ['a', 4],
      ['c', 5],
    ]),
  );
});
