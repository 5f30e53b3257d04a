import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { hosts } from '../src/index.ts';

const { claude, codex, gemini } = hosts;
const cwd = mkdtempSync(join(tmpdir(), 'hosts-'));
mkdirSync(join(cwd, '@types'));
writeFileSync(join(cwd, 'a.js'), '');
afterAll(() => rmSync(cwd, { recursive: true }));

test("the guard of an observed call lifts no host's prompt", () => {
  const answer = { decision: 'abstain', edit: { args: { command: 'guard; ls' } } };
  expect(claude.write(answer, 'PreToolUse')).toEqual({
    hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: answer.edit.args },
  });
  expect(gemini.write(answer, 'BeforeTool')).not.toHaveProperty('decision');
  expect(codex.write(answer, 'PreToolUse').hookSpecificOutput.permissionDecision).toBe('deny');
});

describe('Gemini CLI', () => {
  const opens = (file_path, tool = 'read_file') =>
    gemini.opens({ tool, args: { file_path }, cwd }).file_path.replace(cwd, '$');

  test.each([
    ['src/a.js', 'src/a.js'],
    ['100%.txt', '100%.txt'],
    ['@types/new.d.ts', '@types/new.d.ts'],
    ['@.npmrc', '$/.npmrc'],
    ['@\\/.npmrc', '$/.npmrc'],
    ['.np\0mrc', '$/.npmrc'],
    ['x%2F%2E%2E%2Fserver%2Epem', '$/server.pem'],
    ['~/a', '$/~/a'],
  ])('opens %j as %j', (written, opened) => expect(opens(written)).toBe(opened));

  test('opens the same file, whichever of its letters are percent-encoded', () => {
    const spellings = 'keys/server.pem'
      .split('')
      .map((letter) => fc.constantFrom(letter, `%${letter.charCodeAt(0).toString(16)}`));
    fc.assert(
      fc.property(fc.tuple(...spellings), (letters) => opens(`@${letters.join('')}`) === '$/keys/server.pem'),
      { seed: 1 },
    );
  });

  test('is not left to guess', () => {
    expect(opens('a.js', 'replace')).toBe('a.js');
    expect(() => opens('settings.json', 'replace')).toThrow('no file at this path');
    expect(() => opens('server%252Epem')).toThrow('more than once');
  });
});

describe('Claude Code', () => {
  test("trims a path, but not an MCP tool's", () => {
    const args = { path: '\u00a0~\n', pattern: ' a' };
    expect(claude.opens({ tool: 'Grep', args })).toEqual({ path: '~', pattern: ' a' });
    expect(claude.opens({ tool: 'mcp__files__read', args })).toEqual(args);
  });

  test.each([
    ['Read', '/app/a.js', true],
    ['ExitPlanMode', '', true],
    ['Bash', '', false],
    ['Edit', '/app/a.js', false],
    ['Edit', '/app/../a.js', true],
    ['Edit', '/app/a.js ', true],
    ['Write', '/apple/a.js', true],
    ['Write', '/app/link', true],
  ])('has the last word on %s of %j: %s', (tool, file_path, checks) => {
    const context = { workspace: '/app', links: { '/app/link': '/etc/hosts' } };
    expect(claude.checks(tool, { file_path }, context)).toBe(checks);
  });
});

test('Codex is not left to write under a folder named ~, which policy would take for the home folder', () => {
  const opens = (command) => () => codex.opens({ tool: 'apply_patch', args: { command } });
  expect(opens('*** Begin Patch\n *** Add File: ~/../../tmp/a\n+a')).toThrow('plainly');
  expect(opens('*** Begin Patch\n*** Add File: a.md\n+*** Add File: ~/a')).not.toThrow();
});
