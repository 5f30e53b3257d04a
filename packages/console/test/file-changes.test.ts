import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileChangesOf } from '../src/lib/file-changes.ts';

const patch = (...lines) => ['*** Begin Patch', ...lines, '*** End Patch\n'].join('\n');
const read = (command) => fileChangesOf('apply_patch', { command });

test.each([
  patch(),
  patch('*** Copy File: a'),
  patch('*** Add File: a', '+x', '  *** Delete File: b'),
  patch('*** Update File: a', '-x', ' \u0085*** Delete File: b'),
  patch('*** Update File: a', '-x', '*** Move to: b'),
  patch('*** Update File: a', '@@', 'x'),
  patch('*** Update File: a', '-x\r'),
  patch('*** Delete File: a '),
  patch('*** Delete File: a', '*** End Patch', '*** Delete File: b'),
  '*** Begin Patch\n*** Delete File: a',
])('a patch that could be read in two ways is given whole: %j', (text) => expect(read(text)).toBe(text));

test('every line of a patch is shown, in order and with its sign', () => {
  const line = fc
    .tuple(fc.constantFrom('+', '-', ' '), fc.stringMatching(/^[a-c +-]{0,4}$/))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.array(line, { minLength: 1 }), (lines) => {
      const [{ hunks }] = read(patch('*** Update File: a', '@@', ...lines));
      const shown = hunks[0].lines.flatMap(({ value, added, removed }) =>
        value
          .split('\n')
          .slice(0, -1)
          .map((text) => (added ? '+' : removed ? '-' : ' ') + text),
      );
      expect(shown).toEqual(lines);
    }),
    { seed: 27 },
  );
});

test.each([
  ['Write', { file_path: 'a', content: 'evil', old_string: 'x', new_string: 'y' }],
  ['Bash', { command: 'rm -r .', old_string: 'x', new_string: 'y' }],
  ['MultiEdit', { file_path: 'a', edits: [{ old_string: 'x', new_string: 'y' }, 7] }],
  ['Edit', { file_path: 'a', path: 'b', old_string: 'x', new_string: 'y' }],
  ['files__write_file', { path: 'a', content: 'x', mode: 'append' }],
])('%s with %j gets no diff, which could mislead', (tool, args) =>
  expect(fileChangesOf(tool, args)).toBeUndefined(),
);
