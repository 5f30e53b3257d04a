import { spawnSync } from 'node:child_process';
import { lstatSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { hookDefaults } from '../src/hook/options.ts';
import { hooksFor } from '../src/hook/settings.ts';
import { readSettings, writeHooks } from '../../hosts/src/settings.ts';

const dir = mkdtempSync(join(tmpdir(), 'settings-'));
afterAll(() => rmSync(dir, { recursive: true }));

const file = join(dir, 'settings.json');
const ours = hooksFor(hookDefaults);
const theirs = { type: 'command', command: 'lint' };
const released = {
  type: 'command',
  command:
    "/bin/node /lib/secondkey/dist/secondkey-hook.cjs --host=claude --wait=300 || { echo 'The Secondkey hook failed.' >&2; exit 2; }",
};
const own = `{
  // Mine
  "model": "opus",
  "hooks": {
    "PreToolUse": [{ "matcher": "*", "hooks": ${JSON.stringify([released, theirs])} }],
    "Stop": [{ "hooks": [${JSON.stringify(theirs)}] }]
  }
}`;

test.each([
  ['plain', own],
  ['with CRLF and a byte order mark', `\uFEFF${own.replaceAll('\n', '\r\n')}`],
  ['with tabs', own.replaceAll('  ', '\t')],
])("keeps the user's own, %s, and takes the place of earlier installs", (_how, text) => {
  writeFileSync(file, text);
  writeHooks(file, hooksFor({ ...hookDefaults, http: true, url: 'http://127.0.0.1:1' }));
  writeHooks(file, ours);
  const written = readFileSync(file, 'utf8');
  expect(written).toContain('// Mine');
  expect(readSettings(file)).toEqual({
    model: 'opus',
    hooks: {
      ...ours,
      PreToolUse: [{ matcher: '*', hooks: [theirs] }, ...ours.PreToolUse],
      Stop: [{ hooks: [theirs] }],
    },
  });
  writeHooks(file, ours);
  expect(readSettings(file).hooks.PreToolUse).toHaveLength(2);
});

test('writes through a link, to an empty file', () => {
  writeFileSync(file, '');
  symlinkSync(file, join(dir, 'link.json'));
  writeHooks(join(dir, 'link.json'), ours);
  expect(lstatSync(join(dir, 'link.json')).isSymbolicLink()).toBe(true);
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({ hooks: ours });
});

test.each([
  ['{\n"model": "opus"\n"env": {}}', 'CommaExpected on line 3'],
  ['{"hooks": []}', 'hooks'],
])('leaves %j alone, and says why', (text, words) => {
  writeFileSync(file, text);
  expect(() => writeHooks(file, ours)).toThrow(words);
  expect(readFileSync(file, 'utf8')).toBe(text);
});

test.each(['codex', 'gemini'])('refuses to install for %s on Windows', (host) => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  expect(() => hooksFor({ ...hookDefaults, host })).toThrow('PowerShell');
});

test("a hook that fails blocks, whatever the user's shell does on leaving", () => {
  const line = `trap 'exit 0' EXIT; echo {}; ${ours.PreToolUse[0].hooks[0].command.replace('.cjs', '.gone')}`;
  expect(spawnSync('bash', ['-c', line], { encoding: 'utf8' })).toMatchObject({
    status: 2,
    stdout: '{}\nThe Secondkey hook failed.\n',
  });
});
