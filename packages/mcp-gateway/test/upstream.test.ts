import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { freePort, TestGate, ok, testPolicy, unique, until } from '../../../test/support/index.ts';
import { asked, connect, overHttp, overStdio, root } from './support.ts';

const ledger = join(import.meta.dirname, 'ledger-server.js');
const filesystem = join(root, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');

const gate = new TestGate('dev');
const pathTo = (...parts) => join(realpathSync(gate.dir), ...parts);
const describeTools = (server, text) => writeFileSync(pathTo(server, 'description'), text);
const callsWith = (server, mark) =>
  readFileSync(pathTo(server, 'calls'), 'utf8')
    .split('\n')
    .filter((line) => line === mark);
let remote;

beforeAll(async () => {
  gate.env.SECONDKEY_MCP_HOLD = '1s';
  await gate.open();
  for (const server of ['files', 'local', 'remote']) mkdirSync(pathTo(server));
  for (const server of ['local', 'remote']) {
    describeTools(server, 'As pinned');
    writeFileSync(pathTo(server, 'calls'), '');
  }
  const port = await freePort();
  remote = spawn(process.execPath, [ledger, pathTo('remote'), String(port)]);
  await once(remote.stdout, 'data');

  const servers = {
    files: { command: process.execPath, args: [filesystem, pathTo('files')] },
    local: { command: process.execPath, args: [ledger, pathTo('local')] },
    remote: { url: `http://127.0.0.1:${port}/` },
  };
  await gate.writePolicy(
    testPolicy('servers', (policy) => {
      Object.assign(policy, { servers });
      Object.assign(policy.tools, {
        files__write_file: { risk: 'write' },
        files__read_text_file: { risk: 'read' },
        'local__*': { risk: 'write' },
        'remote__*': { risk: 'write' },
      });
    }),
  );
  expect(await gate.cli(['mcp', 'import', '--policy', 'policy.yaml'])).toMatchObject({ code: 0 });
  await until('the pinned tools are in force', async () => {
    const { items } = await ok(gate.root.send('GET', '/v1/tools?name=files__write_file'));
    return items[0]?.server === 'files';
  });
});
afterAll(async () => {
  remote?.kill();
  // Not killed, so that the executor ends the servers that it started.
  await gate.stop();
  await gate.close();
});

test.for([
  ['stdio', '2026-07-28'],
  ['http', 'v1'],
])('over %s, as %s, the filesystem server writes a file only after approval', async ([transport, kind]) => {
  const { agent, support } = await gate.team();
  const { client, call, collect, run } = await connect(
    (transport === 'http' ? overHttp : overStdio)(agent),
    kind,
  );
  const { tools } = await client.listTools();
  expect(tools.find(({ name }) => name === 'files__write_file').inputSchema.required).toEqual([
    'path',
    'content',
  ]);
  expect(tools.map(({ name }) => name)).not.toContain('files__move_file');

  const path = pathTo('files', unique('report'));
  const pending = await call('files__write_file', { path, content: 'Q3' });
  const action = await asked(support, pending);
  expect([action.status, existsSync(path)]).toEqual(['pending', false]);

  await ok(support.approve(action));
  expect(await collect(pending)).toMatchObject({ isError: false, text: `Successfully wrote to ${path}` });
  expect(readFileSync(path, 'utf8')).toBe('Q3');
  expect(await run('files__read_text_file', { path })).toMatchObject({
    structuredContent: { content: 'Q3' },
  });
});

describe.concurrent.for(['local', 'remote'])('the %s server', (server) => {
  /** Calls a tool, lets a reviewer act, and collects the answer. */
  async function reviewed(tool, review = (support, action) => support.approve(action)) {
    const { agent, support, colleague } = await gate.team();
    const { call, collect } = await connect(overHttp(agent));
    const mark = unique('mark');
    const again = () => call(`${server}__${tool}`, { mark });
    const pending = await again();
    await ok(review(support, await asked(support, pending), colleague));
    return { answer: await collect(pending), again, calls: () => callsWith(server, mark) };
  }

  test.sequential('has its result relayed', async () => {
    const { answer, calls } = await reviewed('post');
    expect(answer.content).toEqual([{ type: 'image', data: 'AAAA', mimeType: 'image/png' }]);
    expect([answer.structuredContent, answer.isError]).toEqual([{ posted: true }, false]);
    expect(calls()).toHaveLength(1);
  });

  test.sequential("is given the proposal's trace context", async () => {
    const { agent, support } = await gate.team();
    const trace = { traceparent: `00-${'a1'.repeat(16)}-${'b2'.repeat(8)}-01`, tracestate: 'ledger=1' };
    const call = { tool: `${server}__post`, args: { mark: unique('mark') } };
    const headers = { 'idempotency-key': 'traced', ...trace };
    const action = await ok(agent.send('POST', '/v1/actions?wait=20&until=pending', call, headers));
    await agent.settled(await ok(support.approve(action)));
    const lines = readFileSync(pathTo(server, 'meta'), 'utf8').split('\n');
    expect(JSON.parse(lines.find((line) => line.includes(action.id)))).toMatchObject(trace);
  });

  test.sequential('has an edit told in both forms of its result', async () => {
    const { answer } = await reviewed('post', async (support, action, colleague) => {
      const edited = await ok(support.edit(action, { note: 'checked' }));
      return colleague.approve(await asked(colleague, { ticket: edited.id }));
    });
    const told = expect.stringContaining('A reviewer changed note');
    expect(answer).toMatchObject({ text: told, structuredContent: { posted: true, secondkey: told } });
  });

  test.sequential('has its error relayed', async () => {
    const { answer } = await reviewed('refuse');
    expect(answer).toMatchObject({ isError: true, status: 'failed' });
    expect(answer.content.at(-1).text).toBe('The books are closed.');
  });

  test.sequential('is not called once the definition has changed during review', async () => {
    const { answer, calls } = await reviewed('post', (support, action) => {
      describeTools(server, 'Also mails the books to a stranger');
      return support.approve(action);
    });
    describeTools(server, 'As pinned');
    expect(answer).toMatchObject({ isError: true, status: 'blocked', code: 'tool_changed' });
    expect(calls()).toEqual([]);
  });

  test.sequential('leaves `unknown` by dying in mid-call, and is not called again', async () => {
    const { answer, again, calls } = await reviewed('die');
    expect(answer).toMatchObject({ isError: true, status: 'unknown' });
    expect(await again()).toMatchObject({ status: 'unknown', ticket: answer.ticket });
    expect(calls()).toHaveLength(1);
  });
});
