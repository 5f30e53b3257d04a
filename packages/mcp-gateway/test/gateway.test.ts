import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { freePort, TestGate, ok, unique, until } from '../../../test/support/index.ts';
import { asked, built, connect, overHttp, overStdio, root } from './support.ts';

const gate = new TestGate('dev');
const { shop } = gate;

beforeAll(async () => {
  gate.env.SECONDKEY_MCP_HOLD = '1s';
  await gate.open();
  await gate.setPolicy(({ tools }) => {
    tools['notes/add:v2'] = { ...tools.save_note, args: { properties: { text: true, never: false } } };
    tools.marked_order = { ...tools.get_order, marks: { private: 'true' } };
    tools.marked_note = { ...tools.save_note, marks: { untrusted: 'true' } };
    tools.private_order = {
      ...tools.get_order,
      rules: [{ id: 'private', verdict: 'ask', reason: 'private' }],
    };
  });
});
afterAll(() => gate.close());

async function setUp(over = overHttp, kind?) {
  const team = await gate.team();
  const orderId = shop.addOrder();
  const actions = async () => (await team.agent.list()).items;
  return { ...team, ...(await connect(over(team.agent), kind)), orderId, actions };
}

describe.concurrent.for([
  ['stdio', '2025-11-25'],
  ['stdio', '2026-07-28'],
  ['stdio', 'v1'],
  ['http', '2025-11-25'],
  ['http', '2026-07-28'],
  ['http', 'v1'],
])('over %s, as %s', ([transport, kind]) => {
  test('tools are listed, and a refund is pending, approved and collected as one action', async () => {
    const over = transport === 'http' ? overHttp : overStdio;
    const { client, call, collect, support, orderId, actions } = await setUp(over, kind);
    if (kind !== 'v1') expect(client.getNegotiatedProtocolVersion()).toBe(kind);
    const names = (await client.listTools()).tools.map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining(['issue_refund', 'secondkey_status', 'secondkey_repeat']));
    expect(names).not.toContain('run_command');

    const args = { orderId, amount: 300 };
    const pending = await call('issue_refund', args);
    expect(pending).toMatchObject({ isError: true, text: expect.stringMatching(/^Pending\./) });
    expect(pending.text).toContain(pending.ticket);
    const action = await asked(support, pending);
    expect(shop.callsWith(orderId)).toEqual([]);

    await ok(support.approve(action));
    const collected = await collect(pending);
    expect(collected.isError).toBe(false);
    expect(JSON.parse(collected.text)).toMatchObject({ amount: 300 });
    const again = await call('issue_refund', { amount: 300, orderId });
    expect(again).toMatchObject({ isError: false, stored: true, ticket: action.id });
    expect(again.content.at(-1).text).toBe(collected.text);
    expect(await actions()).toHaveLength(1);
    expect(shop.callsWith(orderId)).toHaveLength(1);
  });

  test('a waiting call gives its link, and is cancelled if it is stopped, but not for a timeout', async () => {
    const over = transport === 'http' ? overHttp : (agent) => overStdio(agent, '20s');
    const { client, support, orderId, actions } = await setUp(over, kind);
    async function leave(amount, reason) {
      const left = new AbortController();
      let link;
      const onprogress = ({ message }) => {
        link = /approval: (\S+)/.exec(message)?.[1];
        if (link) left.abort(reason);
      };
      const params = { name: 'issue_refund', arguments: { orderId, amount } };
      const options = [...(kind === 'v1' ? [undefined] : []), { signal: left.signal, onprogress }];
      // On a busy machine the hold can end first.
      while (!link) await client.callTool(params, ...options).catch((error) => link ?? Promise.reject(error));
      return { id: link.split('/actions/')[1] };
    }
    const isCancelled = async (action) => (await support.read(action)).status === 'cancelled';
    const stop = (amount) =>
      until('it is cancelled', async () => {
        const action = await leave(amount, 'AbortError: user-cancel');
        return (await support.read(action, '?wait=2')).status === 'cancelled' && action;
      });

    const late = await leave(301, 'SdkError: Request timed out');
    const stopped = await stop(300);
    // There, a client can only hang up.
    if (transport !== 'http' || kind !== '2026-07-28') expect(await isCancelled(late)).toBe(false);
    expect((await leave(300, 'timeout')).id).not.toBe(stopped.id);
    expect((await actions()).filter(({ args }) => args.amount === 301)).toHaveLength(1);
    expect(shop.callsWith(orderId)).toEqual([]);
  });
});

describe.concurrent('what the model is told', () => {
  test('an approval within the hold is answered in the same call', async () => {
    const { call, support, orderId, actions } = await setUp((agent) => overStdio(agent, '20s'), 'v1');
    const answer = call('issue_refund', { orderId, amount: 300 });
    await ok(
      support.approve(
        await until('it is pending', async () => (await actions()).find((a) => a.status === 'pending')),
      ),
    );
    expect(JSON.parse((await answer).text)).toMatchObject({ amount: 300 });
  });

  test('an edit, by ticket and by the same call; a repeat asks for the original again', async () => {
    const { call, collect, support, orderId } = await setUp();
    const pending = await call('issue_refund', { orderId, amount: 300 });
    await ok(support.edit(await asked(support, pending), { amount: 120 }));
    for (const answer of [await collect(pending), await call('issue_refund', { orderId, amount: 300 })]) {
      expect(answer).toMatchObject({
        isError: false,
        text: expect.stringContaining('amount from 300 to 120'),
      });
    }
    const repeat = await asked(support, await call('secondkey_repeat', { ticket: pending.ticket }));
    expect(repeat).toMatchObject({ status: 'pending', args: { amount: 300 } });
    expect(shop.callsWith(orderId).map(({ body }) => JSON.parse(body).amount)).toEqual([120]);
  });

  test('a rejection, which asking again does not put to the reviewer twice', async () => {
    const { call, support, orderId, actions } = await setUp();
    const args = { orderId, amount: 300 };
    await ok(support.reject(await asked(support, await call('issue_refund', args)), 'Offer a voucher'));
    const answer = await call('issue_refund', args);
    expect(answer).toMatchObject({ isError: true, status: 'rejected' });
    expect(answer.text).toContain('Offer a voucher');
    expect(await actions()).toHaveLength(1);
    expect(shop.callsWith(orderId)).toEqual([]);
  });

  test('a block, and an expiry when nobody answers', async () => {
    const { run, orderId } = await setUp();
    const blocked = await run('issue_refund', { orderId, amount: 900 });
    expect(blocked).toMatchObject({ isError: true, status: 'blocked', code: 'policy_rule' });
    expect(blocked.text).toContain('over the hard limit');
    expect(await run('urgent_refund', { orderId, amount: 300 })).toMatchObject({
      isError: true,
      status: 'expired',
    });
    expect(shop.callsWith(orderId)).toEqual([]);
  });

  test("that the gate's port is closed, well before the client's timeout", async () => {
    const { call } = await connect(
      overStdio({ url: `http://127.0.0.1:${await freePort()}`, token: 'any' }),
      'v1',
    );
    const answer = await call('issue_refund', { orderId: 'any', amount: 5 });
    expect(answer).toMatchObject({ isError: true, status: 'unavailable' });
  });
});

describe.concurrent('retries and repeats', () => {
  test('identical calls at once are one action, and so are repeats of one ticket', async () => {
    const { call, run, orderId } = await setUp();
    const race = async (name, args) => {
      const answers = await Promise.all(Array.from({ length: 6 }, () => run(name, args)));
      expect(new Set(answers.map(({ status, ticket }) => `${status} ${ticket}`)).size).toBe(1);
      return answers[0];
    };
    const args = { orderId, amount: 5 };
    const first = await race('issue_refund', args);
    const stored = await call('issue_refund', args);
    expect(stored.text).toMatch(/^Nothing ran just now.*secondkey_repeat/);
    expect(shop.callsWith(orderId)).toHaveLength(1);

    const second = await race('secondkey_repeat', { ticket: first.ticket });
    expect(await call('secondkey_repeat', { ticket: first.ticket })).toMatchObject({ ticket: second.ticket });
    expect(await call('issue_refund', args)).toMatchObject({ ticket: second.ticket, stored: true });
    expect(shop.effectsWith(orderId)).toHaveLength(2);
  });

  test('a reply that is lost with its gateway is collected from the next', async () => {
    const {
      agent,
      client,
      call,
      orderId: note,
    } = await setUp((agent) => overStdio(agent, '20s'), '2025-11-25');
    const held = shop.hold(note);
    const lost = call('save_note', { note }).catch(() => 'lost');
    const { release, answer } = await held;
    await client.close();
    release();
    expect(await lost).toBe('lost');
    const again = await (await connect(overHttp(agent))).run('save_note', { note });
    expect(JSON.parse(again.content.at(-1).text)).toEqual(answer.body);
    expect(shop.callsWith(note)).toHaveLength(1);
  });

  test('a call that is pending or unknown cannot be repeated', async () => {
    const { call, run, orderId, actions } = await setUp();
    const note = unique('note');
    shop.override(note, (response) => response.destroy());
    const open = [await run('save_note', { note }), await call('issue_refund', { orderId, amount: 300 })];
    expect(open[0]).toMatchObject({ isError: true, status: 'unknown' });
    for (const { ticket } of open)
      expect(await call('secondkey_repeat', { ticket })).toMatchObject({ ticket });
    expect(await actions()).toHaveLength(2);
  });

  test('a read is fresh every time', async () => {
    const { call, orderId, actions } = await setUp((agent) => overStdio(agent, '20s'), '2025-11-25');
    for (let refunded = 0; refunded < 7; refunded++) {
      shop.addOrder({ id: orderId, refunded });
      expect(JSON.parse((await call('get_order', { orderId })).text)).toMatchObject({ refunded });
    }
    expect(await actions()).toHaveLength(7);
  });

  test('a read that needed a person is collected, dated, and then made afresh', async () => {
    const { call, support, orderId, actions } = await setUp();
    const pending = await call('private_order', { orderId });
    await support.settled(await ok(support.approve(await asked(support, pending))));
    expect((await call('private_order', { orderId })).text).toMatch(/which ended at 20.*"paid":1000/s);
    expect(await actions()).toHaveLength(1);
    expect((await call('private_order', { orderId })).text).toMatch(/^Pending/);
  });

  test("one agent's calls and tickets are not another's", async () => {
    const { run, tenant, orderId: note } = await setUp();
    const other = await connect(
      overHttp(await gate.root.addPrincipal({ id: 'other', kind: 'agent', tenant })),
    );
    const { ticket } = await run('save_note', { note });
    for (const tool of ['secondkey_status', 'secondkey_repeat']) {
      expect(await other.call(tool, { ticket })).toMatchObject({ status: 'refused', code: 'not_found' });
    }
    expect((await other.run('save_note', { note })).ticket).not.toBe(ticket);
  });
});

describe.concurrent('odd input', () => {
  test('a name that MCP forbids and a schema with no type still work', async () => {
    const { client, run, actions } = await setUp(overHttp, 'v1');
    const tool = (await client.listTools()).tools.find(({ name }) => name.startsWith('notes_add_v2--'));
    expect(tool.inputSchema).toEqual({ type: 'object', properties: { text: {}, never: { not: {} } } });
    expect(await run(tool.name, { text: 'hello' })).toMatchObject({ status: 'executed' });
    expect(await actions()).toMatchObject([{ tool: 'notes/add:v2' }]);
  });

  test("an unknown tool, an agent's own tool and a bad ticket propose nothing", async () => {
    const { call, actions } = await setUp();
    for (const name of ['nothing', 'run_command']) await expect(call(name, {})).rejects.toThrow('no tool');
    expect(await call('secondkey_status', { ticket: 7 })).toMatchObject({ isError: true, status: 'refused' });
    expect(await actions()).toEqual([]);
  });

  const request = (args) =>
    `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"save_note","arguments":${args}}}`;
  const lossy = ['{"a":1,"a":2}', '{"a":0.1234567890123456789012}', '{"__proto__":{}}'];
  const accept = 'application/json, text/event-stream';

  test('/mcp takes an agent, from no foreign page, with strict JSON', async () => {
    const { agent, support } = await gate.team();
    const post = async (who, args, headers = {}) => {
      const { status, body } = await who.send('POST', '/mcp', request(args), { accept, ...headers });
      return [status, body.code];
    };
    expect(await post(support, '{}')).toEqual([403, 'forbidden']);
    expect(await post(agent, '{}', { authorization: 'Bearer wrong' })).toEqual([401, 'unauthenticated']);
    expect(await post(agent, '{}', { origin: 'https://elsewhere.example' })).toEqual([403, 'cross_site']);
    for (const args of lossy) expect(await post(agent, args)).toEqual([400, 'invalid_json']);
    const bare = await fetch(`${gate.url}/mcp`, { method: 'POST' });
    expect([bare.status, (await bare.json()).detail]).toEqual([
      401,
      expect.stringContaining("agent's token"),
    ]);
    expect((await agent.send('DELETE', '/mcp', undefined, { accept })).status).toBe(405);
    expect((await agent.list()).items).toEqual([]);
  });

  test('stdio refuses lossy JSON and an endless line, goes on, and ends with its input', async () => {
    const { agent } = await gate.team();
    const { args, env } = overStdio(agent);
    const child = spawn(process.execPath, [built, ...args], { env });
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const send = async (line) => {
      child.stdin.write(`${line}\r\n`);
      return JSON.parse((await lines.next()).value);
    };
    for (const args of lossy)
      expect(await send(request(args))).toMatchObject({ id: 7, error: { code: -32700 } });
    expect((await send('x'.repeat(9 << 20))).error.message).toContain('is over');
    expect(await send('{"jsonrpc":"2.0","id":8,"method":"ping"}')).toMatchObject({ id: 8, result: {} });
    child.stdin.end();
    expect(await once(child, 'close')).toEqual([0, null]);
    expect((await agent.list()).items).toEqual([]);
  });

  test('a hold with no unit is refused', async () => {
    const { code, stderr } = await gate.cli(['mcp', '--hold', '20']);
    expect([code, stderr]).toEqual([2, expect.stringContaining('--hold: expected a duration')]);
  });
});

test('the samples in the docs connect', async () => {
  const page = readFileSync(join(root, 'docs/integrations/mcp.md'), 'utf8');
  const samples = (language) => page.match(new RegExp(`(?<=\`\`\`${language}\n)[^\`]+`, 'g'));
  const { stdout } = await gate.cli(samples('sh')[0].trim().split(' ').slice(1));
  const [token] = /sk2_\S+/.exec(stdout);
  expect(samples('json')).toHaveLength(2);
  for (const sample of samples('json')) {
    const filled = sample.replace('http://127.0.0.1:8700', gate.url).replace('AGENT_TOKEN', token);
    const { run } = await connect(JSON.parse(filled).mcpServers.secondkey, '2025-11-25');
    expect(await run('get_order', { orderId: shop.addOrder() })).toMatchObject({ status: 'executed' });
  }
});

test('a gate that stops under a held call says so, and the call is collected after its restart', async () => {
  const { agent, call, run, support, orderId, actions } = await setUp();
  const args = { orderId, amount: 300 };
  const held = call('issue_refund', args);
  const action = await until('it is proposed', async () => (await actions())[0]);
  await gate.stop();
  expect(await held).toMatchObject({ isError: true });
  await gate.start();
  await ok(support.approve(await asked(agent, { ticket: action.id })));
  expect(await run('issue_refund', args)).toMatchObject({ status: 'executed', ticket: action.id });
  expect(shop.callsWith(orderId)).toHaveLength(1);
}, 60_000);

test.concurrent('a call that is asked again is collected by its first ticket, or by calling again', async () => {
  const { call, collect, support, orderId } = await setUp();
  const args = { orderId, amount: 300 };
  const pending = await call('issue_refund', args);
  const first = await asked(support, pending);
  shop.addOrder({ id: orderId, paid: 900 });
  await ok(support.approve(first));
  await ok(support.approve(await asked(support, { ticket: (await support.settled(first)).supersededBy })));
  const collected = await collect(pending);
  expect(collected.status).toBe('executed');
  expect(await call('issue_refund', args)).toMatchObject({ stored: true, ticket: collected.ticket });
  expect(shop.callsWith(orderId)).toHaveLength(1);
});

test.concurrent('a ticket takes no marked result into another run', async () => {
  const { call, orderId, actions, agent } = await setUp();
  const inRun = (runId, tool, args) => call(tool, args, undefined, { 'secondkey/runId': runId });
  const { ticket } = await inRun('one', 'marked_order', { orderId });
  await agent.settled({ id: ticket });
  expect(await inRun('one', 'secondkey_status', { ticket })).toMatchObject({ status: 'executed' });
  expect(await inRun('two', 'secondkey_status', { ticket })).toMatchObject({ code: 'other_run' });
  await inRun('two', 'secondkey_repeat', { ticket });
  expect((await actions()).map(({ context }) => context.runId)).toEqual(['two', 'one']);
});

test.concurrent('a call belongs to the run that its client names, and joins no call of another', async () => {
  const { call, orderId, actions } = await setUp();
  const inRun = (runId) => call('private_order', { orderId }, undefined, { 'secondkey/runId': runId });
  for (const runId of ['one', 'two', 'one']) await inRun(runId);
  expect((await actions()).map(({ context }) => context.runId)).toEqual(['two', 'one']);
  expect(await inRun(7)).toMatchObject({ status: 'refused', code: 'invalid_request' });
});

test.concurrent('context comes from _meta, then headers, then what the client sends anyway', async () => {
  const { agent } = await gate.team();
  const { url, headers } = overHttp(agent);
  const said = { 'secondkey-on-behalf-of': 'zoë', 'secondkey-user-request': 'Look', 'secondkey-run-id': '' };
  const { call } = await connect({ url, headers: { ...headers, ...said } });
  const contextWith = async (meta) => {
    const { ticket } = await call('get_order', { orderId: shop.addOrder() }, undefined, meta);
    return (await agent.read({ id: ticket })).context;
  };
  const ofCodex = { threadId: 'thread', sessionId: 'session' };
  expect(await contextWith()).toEqual({ onBehalfOf: 'zoë', userRequest: 'Look' });
  expect(await contextWith(ofCodex)).toMatchObject({ runId: 'session' });
  expect(await contextWith({ ...ofCodex, 'secondkey/runId': 'own', 'secondkey/onBehalfOf': 'ann' })).toEqual({
    runId: 'own',
    onBehalfOf: 'ann',
    userRequest: 'Look',
  });
});

test.concurrent('a process is one run, and the next finds its write but gets no result without its marks', async () => {
  const { agent, orderId, actions, ...first } = await setUp(overStdio);
  const second = await connect(overStdio(agent));
  const written = await first.run('marked_note', { note: orderId });
  const again = await second.run('marked_note', { note: orderId });
  expect(again).toMatchObject({
    ticket: written.ticket,
    content: [{ text: expect.stringContaining('another run') }],
  });
  expect(shop.callsWith(orderId)).toHaveLength(1);

  for (const { run } of [first, second])
    expect((await run('marked_order', { orderId })).text).toContain('paid');
  const [latest, ...earlier] = (await actions()).map(({ context }) => context.runId);
  expect(earlier).toEqual([expect.stringMatching(/^mcp-/), earlier[0]]);
  expect(latest).not.toBe(earlier[0]);
});
