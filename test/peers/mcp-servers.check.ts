// One session on the official filesystem, memory and git servers: directly, and then through the gate.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, expect, test } from 'vitest';
import { connect, overStdio, root } from '../../packages/mcp-gateway/test/support.ts';
import { ok, TestGate, until } from '../support/index.ts';
import { installed } from './programs.ts';

const home = realpathSync(mkdtempSync(join(tmpdir(), 'secondkey-')));
const [repo, memory] = [join(home, 'repo'), join(home, 'memory.jsonl')];
const screenshot = randomBytes(400_000);
const gate = new TestGate('dev');
afterAll(async () => {
  await gate.stop();
  await gate.close();
  rmSync(home, { recursive: true });
});

// Commits get the same ids both times.
const gitEnv = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((who) => [
    [`GIT_${who}_NAME`, 'Test'],
    [`GIT_${who}_EMAIL`, 'test@example.com'],
    [`GIT_${who}_DATE`, '1893456000 +0000'],
  ]),
);
const git = (...args) => String(execFileSync('git', args, { cwd: repo, env: { ...process.env, ...gitEnv } }));

const servers = {
  files: {
    command: process.execPath,
    args: [join(root, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js'), repo],
  },
  memory: {
    command: process.execPath,
    args: [installed('@modelcontextprotocol/server-memory/dist/index.js')],
    env: { MEMORY_FILE_PATH: memory },
  },
  git: { command: process.env.SECONDKEY_GIT_SERVER, args: ['--repository', repo], env: gitEnv },
};

const at = (name) => ({ path: join(repo, name) });
const inRepo = (more = {}) => ({ repo_path: repo, ...more });
const session = [
  ['files__list_directory', at('.')],
  ['files__read_media_file', at('shot.png')],
  ['files__read_text_file', at('absent.txt')],
  ['files__write_file', { ...at('a.txt'), content: 'één\r\n\t😀\n' }],
  ['git__git_add', inRepo({ files: ['.'] })],
  ['files__write_file', { ...at('b.txt'), content: 'two\n' }],
  ['git__git_add', inRepo({ files: ['.'] })],
  ['git__git_diff_staged', inRepo()],
  ['git__git_commit', inRepo({ message: 'Add both' })],
  ['files__edit_file', { ...at('b.txt'), edits: [{ oldText: 'two', newText: 'three' }] }],
  ['files__read_text_file', at('b.txt')],
  ['files__write_file', { ...at('b.txt'), content: 'two\n' }],
  ['files__read_text_file', at('b.txt')],
  ['git__git_status', inRepo()],
  ['git__git_log', inRepo({ max_count: 2, start_timestamp: null })],
  ['memory__read_graph', {}],
  [
    'memory__create_entities',
    { entities: [{ name: 'repo', entityType: 'project', observations: ['has a.txt'] }] },
  ],
  ['memory__search_nodes', { query: 'b.txt' }],
  ['memory__add_observations', { observations: [{ entityName: 'repo', contents: ['has b.txt'] }] }],
  ['memory__search_nodes', { query: 'b.txt' }],
  ['memory__read_graph', {}],
];

function reset() {
  for (const path of [repo, memory]) rmSync(path, { recursive: true, force: true });
  mkdirSync(repo);
  writeFileSync(join(repo, 'shot.png'), screenshot);
  git('init', '--initial-branch=main');
  git('commit', '--allow-empty', '-m', 'Begin');
}

async function play(call) {
  const results = [];
  for (const [name, args] of session) {
    const { content, structuredContent, isError = false } = await call(name, args);
    // An error comes after the gate's own word on it.
    results.push({ name, content: isError ? content.slice(-1) : content, structuredContent, isError });
  }
  return { results, log: git('log', '--stat') };
}

async function directly() {
  reset();
  const clients = {};
  for (const [name, server] of Object.entries(servers)) {
    clients[name] = new Client({ name: 'test-agent', version: '1' });
    await clients[name].connect(new StdioClientTransport({ ...server, stderr: 'ignore' }));
  }
  const played = await play((name, args) =>
    clients[name.split('__')[0]].callTool({ name: name.split('__')[1], arguments: args }),
  );
  await Promise.all(Object.values(clients).map((client) => client.close()));
  return played;
}

async function gated() {
  reset();
  const writes = [
    'files__write_file',
    'files__edit_file',
    'git__git_add',
    'git__git_commit',
    'memory__create_entities',
    'memory__add_observations',
  ];
  const riskOf = (name) =>
    writes.includes(name) ? 'write' : name === 'memory__search_nodes' ? 'draft' : 'read';
  const tools = Object.fromEntries(session.map(([name]) => [name, { risk: riskOf(name) }]));
  await gate.open({
    policy: JSON.stringify({ version: 1, servers, tools, defaults: { reviewers: ['support'] } }),
  });
  expect(await gate.cli(['mcp', 'import', '--policy', 'policy.yaml'])).toMatchObject({ code: 0, stderr: '' });
  await until(
    'the tools are in force',
    async () => (await ok(gate.root.send('GET', '/v1/tools'))).items.length > 0,
  );

  const { agent, support } = await gate.team();
  const { run } = await connect(overStdio(agent, '20s'));
  return play(async (name, args) => {
    const review = async () =>
      support.approve(
        await until('it is asked about', async () => (await support.list('?awaiting=me')).items[0]),
      );
    return (await Promise.all([run(name, args), writes.includes(name) && review()]))[0];
  });
}

test('the results and the commit are the same', async () => {
  const expected = await directly();
  expect(expected.log).toMatch(/a\.txt.*b\.txt/s);
  expect(expected.results.filter(({ isError }) => isError)).toHaveLength(1);
  expect(await gated()).toEqual(expected);
});
