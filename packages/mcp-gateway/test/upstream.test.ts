import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { freePort, TestGate, ok, testPolicy, unique, until } from '../../../test/support/index.ts';
import { asked, connect, overHttp, overStdio, root } from './support.ts';

const ledger = join(import.meta.dirname, 'ledger-server.js');
const basket = join(import.meta.dirname, 'basket-server.js');
const filesystem = join(root, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');

const gate = new TestGate('dev');
const pathTo = (...parts) => join(realpathSync(gate.dir), ...parts);
const describeTools = (server, text) => writeFileSync(pathTo(server, 'description'), text);
const callsWith = (server, mark) =>
  readFileSync(pathTo(server, 'calls'), 'utf8')
    .split('\n')
    .filter((line) => line === mark);
let remote, shop, shopUrl, imported;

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
  const shopPort = await freePort();
  shopUrl = `http://127.0.0.1:${shopPort}`;
  shop = spawn(process.execPath, [basket, String(shopPort)]);
  await once(shop.stdout, 'data');

  const servers = {
    stall: { command: process.execPath, args: [basket] },
    shop: { url: shopUrl },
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
        files__read_media_file: { risk: 'read' },
        '*__refuse': { failedWhen: 'response.text.contains("closed")' },
        '*__late': { readsWhen: 'has(args.looks)' },
        'local__*': { risk: 'write' },
        'remote__*': { risk: 'write' },
        'remote:resources/books://all/terms': { risk: 'read' },
        'remote:resources/year': {
          risk: 'read',
          rules: [{ id: 'old', when: 'args.uri.endsWith("1999")', verdict: 'block', reason: 'too old' }],
        },
        'remote:prompts/*': {
          risk: 'write',
          marks: { untrusted: 'true' },
          rules: [{ id: 'fine', verdict: 'allow', reason: 'only text' }],
        },
        '*:prompts/*': { risk: 'read' },
      });
      for (const server of ['stall', 'shop']) {
        const check = {
          tool: `${server}__show`,
          args: {},
          foundWhen: 'result.content[0].text.contains(args.item)',
        };
        for (const name of ['add', 'echo']) policy.tools[`${server}__${name}`] = { risk: 'draft' };
        policy.tools[`${server}__show`] = { risk: 'read' };
        policy.tools[`${server}__fumble`] = { risk: 'draft', check };
      }
    }),
  );
  imported = await gate.cli(['mcp', 'import', '--policy', 'policy.yaml']);
  expect(imported.code, imported.stderr).toBe(0);
  await until('the pinned tools are in force', async () => {
    const { items } = await ok(gate.root.send('GET', '/v1/tools?name=files__write_file'));
    return items[0]?.server === 'files';
  });
});
afterAll(async () => {
  remote?.kill();
  shop?.kill();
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

test("the import says what it cannot check or name, and passes on a server's own error", async () => {
  expect(imported.stderr).toContain('local__post: not checked: the format "tally"');
  expect(imported.stdout).toMatch(
    /local__Send_Mail +new +blocked until this very name has an entry, as "Send Mail"/,
  );
  writeFileSync(
    pathTo('broken.yaml'),
    JSON.stringify({ version: 1, servers: { s: { command: process.execPath, args: [ledger] } }, tools: {} }),
  );
  expect((await gate.cli(['mcp', 'import', '--policy', 'broken.yaml'])).stderr).toContain(
    'Name the folder of the books',
  );
});

test('a screenshot passes whole, and a huge one gives way to a notice', async () => {
  const { run } = await connect(overHttp((await gate.team()).agent));
  const read = (bytes) => {
    const path = pathTo('files', `${bytes.length}.png`);
    writeFileSync(path, bytes);
    return run('files__read_media_file', { path });
  };
  const picture = randomBytes(1_500_000);
  expect((await read(picture)).content).toEqual([
    { type: 'image', mimeType: 'image/png', data: picture.toString('base64') },
  ]);
  const { text, content } = await read(randomBytes(3_950_000));
  expect([text, JSON.stringify(content).length < 1000]).toEqual([
    expect.stringContaining('at 5.3 MB it is too large'),
    true,
  ]);
});

test('a write that is safe to repeat is made afresh, but only once its answer has been collected', async () => {
  const { agent, support } = await gate.team();
  const { call } = await connect(overHttp(agent));
  const write = () => call('files__write_file', { path: pathTo('files', 'again'), content: 'A' });
  const pending = await write();
  await agent.settled(await ok(support.approve(await asked(support, pending))));
  expect(await write()).toMatchObject({ status: 'executed', ticket: pending.ticket });
  expect((await write()).ticket).not.toBe(pending.ticket);
});

test.for(['2025-11-25', '2026-07-28'])(
  'as %s, resources and prompts are reads, if admitted',
  async (kind) => {
    const { agent } = await gate.team();
    const { client } = await connect(overStdio(agent, '20s'), kind);
    expect((await client.listResources()).resources).toMatchObject([{ uri: 'books://all/terms' }]);
    expect((await client.listResourceTemplates()).resourceTemplates).toMatchObject([{ name: 'year' }]);
    expect((await client.listPrompts()).prompts).toMatchObject([{ name: 'remote__audit' }]);
    expect((await client.listTools()).tools.filter(({ name }) => /resources|prompts/.test(name))).toEqual([]);

    for (const uri of ['books://all/terms', 'books://all/years/2024'])
      expect((await client.readResource({ uri })).contents).toEqual([{ uri, text: `Of ${uri}` }]);
    expect((await client.getPrompt({ name: 'remote__audit', arguments: { year: '2024' } })).messages).toEqual(
      [{ role: 'assistant', content: { type: 'text', text: 'Audit 2024' } }],
    );
    expect((await agent.list()).items.map(({ tool, status }) => `${status} ${tool}`)).toEqual([
      'executed remote:prompts/audit',
      'executed remote:resources/year',
      'executed remote:resources/books://all/terms',
    ]);

    const read = (path) => client.readResource({ uri: `books://all/${path}` });
    await expect(read('years/1999')).rejects.toThrow('too old');
    await expect(read('years/secret')).rejects.toThrow('by its own name');
    await expect(read('years/%2e%2e/terms')).rejects.toThrow('segment');
    await expect(read('other')).rejects.toThrow('admits no resource');
    await expect(client.getPrompt({ name: 'local__audit' })).rejects.toThrow('admits no prompt');
    await expect(client.getPrompt({ name: 'remote__audit' })).rejects.toThrow('year');
  },
);

test('whatever its risk, a prompt is read afresh, and leaves its marks on each run that gets it', async () => {
  const { agent } = await gate.team();
  const { client } = await connect(overStdio(agent, '20s'));
  const get = (threadId) =>
    client.getPrompt({ name: 'remote__audit', arguments: { year: '2024' }, _meta: { threadId } });
  await Promise.all([get('a'), get('b')]);
  await get('a');
  const marked = (await agent.list()).items.filter(({ marks }) => marks);
  expect(marked.map(({ context }) => context.runId).sort((a, b) => a.localeCompare(b))).toEqual([
    'a',
    'a',
    'b',
  ]);
});

describe.for(['stall', 'shop'])('the sessions of the %s', (server) => {
  async function shopper(agent) {
    const { run } = await connect(overHttp(agent ?? (await gate.team()).agent));
    return (tool, args = {}) => run(`${server}__${tool}`, args);
  }

  test("keep each agent's basket from every other", async () => {
    const [ann, bob] = [await shopper(), await shopper()];
    await ann('add', { item: 'socks' });
    await bob('add', { item: 'hat' });
    expect([(await ann('show')).text, (await bob('show')).text]).toEqual(['socks', 'hat']);
  });

  test('list tools past an empty cursor', () => expect(imported.stdout).toContain(`${server}__late`));

  test.for([false, true])('give every digit of a long number, streamed: %s', async (stream) => {
    const ann = await shopper();
    const echo = (result) => ann('echo', { result, stream });
    const numbers = '{"id":1234567890123456789,"rates":[0.12345678901234567891,-1e400,1.5]}';
    const exact = { id: '1234567890123456789', rates: ['0.12345678901234567891', '-1e400', 1.5] };
    expect(await echo(`{"content":[],"structuredContent":${numbers}}`)).toMatchObject({
      structuredContent: exact,
      text: JSON.stringify(exact),
    });
    const block = `{"type":"text","text":${JSON.stringify(numbers)},"_meta":{"n":9007199254740993}}`;
    expect((await echo(`{"content":[${block}]}`)).content).toEqual([
      { type: 'text', text: numbers, _meta: { n: '9007199254740993' } },
    ]);
    expect((await echo('{"content":[],"structuredContent":{"id":"7\\u0000"}}')).text).toContain('"7\\u0000"');
  });

  test('are where a check reads', async () => {
    const ann = await shopper();
    expect(await ann('fumble', { item: 'socks' })).toMatchObject({ status: 'executed' });
  });

  test('are not lost without the model being told, once', async () => {
    const ann = await shopper();
    await ann('add', { item: 'socks' });
    await (server === 'shop'
      ? fetch(`${shopUrl}/sessions`, { method: 'DELETE' })
      : ann('add', { die: true }));
    expect((await ann('add', { item: 'hat' })).text).toMatch(
      /^hat\n\[Secondkey: This call ran in a new session/,
    );
    expect((await ann('show')).text).toBe('hat');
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

  test.sequential('is not believed that an error had no effect, unless the policy says so', async () => {
    const { answer, again, calls } = await reviewed('late');
    expect(answer).toMatchObject({
      isError: true,
      status: 'unknown',
      text: expect.stringMatching(/may have acted.*Output validation/s),
    });
    expect([(await again()).ticket, calls().length]).toEqual([answer.ticket, 1]);
  });

  test.sequential('has an error of a call that readsWhen made a read taken as a failure', async () => {
    const { agent } = await gate.team();
    const { run } = await connect(overHttp(agent));
    const args = { mark: unique('mark'), looks: true };
    for (const count of [1, 2]) {
      expect(await run(`${server}__late`, args)).toMatchObject({ isError: true, status: 'failed' });
      expect(callsWith(server, args.mark)).toHaveLength(count);
    }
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
