import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parsePolicy } from '@secondkey/policy-file';
import { expect, it, onTestFinished } from 'vitest';
import { until } from './support/index.ts';

const root = join(import.meta.dirname, '..');
const readme = readFileSync(join(root, 'README.md'), 'utf8');
const blocks = (language) =>
  [...readme.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))].map(([, text]) => text);
const [start, test, demo, ...others] = blocks('sh').flatMap((text) =>
  text.replace(/ +#.*/g, '').trim().split('\n'),
);

it('has no command but these, and CI runs its test command', () => {
  expect(others).toEqual([]);
  expect(readFileSync(join(root, '.ci/run'), 'utf8').split('\n')).toContain(test);
});

it('starts the example with a refund waiting', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'secondkey-readme-'));
  const [command, ...args] = start.split(' ');
  const child = spawn(command, [...args, '--', '--dir', dir, '--port', '0'], { cwd: root, detached: true });
  onTestFinished(async () => {
    process.kill(-Number(child.pid));
    await once(child, 'close');
    rmSync(dir, { recursive: true });
  });
  let printed = '';
  child.stdout.on('data', (text) => (printed += text));
  await until('it is ready', () => printed.includes('Ctrl-C'), 150_000);
  expect(printed).toMatch(/A refund is waiting.*actions approve act_/s);
}, 180_000);

it('plays the demo', async () => {
  expect((await promisify(execFile)('sh', ['-c', demo], { cwd: root })).stdout).toContain('All 8 scenes');
}, 180_000);

it('shows a policy that loads', () => {
  expect(parsePolicy(blocks('yaml')[0], 'README.md').names).toEqual(['issue_refund']);
});
