import { join } from 'node:path';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { TestGate, ok, testPolicy } from '../../../test/support/index.ts';
import { asked, connect, overHttp } from './support.ts';

const gate = new TestGate('kafka', inject('servers'));
let copy, executor;

beforeAll(async () => {
  gate.env.SECONDKEY_MCP_HOLD = '1s';
  const policy = testPolicy('copies', (written) => {
    written.servers = {
      stall: { command: process.execPath, args: [join(import.meta.dirname, 'basket-server.js')] },
    };
    written.tools.stall__add = { risk: 'draft' };
  });
  await gate.open({ start: false, policy });
  expect(await gate.cli(['mcp', 'import', '--policy', 'policy.yaml'])).toMatchObject({ code: 0 });
  executor = await gate.copyOf('executor');
  copy = await gate.copyOf('approval');
  await Promise.all([gate.start(), copy.start(), executor.start()]);
});
afterAll(async () => {
  await copy?.stop('SIGKILL');
  await executor?.stop('SIGKILL');
  await gate.close();
});

test('two copies of the approval service make one action of a raced call, and of its raced repeat', async () => {
  const { agent, support } = await gate.team();
  const orderId = gate.shop.addOrder();
  const copies = await Promise.all(
    [gate, copy].map(({ url }) => connect(overHttp({ url, token: agent.token }))),
  );

  let request = ['issue_refund', { orderId, amount: 100 }];
  for (const count of [1, 2]) {
    const answers = await Promise.all([...copies, ...copies].map(({ call }) => call(...request)));
    expect(new Set(answers.map(({ ticket }) => ticket)).size).toBe(1);
    await ok(support.approve(await asked(support, answers[0])));
    for (const { run } of copies) expect(await run(...request)).toMatchObject({ status: 'executed' });
    expect((await agent.list()).items).toHaveLength(count);
    expect(gate.shop.callsWith(orderId)).toHaveLength(count);
    request = ['secondkey_repeat', { ticket: answers[0].ticket }];
  }
});

test('two copies of the executor keep one basket for an agent, and say so when its copy has gone', async () => {
  const { run } = await connect(overHttp((await gate.team()).agent));
  const add = async (item) => (await run('stall__add', { item })).text;
  const items = 'abcdefghij'.split('');
  for (const [at, item] of items.entries()) expect(await add(item)).toBe(items.slice(0, at + 1).join());

  // One of the two has the session. Whichever it is, it has gone after this.
  await executor.stop();
  await gate.kill('executor');
  await executor.start();
  expect(await add('k')).toMatch(/^k\n\[Secondkey: This call ran in a new session/);
}, 90_000);

test('with the policy service down, the answer is no, and nothing is proposed', async () => {
  const { agent } = await gate.team();
  const { call } = await connect(overHttp(agent));
  await gate.kill('policy');
  const answer = await call('issue_refund', { orderId: gate.shop.addOrder(), amount: 5 });
  expect(answer).toMatchObject({ isError: true, status: 'unavailable' });
  expect((await agent.list()).items).toEqual([]);
});
