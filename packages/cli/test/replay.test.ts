import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, root, tempDir } from './cli.ts';

function replay(text, ...flags) {
  const file = join(tempDir(), 'commands.jsonl');
  writeFileSync(file, text);
  return cli(['policy', 'replay', file, ...flags]);
}

test('counts what a gate makes of each command, with one remembered approval for each session', async () => {
  const commands = ['ls', 'touch a', 'pytest', 'python a.py', 'ls && curl example.com', 'cat .env'];
  const lines = [...commands.map((command) => ({ run: 'a', command })), { run: 2, command: 'pytest' }];
  const { stdout } = await replay(
    `\uFEFF${lines.map((line) => JSON.stringify(line)).join('\r\n')}\r\n\r\n`,
    '--json',
  );
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({
    commands: 7,
    sessions: 2,
    allowed: 1,
    listed: 0,
    covered: 1,
    asked: 4,
    blocked: 1,
  });
  expect(report.held).toContainEqual({
    line: 5,
    outcome: 'asked',
    rules: ['network'],
    part: 'curl example.com',
  });
});

test.each([
  ['{"run":"a","command":"ls"}\n{"run":"a"}', [], 'commands.jsonl:2: command'],
  ['{"run":"a","command":"ls"}', ['--policy', join(root, 'examples/refunds.yaml')], 'no tool named Bash'],
])('refuses %j %j', async (text, flags, cause) => {
  expect(await replay(text, ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});
