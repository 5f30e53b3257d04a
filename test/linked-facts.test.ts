import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ok, TestGate } from './support/index.ts';

const example = join(import.meta.dirname, '../examples/returns.yaml');
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
const parcels = [{ id: 'P-1' }, { id: 'P-2' }];
const records = {
  '/orders/new': { customerId: 7, placedAt: daysAgo(3), parcels },
  '/orders/old': { customerId: 7, placedAt: daysAgo(40), parcels },
  '/customers/7': { email: 'pat@example.com', tier: 'basic', password: 'not picked' },
  '/parcels/P-1': { status: 'delivered' },
  '/parcels/P-2': { status: 'delivered' },
  '/returns': {},
};

// Holds the three requests that follow an order until all have come, so they must be made together.
const held = [];
const shop = createServer(({ url }, response) => {
  const answer = () => response.writeHead(records[url] ? 200 : 404).end(JSON.stringify(records[url]));
  if (!/customers|parcels/.test(url)) answer();
  else if (held.push(answer) === 3) for (const each of held.splice(0)) each();
});
const gate = new TestGate('dev');

beforeAll(async () => {
  await once(shop.listen(0, '127.0.0.1'), 'listening');
  gate.env.SHOP_URL = `http://127.0.0.1:${shop.address().port}`;
  await gate.open({ policy: readFileSync(example, 'utf8') });
});
afterAll(() => gate.close().then(() => shop.close()));

test('a return is judged on its order, customer and parcels, again at the claim, and in a backtest', async () => {
  const { agent, support } = await gate.team();
  const takeBack = (orderId) => agent.propose('accept_return', { orderId, email: 'pat@example.com' });
  expect(await takeBack('new')).toMatchObject({ status: 'executed', verdict: 'allow' });
  expect((await takeBack('absent')).message).toContain(
    'customer could not be looked up: order was not found',
  );

  const late = await takeBack('old');
  expect(late.facts).toEqual({
    order: records['/orders/old'],
    customer: { email: 'pat@example.com', tier: 'basic' },
    parcels: [{ status: 'delivered' }, { status: 'delivered' }],
  });
  records['/parcels/P-2'] = { status: 'lost' };
  await ok(support.approve(late));
  const ended = await agent.settled(late);
  expect(ended).toMatchObject({ status: 'blocked', reason: 'a parcel has not been delivered' });

  await gate.logged(ended);
  const report = JSON.parse((await gate.cli(['policy', 'backtest', example, '--json'])).stdout);
  expect(report).toMatchObject({
    replayed: 3,
    changed: 0,
    load: { rules: [{ rule: 'default', before: 1, after: 1, reviewed: 1 }] },
  });
});

test("the example's own tests pass", async () => {
  expect(await gate.cli(['policy', 'test', example.replace('.yaml', '.test.yaml')])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('6 passed'),
  });
});
