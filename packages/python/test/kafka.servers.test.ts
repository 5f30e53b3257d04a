import { execFile } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { type Client, TestGate, ok, until } from '../../../test/support/index.ts';

const gate = new TestGate('kafka', inject('servers'));
const { publicKey, privateKey } = generateKeyPairSync('ed25519');
let reviewer: Client;

function python(...args: string[]) {
  const script = join(import.meta.dirname, '../../../scripts/python.sh');
  const env = { ...process.env, ...gate.env };
  return promisify(execFile)(script, ['run', 'python', ...args], { env, timeout: 150_000 });
}

function refund(order: string, amount: string) {
  const trusted = join(gate.env.SECONDKEY_KEYS ?? '', 'trusted.json');
  return python('examples/kafka_refund.py', join(gate.dir, 'agent.pem'), trusted, order, amount);
}

beforeAll(async () => {
  await Promise.all([gate.open(), python('--version')]);
  await writeFile(join(gate.dir, 'agent.pem'), privateKey.export({ type: 'pkcs8', format: 'pem' }));
  const keys = [publicKey.export({ format: 'jwk' }).x];
  await gate.root.addPrincipal({ id: 'refund-agent', kind: 'agent', keys });
  reviewer = await gate.root.addPrincipal({ id: 'support-lead', kind: 'person', roles: ['support'] });
}, 180_000);

afterAll(() => gate.close());

test('a Python program publishes a compressed proposal and follows it on decisions', async () => {
  await gate.topics.publish('decisions', { value: '{"data":{"status":"executed"}}' });
  const order = gate.shop.addOrder();
  const running = refund(order, '300');
  const pending = await until('it is pending', async () => (await reviewer.list('?status=pending')).items[0]);
  expect(gate.shop.callsWith(order)).toEqual([]);

  await ok(reviewer.edit(pending, { amount: 120 }));
  const { stdout, stderr } = await running;
  expect(stdout).toMatch(/^executed: .*300.*120.*\n$/m);
  expect(stderr).toContain('Set a record aside: unsigned');

  expect((await refund(order, '300')).stdout).toMatch(/^executed: /m);
  expect(gate.shop.callsWith(order).map(({ body }) => JSON.parse(body).amount)).toEqual([120]);
}, 90_000);

test('it hears of a refusal', async () => {
  await expect(refund(gate.shop.addOrder(), '1e300')).rejects.toThrow(/invalid_json: /);
}, 60_000);
