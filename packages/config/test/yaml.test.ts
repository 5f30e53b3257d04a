import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { parseYaml } from '../src/files/index.ts';

// Each item is long enough for a slice to start at the next.
const long = 'x'.repeat(17_000);
const text = `# a comment
a: &a
  b: ${long}
  # another
  c: [${long}, 1, { d: ${long}, e: 2 }, f: 3, ]
  &g g: |
    ${long}
  ? h
  : - ${long}
    - &i { j: 4 }
    -
    - - ${long}
      - *i
k: { <<: [*i, *a], j: 5 }
l: 6
`;

it('reads a file in slices as the library reads it whole, and names its lines', () => {
  const { value, place } = parseYaml(text, 'f');
  expect(value).toEqual(parse(text, { merge: true }));
  expect([place.at('a', 'h', 3, 1).line(), place.at('l').line()]).toEqual([13, 15]);
  expect(() => parseYaml(`${text}a: 7`, 'f')).toThrow('f:16: duplicate key');
});

it('takes no slip of the keyboard that the library refuses or reads otherwise', () => {
  const short = text.replaceAll(long, '§');
  const typed = fc.constantFrom('', ...' \n\t,:-#[]{}?'.split(''));
  const property = fc.property(fc.nat(short.length), fc.nat(2), typed, (at, cut, slip) => {
    const slipped = (short.slice(0, at) + slip + short.slice(at + cut)).replaceAll('§', long);
    let value;
    try {
      value = parseYaml(slipped, 'f').value;
    } catch (error) {
      expect(error.line).toBeGreaterThan(0);
      return;
    }
    expect(value).toEqual(parse(slipped, { merge: true, stringKeys: true }));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
