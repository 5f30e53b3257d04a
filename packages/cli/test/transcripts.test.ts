import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gistOf } from '../src/replay/gist.ts';
import { holdsTranscripts, readTranscripts } from '../src/replay/transcripts.ts';
import { tempDir } from './cli.ts';
import { claude, codex, jsonl } from './transcripts.ts';

function folderOf(files) {
  const folder = tempDir();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), Array.isArray(content) ? jsonl(content) : content);
  }
  return folder;
}

const bash = (second, command, more) => claude(second, 'Bash', { command }, more);
const commandsOf = ({ calls }) => calls.map(({ args }) => args.command);

test("puts Claude Code's calls in order, each once, with its session's first folder as the workspace", async () => {
  const first = [
    { type: 'queue-operation' },
    bash(1, 'cd src'),
    bash(5, 'echo "a\u2028b"', { cwd: '/app/src' }),
  ];
  const folder = folderOf({
    'app/one.jsonl': first,
    'app/one/subagents/agent-a.jsonl': [
      bash(3, 'sub', { cwd: '/app/src', isSidechain: true, attributionAgent: 'Explore' }),
    ],
    'app/one/subagents/agent-a.meta.json': '{}',
    'app/fork.jsonl': [
      ...first.map((line) => ({ ...line, sessionId: 'fork', requestSessionId: 'one' })),
      bash(9, 'forked', { sessionId: 'fork' }),
    ],
    'other/two.jsonl': [bash(4, 'other', { sessionId: 'two', cwd: '/other' })],
    'app/memory/MEMORY.md': '# Notes',
  });
  expect(await readTranscripts(folder, '/none')).toMatchObject({
    skipped: [],
    calls: [
      { session: 'one', args: { command: 'cd src' }, cwd: '/app' },
      { session: 'one', args: { command: 'sub' }, workspace: '/app', cwd: '/app/src', subagent: 'Explore' },
      { session: 'two', workspace: '/other' },
      { session: 'one', args: { command: 'echo "a\u2028b"' }, workspace: '/app', cwd: '/app/src', line: 3 },
      { session: 'fork', args: { command: 'forked' } },
    ],
  });
  expect(commandsOf(await readTranscripts(join(folder, 'app/one.jsonl'), '/none'))).toContain('sub');
});

const patch = '*** Begin Patch\n*** Add File: a\n+b\n*** End Patch';
const called = (name, args, more) => ({
  type: 'function_call',
  name,
  arguments: JSON.stringify(args),
  ...more,
});
const ran = (command, more) => ({ tool: 'Bash', args: { command }, cwd: '/app', ...more });
const patched = { tool: 'apply_patch', args: { command: patch } };

test.each([
  [
    called('exec_command', { cmd: 'ls', workdir: 'src' }),
    [ran('ls', { cwd: '/app/src', workspace: '/app' })],
  ],
  [
    called('exec_command', { cmd: 'ls', sandbox_permissions: 'require_escalated' }),
    [ran('ls', { leavesSandbox: true })],
  ],
  [called('shell_command', { command: 'ls | wc', workdir: '/tmp' }), [ran('ls | wc', { cwd: '/tmp' })]],
  [called('shell', { command: ['/bin/zsh', '-lc', 'ls | wc'] }), [ran('ls | wc')]],
  [called('container.exec', { command: ['rg', "it's; x", '*'] }), [ran(`rg 'it'\\''s; x' '*'`)]],
  [
    { type: 'local_shell_call', action: { command: ['ls'], working_directory: '/w' } },
    [ran('ls', { cwd: '/w' })],
  ],
  [called('shell', { command: ['apply_patch', patch] }), [patched]],
  [called('apply_patch', { input: patch }), [patched]],
  [{ type: 'custom_tool_call', name: 'apply_patch', input: patch }, [patched]],
  [called('exec_command', { cmd: `apply_patch <<'E'\n${patch}\nE` }), [{ tool: 'Bash' }, patched]],
  [called('read_graph', {}, { namespace: 'mcp__memory' }), [{ tool: 'mcp__memory__read_graph' }]],
  [called('write_stdin', { chars: '' }), []],
  [{ ...called('exec_command'), arguments: '{"cmd' }, []],
])("gives Codex's %j as its hook gets it", async (item, calls) => {
  const folder = folderOf({ 'rollout.jsonl': codex([item, called('view_image', { path: 'a' })]) });
  expect((await readTranscripts(folder, '/none')).calls).toMatchObject([...calls, { tool: 'view_image' }]);
});

test("reads Codex's first format, and a sub-agent's calls as its parent's", async () => {
  const text = '<environment_context>\n  <cwd>/old</cwd>\n</environment_context>';
  const source = { subagent: { thread_spawn: { parent_thread_id: 'parent' } } };
  const folder = folderOf({
    'old.jsonl': [
      { id: 'old', timestamp: '2025-08-01T00:00:00Z', instructions: null },
      { record_type: 'state' },
      { type: 'message', role: 'user', content: [{ type: 'input_text', text }] },
      called('shell', { command: ['ls'] }),
    ],
    'child.jsonl': codex([called('exec_command', { cmd: 'pwd' })], { source }),
  });
  expect(await holdsTranscripts(join(folder, 'old.jsonl'))).toBe(true);
  expect((await readTranscripts(folder, '/none')).calls).toMatchObject([
    { session: 'old', workspace: '/old' },
    { session: 'parent', subagent: 'default' },
  ]);
});

test('says what it skipped, and reads the rest', async () => {
  const long = { type: 'user', message: { content: 'é'.repeat(2 ** 21) } };
  const whole = `\uFEFF${jsonl([bash(1, 'ls'), long, bash(2, 'pwd')]).replaceAll('\n', '\r\n\r\n')}`;
  const recording = await readTranscripts(
    folderOf({
      'a.jsonl': `${whole}{"type":"assis`,
      'b.jsonl.zst': '',
      'history.jsonl': [{ display: 'hi' }],
    }),
    '/none',
  );
  expect(commandsOf(recording)).toEqual(['ls', 'pwd']);
  expect(recording.skipped).toMatchObject([
    { line: 7, cause: expect.stringContaining('cut off') },
    { cause: expect.stringContaining('compressed') },
    { cause: expect.stringContaining('no transcript') },
  ]);
  await expect(readTranscripts(folderOf({ 'a.txt': '' }), '/none')).rejects.toThrow('holds no tool call');
});

test.each([
  ['git push origin main', 'git push'],
  ['CI=1 npm run db:reset -- --force', 'npm run db:reset'],
  ['python3 -m pytest tests', 'python3 -m pytest'],
  ['python scripts/seed.py prod', 'python scripts/seed.py'],
  ['./scripts/rollout.sh prod', 'rollout.sh'],
])('the gist of %s is %s', (text, gist) => expect(gistOf(text)).toBe(gist));

test('a gist holds no value', () => {
  const commands = [
    'PASS=@ psql',
    'PASS="a @ b" psql',
    'mysql -p@',
    'redis-cli auth @',
    'echo @',
    'export K=@',
    'K=@',
    'docker login -p @',
    'curl https://u:@h/@',
    'git -c @ push',
    'aws configure set key @',
  ];
  fc.assert(
    fc.property(
      fc.constantFrom(...commands),
      fc.stringMatching(/^zq([a-z]{6}|\w{6,40})$/),
      (command, secret) => {
        expect(gistOf(command.replaceAll('@', secret)) ?? '').not.toContain('zq');
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
