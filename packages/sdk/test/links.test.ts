import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { linksIn } from '../src/hooks/links.ts';

const home = realpathSync(mkdtempSync(join(tmpdir(), 'links-')));
afterAll(() => rmSync(home, { recursive: true }));

for (const folder of ['real/src', 'away/deep']) mkdirSync(join(home, folder), { recursive: true });
const made = {
  app: 'real',
  'real/out': '../away/deep',
  'real/my link': '../away',
  'real/dangling': '../away/new',
  'real/near': 'src',
  'real/loop': 'loop',
};
for (const [link, target] of Object.entries(made)) symlinkSync(target, join(home, link));

test.each([
  [{ file_path: 'src/new/a.js' }, {}],
  [{ command: 'cat loop; ls -la src/*.js' }, {}],
  [{ file_path: 'a', content: 'out' }, {}],
  [{ file_path: 'out/new/a' }, { 'app/out/new/a': 'away/deep/new/a' }],
  [{ file_path: 'dangling' }, { 'app/dangling': 'away/new' }],
  [{ file_path: 'out/../a' }, { 'app/a': 'away/a' }],
  [{ path: 'near' }, { 'app/near': 'app/src' }],
  [{ command: 'echo x>~/app/out/a' }, { 'app/out/a': 'away/deep/a' }],
  [{ command: 'cat "my link/a" out/*.txt' }, { 'app/my link/a': 'away/a', 'app/out': 'away/deep' }],
  [{ command: '*** Begin Patch\n*** Add File: my link/a\n+out' }, { 'app/my link/a': 'away/a' }],
])('in a workspace that is itself a link, %j leads to %j', (args, expected) => {
  const links = linksIn(args, { workspace: join(home, 'app'), home }) ?? {};
  expect(JSON.parse(JSON.stringify(links).replaceAll(`${home}/`, ''))).toEqual(expected);
});

test('in a folder behind a link, that one link stands for all that is under it', () => {
  const [workspace, cwd] = [join(home, 'app'), join(home, 'app/near')];
  const command = `echo ${Array.from({ length: 100 }, (_, n) => `word${n}`).join(' ')}`;
  expect(linksIn({ command }, { workspace, cwd })).toEqual({ [cwd]: join(workspace, 'src') });
});
