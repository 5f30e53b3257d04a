import { posix } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pathAt, siteOf } from '../src/index.ts';
import { analyse } from './support.ts';

const linux = siteOf({ workspace: '/home/u/app', cwd: '/home/u/app/src', home: '/home/u' });
const windows = siteOf({ workspace: 'C:\\Users\\u\\App' });

test.each([
  [linux, 'a.ts', '/home/u/app/src/a.ts', true],
  [linux, '../../app2/x', '/home/u/app2/x', false],
  [linux, '~/app//./b', '/home/u/app/b', true],
  [linux, '~root/app', '…/app', false],
  [linux, '/HOME/u/app/x', '/HOME/u/app/x', false],
  [linux, '/../../etc', '/etc', false],
  [linux, 'C:\\Users\\u\\.ssh', 'C:/Users/u/.ssh', false],
  [linux, 'a'.repeat(5000), '…', false],
  [windows, 'c:/users/U/app/src\\x', 'C:/users/U/app/src/x', true],
  [windows, '..\\Other', 'C:/Users/u/Other', false],
  [windows, '/c/Users/u/App/x', 'C:/Users/u/App/x', true],
  [windows, '\\\\?\\C:\\Users\\u\\App\\.env.', 'C:/Users/u/App/.env', true],
  [windows, '.env::$DATA', 'C:/Users/u/App/.env', true],
  [windows, '\\\\server\\share\\x', '//server/share/x', false],
  [windows, 'D:x', '…/x', false],
  [windows, '~\\x', '~/x', false],
  [siteOf({}), 'a', '…/a', false],
])('case %#: $1 is $2', (site, written, text, inWorkspace) => {
  const path = pathAt(written, site);
  expect([path.text, path.inWorkspace]).toEqual([text, inWorkspace]);
});

test('resolves as node:path does', () => {
  const path = fc
    .array(fc.constantFrom('a', 'b c', '.', '..', '', '.x', 'app'), { maxLength: 8 })
    .map((names) => names.join('/'));
  const property = fc.property(path, (written) => {
    const expected = posix.resolve('/home/u/app/src', written);
    const resolved = pathAt(written, linux);
    expect([resolved.text, resolved.within('/home/u')]).toEqual([
      expected,
      `${expected}/`.startsWith('/home/u/'),
    ]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ['.env', '**/.env*', true, true],
  ['a/.env.local', '**/.env*', true, true],
  ['.ENV', '**/.env', false, true],
  ['.e*', '**/.env', false, true],
  ['.e[n]v', '**/.env', false, true],
  ['.env.*', '**/.env*', true, true],
  ['*', '**/.env', false, false],
  ['*', '**/*.pem', false, true],
  ['*.py', '**/*.{pem,key}', false, false],
  ['*/*.pem', '**/*.pem', true, true],
  ['src/a/b.ts', 'src/**', true, true],
  ['x/src/a.ts', 'src/**', false, false],
  ['src/*', 'src/?', false, true],
])('%s against %s: certainly %s, possibly %s', (word, glob, certainly, possibly) => {
  const [path] = analyse(`cat ${word}`)[0].reads;
  expect([path.matchesGlob([glob]), path.mayMatch([glob])]).toEqual([certainly, possibly]);
});

test('a wildcard may match whatever one of its files does, and surely matches only what they all do', () => {
  const name = fc
    .string({ unit: fc.constantFrom('a', 'b', '.'), minLength: 1, maxLength: 4 })
    .filter((text) => !/^\.+$/.test(text));
  const blur = (text, marks) =>
    Array.from(text, (character, index) =>
      index === 0 && character === '.' ? '.' : (marks[index] ?? character),
    ).join('');
  const marks = fc.array(fc.constantFrom('*', '?', undefined, undefined), { maxLength: 4 });
  const property = fc.property(name, marks, name, marks, (file, ownMarks, other, globMarks) => {
    const glob = [blur(other, globMarks).replace(/\*+/g, '*')];
    const [exact, wild] = analyse(`cat ${file} ${blur(file, ownMarks).replace(/\*+/g, '*')}`)[0].reads;
    const regex = new RegExp(
      `^${glob[0].replaceAll('.', '\\.').replaceAll('*', '.*').replaceAll('?', '.')}$`,
    );
    expect(exact.matchesGlob(glob)).toBe(regex.test(file));
    expect(exact.matchesGlob(glob) ? wild.mayMatch(glob) : !wild.matchesGlob(glob)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
