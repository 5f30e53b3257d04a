import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { ok, TestGate, until } from './support/index.ts';
import { connect, listen, overHttp, overStdio } from '../packages/mcp-gateway/test/support.ts';

const gate = new TestGate('kafka', inject('servers'));
let other;

beforeAll(async () => {
  gate.env.SECONDKEY_MCP_HOLD = '5m';
  await gate.open({ start: false });
  other = await gate.copyOf('approval');
  await Promise.all([gate.start(), other.start()]);
});
afterAll(async () => {
  await other?.stop('SIGKILL');
  await gate.close();
});

test('a cancellation that reaches another replica stops the call of its own session alone', async () => {
  const { agent } = await gate.team();
  const post = (url, session, message) =>
    fetch(`${url}/mcp`, {
      method: 'POST',
      headers: {
        ...overHttp(agent).headers,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        'mcp-session-id': session,
      },
      body: JSON.stringify({ jsonrpc: '2.0', ...message }),
    });
  const orderId = gate.shop.addOrder();
  const statuses = async () =>
    (await agent.list()).items
      .toSorted((a, b) => a.args.amount - b.args.amount)
      .map(({ status }) => status)
      .join();

  const held = [300, 301, 302].map((amount) =>
    post(gate.url, `of-${amount}`, {
      id: 1,
      method: 'tools/call',
      params: { name: 'issue_refund', arguments: { orderId, amount } },
    }).then((response) => response.text()),
  );
  // A replica starts to listen with its first MCP request, which is long before these are all pending.
  await until('all wait', async () => (await statuses()) === 'pending,pending,pending');
  const cancel = (session, reason) =>
    post(other.url, session, { method: 'notifications/cancelled', params: { requestId: 1, reason } });
  await cancel('of-300', 'Request timed out');
  await cancel('of-301', 'The user pressed Esc');
  await Promise.all(held.slice(0, 2));
  expect(await statuses()).toBe('pending,cancelled,pending');
  await cancel('of-302', 'Request timed out');
  await held[2];
});

test('every kind of client hears that the tools have changed', async () => {
  const { agent } = await gate.team();
  const kinds = [overHttp, overStdio].flatMap((over) =>
    ['2025-11-25', '2026-07-28'].map((kind) => [over, kind]),
  );
  const told = new Set();
  await Promise.all(
    kinds.map(async ([over, kind]) => {
      const { client } = await connect(over(agent), kind);
      client.setNotificationHandler('notifications/tools/list_changed', async () => {
        const { tools } = await client.listTools();
        if (tools.some(({ name }) => name === 'new_note')) told.add(client);
      });
      if (kind === '2026-07-28') await client.listen({ toolsListChanged: true });
      await client.listTools();
    }),
  );
  await gate.setPolicy(({ tools }) => void (tools.new_note = tools.save_note));
  await until('all have heard', () => told.size === kinds.length, 60_000);
  expect(told.size).toBe(4);
});

test.concurrent.for([
  { how: 'replaced', method: 'POST', path: '/token', body: {} },
  { how: 'disabled', method: 'PATCH', path: '', body: { disabled: true } },
])(
  'the stream of list changes ends when its token is $how',
  { timeout: 40_000 },
  async ({ method, path, body }) => {
    const { agent } = await gate.team();
    const streams = await Promise.all(['2025-11-25', '2026-07-28'].map((kind) => listen(agent, kind)));
    const { tenant } = await ok(agent.send('GET', '/v1/me'));
    await ok(gate.root.send(method, `/v1/principals/${agent.id}${path}?tenant=${tenant}`, body));
    await Promise.all(streams.map(({ ended }) => ended));
    expect((await fetch(`${gate.url}/mcp`, overHttp(agent))).status).toBe(401);
  },
);
