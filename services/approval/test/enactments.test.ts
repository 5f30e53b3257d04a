import { kinds, peekKind, sha256, toTime } from '@secondkey/protocol';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { adoptEnactment, notePolicy, switchedOffBy } from '../src/policies/enactment.rules.ts';
import { scene } from './world.ts';

const said = (name, since) => notePolicy({ version: sha256(name), hashes: [], since });
const enacted = ({ records }) =>
  records.flatMap(({ statement }) => peekKind(statement, kinds.enactment)?.claims.version ?? []);

it('logs each change once, through restarts and redelivery', () => {
  const words = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.nat()), { maxLength: 8 });
  fc.assert(
    fc.property(words, (all) => {
      const { world, run } = scene();
      for (const [at, [name, lot]] of all.entries()) {
        const again = lot % (at + 1);
        run(said(name, at));
        run(said(all[again][0], again));
      }
      const changes = all.filter(([name], at) => name !== all[at - 1]?.[0]);
      expect(enacted(world)).toEqual(changes.map(([name]) => sha256(name)));
    }),
    { seed: 1, numRuns: 25 },
  );
});

it('compares with the log after a restore', () => {
  const { world, run } = scene();
  run(said('a', 1));
  run(adoptEnactment({ version: sha256('b'), since: toTime(2) }));
  run(said('a', 3));
  expect(enacted(world)).toEqual([sha256('a'), sha256('a')]);
});

const observing = (some) => some && { file: false, tools: [], rules: [], except: [], ...some };

it.each([
  [undefined, { file: true }, { file: true }],
  [undefined, { tools: ['a'] }, { tools: ['a'] }],
  [{ rules: ['a#x'] }, { rules: ['a#x', '#y'] }, { rules: ['#y'] }],
  [{ file: true, except: ['a', 'b#x'] }, { file: true }, { tools: ['a'], rules: ['b#x'] }],
  [{ file: true, except: ['a*'] }, { tools: ['ab'], except: ['a*'] }, { tools: ['ab'] }],
  [{ file: true }, { file: true, except: ['a'] }, undefined],
  [{ file: true }, { tools: ['a'], rules: ['b#x'] }, undefined],
  [{ tools: ['a'] }, { rules: ['a#x'] }, undefined],
  [{ file: true }, undefined, undefined],
  [{ tools: ['a', 'b'], except: ['b#x'] }, { tools: ['a'] }, undefined],
  [{ file: true, except: ['b#x'] }, { tools: ['a'] }, undefined],
  [{ tools: ['a'], except: ['a#x', '#y', '*#z'] }, { tools: ['a'] }, { rules: ['a#x', '#y', '*#z'] }],
])('from observing %j to %j switches off %j', (before, after, off) => {
  expect(switchedOffBy(observing(before), observing(after))).toEqual(
    off && { file: false, tools: [], rules: [], ...off },
  );
});
