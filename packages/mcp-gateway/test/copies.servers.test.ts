import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { TestGate, ok } from '../../../test/support/index.ts';
import { asked, connect, overHttp } from './support.ts';

const gate = new TestGate('kafka', inject('servers'));
let copy;

beforeAll(async () => {
  gate.env.SECONDKEY_MCP_HOLD = '1s';
  await gate.open({ start: false });
  copy = await gate.copyOf('approval');
  await Promise.all([gate.start(), copy.start()]);
});
afterAll(async () => {
  await copy?.stop('SIGKILL');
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

test('with the policy service down, the answer is no, and nothing is proposed', async () => {
  const { agent } = await gate.team();
  const { call } = await connect(overHttp(agent));
  await gate.kill('policy');
  const answer = await call('issue_refund', { orderId: gate.shop.addOrder(), amount: 5 });
  expect(answer).toMatchObject({ isError: true, status: 'unavailable' });
  expect((await agent.list()).items).toEqual([]);
});
