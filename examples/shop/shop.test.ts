import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { type Shop, startShop } from './index.ts';

const token = 'shop-token';
let dir: string;
let shop: Shop;

const open = () => startShop({ token, stateFile: join(dir, 'shop.json') });

beforeEach(async () => {
  dir = mkdtempSync(join(tmpdir(), 'secondkey-shop-'));
  shop = await open();
});
afterEach(async () => {
  await shop.stop();
  rmSync(dir, { recursive: true });
});

async function post(path: string, key: string, body: unknown, bearer = token) {
  const response = await fetch(shop.url + path, {
    method: 'POST',
    headers: { authorization: `Bearer ${bearer}`, 'idempotency-key': key },
    body: JSON.stringify(body),
  });
  return { status: response.status, body: await response.json() };
}
const refund = (key: string, amount: unknown) => post('/refunds', key, { orderId: 'A-1007', amount });

test('a repeated key is a second call and no second refund, even after a restart', async () => {
  const first = await refund('k', 5);
  await shop.stop();
  shop = await open();
  expect(await refund('k', 5)).toEqual(first);
  expect((await refund('k', 6)).status).toBe(422);
  expect(shop.ledger()).toMatchObject({ calls: { length: 3 }, refunds: [{ cents: 500 }] });
});

test('an order can be refunded to its last cent, and no further', async () => {
  const statuses = [await refund('a', 9.99), await refund('b', 10), await refund('c', 0.01)];
  expect(statuses.map(({ status }) => status)).toEqual([201, 201, 409]);
  expect(await (await fetch(`${shop.url}/orders/A-1007`)).json()).toMatchObject({
    paid: 19.99,
    refunded: 19.99,
  });
});

test('bad requests pay nothing', async () => {
  for (const amount of [0.004, 1.005, -5, '5', null]) expect((await refund('k', amount)).status).toBe(400);
  expect((await post('/refunds', 'k', { orderId: 'A-1007', amount: 1 }, 'wrong')).status).toBe(401);
  expect((await post('/refunds', 'k', { orderId: 'constructor', amount: 1 })).status).toBe(404);
  expect((await fetch(`${shop.url}/orders/%`)).status).toBe(400);
  expect(shop.ledger().refunds).toEqual([]);
});

test('an email is sent as often as it is asked for', async () => {
  const email = { to: 'customer@example.com', subject: 'Hello', body: 'Hello' };
  await post('/emails', 'k', email);
  await post('/emails', 'k', email);
  expect(shop.ledger().emails).toHaveLength(2);
});
