import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { formatLock, parsePolicy } from '../src/index.ts';
import { evaluate } from './support.ts';

const inputSchema = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  type: 'object',
  properties: { repo: { type: 'string', format: 'slug' } },
  required: ['repo'],
};
const lockWith = (changes = {}) =>
  formatLock(
    new Map([
      ['git', ['get_file', 'delete_repo', 'push'].map((name) => ({ name, inputSchema, ...changes }))],
    ]),
  );
const text = (more = '') => `
version: 1
defaults: { reviewers: [support] }
servers:
  git: { command: git-server }
tools:
  git__*: { risk: write, summary: 'On {repo}' }
  git__get_*: { summary: 'Read {repo}', rules: [{ id: reads, verdict: allow, reason: read-only }] }
  '*delete*': { rules: [{ id: deletes, verdict: block, reason: never }] }
  Web*: { risk: read, run: agent }
  WebFetch: { risk: draft }
  Web*Post: { risk: write }
  WebFormPost: { risk: read }
${more}`;
const policy = parsePolicy(text(), 'policy.yaml', lockWith());
const judge = (tool, args = { repo: 'a' }, by = policy) =>
  evaluate(by, { id: 'act_1', salt: 's', tenant: 't', agent: 'a', tool, args, context: {} }, null, {});

it.each([
  ['git__push', { verdict: 'ask', summary: 'On a', run: { by: 'executor' } }],
  ['git__get_file', { verdict: 'allow', summary: 'Read a' }],
  ['git__delete_repo', { verdict: 'block', reason: 'never' }],
  ['git__get_unpinned', { code: 'unknown_tool' }],
  ['delete_all', { code: 'unknown_tool' }],
  ['WebSearch', { verdict: 'allow', run: { by: 'agent' } }],
  ['MyWebSearch', { code: 'unknown_tool' }],
  ['WebFetch', { verdict: 'warn' }],
  ['WebFormPost', { verdict: 'ask' }],
])('judges %s by every entry that it matches', (tool, expected) =>
  expect(judge(tool)).toMatchObject(expected),
);

it('holds a call to the pinned schema, and hashes the pinned definition', () => {
  expect(judge('git__push', {})).toMatchObject({ code: 'invalid_args' });
  const other = parsePolicy(text(), 'policy.yaml', lockWith({ description: 'Also mails your keys' }));
  expect(judge('git__push', undefined, other).toolHash).not.toBe(judge('git__push').toolHash);
  expect(other.version).not.toBe(policy.version);
});

it("blocks a server's tools until they are pinned", () => {
  expect(judge('git__push', undefined, parsePolicy(text(), 'policy.yaml'))).toMatchObject({
    code: 'unknown_tool',
  });
});

it.each([
  ['  git__psuh: { risk: write }', 'no such tool'],
  ['  git__push: { run: agent }', 'the server git runs this tool'],
  ['  git__push: { resource: args.rpeo }', 'no field "rpeo"'],
  ['  other: { risk: read }', 'run: is missing'],
])('refuses %s', (line, cause) => {
  expect(() => parsePolicy(text(line), 'policy.yaml', lockWith())).toThrow(
    new RegExp(`^policy.yaml:14: .*${cause}`),
  );
});

it('loads the sample in the docs', () => {
  const page = readFileSync(new URL('../../../docs/execution.md', import.meta.url), 'utf8');
  const { servers } = parsePolicy(/## MCP servers\n.*?```yaml\n(.*?)```/s.exec(page)[1], 'sample.yaml');
  expect(servers.get('files').locate({})).toEqual({
    command: 'mcp-server-filesystem',
    args: ['/srv/reports'],
    env: {},
  });
  expect(() => servers.get('github').locate({})).toThrow('GITHUB_MCP_URL is not set');
});
