import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { ownFile, ownFiles } from '../src/hook/own-gate.ts';
import { installPolicy, policyNews } from '../src/hook/own-policy.ts';

const [first, second] = ['# First\nversion: 1\n', '# Second\nversion: 1\n'];
const saved = (file = ownFiles.policy()) => readFileSync(file, 'utf8');

beforeEach(() => {
  const home = mkdtempSync(join(tmpdir(), 'home-'));
  vi.stubEnv('HOME', home);
  mkdirSync(ownFile());
  installPolicy(first);
  return () => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true });
  };
});

test.each([first, `\uFEFF${first.replaceAll('\n', '\r\n')}`, first.trim()])(
  'replaces the unedited %j',
  (text) => {
    writeFileSync(ownFiles.policy(), text);
    expect(policyNews(second, 'codex')).toContain('replaces it');
    expect(installPolicy(second)).toBe(true);
    expect(saved()).toBe(second);
    expect(policyNews(second, 'codex')).toBeUndefined();
  },
);

test('keeps an edited policy, and says so only once it is behind', () => {
  appendFileSync(ownFiles.policy(), '# Mine\n');
  installPolicy(first);
  expect(policyNews(first, 'codex')).toBeUndefined();
  expect(installPolicy(second)).toBe(false);
  expect([saved(), saved(ownFiles.shippedPolicy())]).toEqual([`${first}# Mine\n`, second]);
  expect(policyNews(second, 'codex')).toContain('has your edits');
});
