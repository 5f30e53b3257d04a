import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, root, tempDir } from './cli.ts';
import { claude, jsonl } from './transcripts.ts';

function replay(text, ...flags) {
  const file = join(tempDir(), 'commands.jsonl');
  writeFileSync(file, text);
  return cli(['policy', 'replay', file, ...flags]);
}

test('counts what a gate makes of each command, with approvals that are remembered across sessions', async () => {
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
    rules: ['remote-read'],
    part: 'curl example.com',
  });
});

const policy = `
version: 1
constants: { secrets: ["**/.env"] }
tools:
  Bash: { parts: shell(args.command) }
  Write: { parts: writing(args.file_path) }
  "*":
    risk: read
    run: agent
    rules:
      - id: secret
        when: parts.exists(p, p.paths.exists(f, f.matchesGlob(constants.secrets)))
        verdict: block
        reason: holds secrets
      - { id: network, when: "parts.exists(p, p.network || p.unknown)", verdict: ask, reason: leaves the machine }
      - id: work
        when: parts.exists(p, p.runs && !has(context.confined) || size(p.writes) > 0)
        verdict: ask
        reason: does something
        remember: { for: 1d, by: context.workspace, each: 'parts.map(p, p.runs ? "code" : "files")' }
defaults: { reviewers: [developer] }
`;

test('reports on transcripts as the hook would have sent them, and runs, writes and gives away nothing', async () => {
  const [cwd, folder, home] = [tempDir(), tempDir(), tempDir()];
  writeFileSync(join(cwd, '.env'), 'KEY=hunter2');
  symlinkSync('.env', join(cwd, 'notes.txt'));
  writeFileSync(join(folder, 'policy.yaml'), policy);
  const bash = (command) => ['Bash', { command }];
  const session = (sessionId, from, calls) =>
    writeFileSync(
      join(folder, `${sessionId}.jsonl`),
      jsonl(calls.map(([tool, args], index) => claude(from + index, tool, args, { sessionId, cwd }))),
    );
  const write = (name) => ['Write', { file_path: join(cwd, name), content: 'hunter2' }];
  const push = bash('git push https://me:hunter2@example.com/app');
  session('later', 100, [bash('npm test'), write('b'), push, push, ['\u001b[2Jtool', {}]]);
  session('sooner', 0, [
    bash('npm test'),
    write('a'),
    push,
    bash('ls'),
    bash('cat notes.txt'),
    write('.env'),
  ]);

  const run = (...flags) =>
    cli(['policy', 'replay', folder, '--policy', join(folder, 'policy.yaml'), ...flags], {
      env: { HOME: home, TMPDIR: home },
    });
  const [text, json, confined] = await Promise.all([run(), run('--json'), run('--json', '--confined')]);
  expect(JSON.parse(confined.stdout)).toMatchObject({ allowed: 3, covered: 0, asked: 3 });
  const report = JSON.parse(json.stdout);
  expect(report).toMatchObject({
    commands: 7,
    sessions: 2,
    allowed: 1,
    covered: 1,
    asked: 4,
    blocked: 1,
    calls: { total: 11, allowed: 1, covered: 2, asked: 5, blocked: 3 },
  });
  expect(report.held[0]).toMatchObject({ file: join(folder, 'sooner.jsonl'), line: 1, part: 'npm test' });
  expect(text.stdout).toMatch(/Asked about +4 +57.1% +5 +45.5%/);
  expect(text.stdout).toMatch(/would have asked:\n +3 .*\n +git push \(3\)/);
  for (const hidden of ['hunter2', '\u001b']) expect(text.stdout + json.stdout).not.toContain(hidden);
  expect([readdirSync(home), readdirSync(cwd).sort()]).toEqual([[], ['.env', 'notes.txt']]);
});

test('under the shipped policy, a search, a script and the sandbox count as they do for the hook', async () => {
  const cwd = tempDir();
  mkdirSync(join(cwd, 'src'));
  mkdirSync(join(cwd, 'config'));
  writeFileSync(join(cwd, 'config/server.pem'), 'KEY');
  const script = (name) => [
    ['Write', { file_path: join(cwd, name), content: 'print(1)' }],
    ['Bash', { command: `python ${name}` }],
  ];
  const calls = [
    ['Bash', { command: 'grep -rn KEY src' }],
    ['Bash', { command: 'grep -rn KEY config' }],
    ...script('a.py'),
    ...script('b.py'),
    ['Bash', { command: 'npm test' }],
    ['Bash', { command: 'npm test && make lint', dangerouslyDisableSandbox: true }],
  ];
  const text = jsonl(calls.map(([tool, args], index) => claude(index, tool, args, { cwd })));
  const held = async (...flags) =>
    JSON.parse((await replay(text, '--json', ...flags)).stdout).held.map(
      ({ line, part }) => `${line} ${part}`,
    );
  const always = ['2 grep', '3 Write', '4 python a.py'];
  expect(await Promise.all([held(), held('--confined')])).toEqual([
    [...always, '7 npm test', '8 make lint'],
    [...always, '8 npm test'],
  ]);
});

test.each([
  ['{"run":"a","command":"ls"}\n{"run":"a"}', [], 'commands.jsonl:2: command'],
  ['{"run":"a","command":"ls"}', ['--policy', join(root, 'examples/refunds.yaml')], 'no tool named Bash'],
])('refuses %j %j', async (text, flags, cause) => {
  expect(await replay(text, ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});
