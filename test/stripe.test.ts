import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { TestGate, ok, until } from './support/index.ts';

const read = (path) => readFile(new URL(`../${path}`, import.meta.url), 'utf8');

/** By id: the charge, the answers to give in turn, and the requests that came. */
const charges = new Map();

const reply =
  (status, body, headers = {}) =>
  (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
const refund = (status) => reply(200, { id: 're_1', object: 'refund', status });
const error = (status, type, headers) => reply(status, { error: { type } }, headers);
const reset = (response) => response.destroy();
const cutOff = (response) =>
  response.writeHead(200, { 'content-length': 99 }).write('{"status":"failed"}', () => response.destroy());

/** Stands in for Stripe. */
function answer({ method, url, headers }, body) {
  const key = method === 'GET' ? 'rk_read' : 'rk_write';
  if (headers.authorization !== `Bearer ${key}`) return error(401, 'invalid_request_error');
  const id =
    url === '/v1/refunds' ? new URLSearchParams(body).get('charge') : url.replace('/v1/charges/', '');
  const known = charges.get(id);
  if (!known) return error(404, 'invalid_request_error');
  if (method === 'GET') return reply(200, known.charge);
  known.requests.push({
    at: Date.now(),
    key: headers['idempotency-key'],
    type: headers['content-type'],
    body,
  });
  return known.answers.shift() ?? refund('succeeded');
}

const stripe = createServer((request, response) => {
  void text(request).then((body) => answer(request, body)(response));
});
const gate = new TestGate('dev');

beforeAll(async () => {
  await once(stripe.listen(0, '127.0.0.1'), 'listening');
  const STRIPE_URL = `http://127.0.0.1:${stripe.address().port}`;
  Object.assign(gate.env, { STRIPE_URL, STRIPE_READ_KEY: 'rk_read', STRIPE_KEY: 'rk_write' });
  await gate.open();
  await gate.writePolicy(await read('examples/stripe.yaml'));
  const { agent } = await gate.team();
  await until('the example is in force', async () => {
    const { code } = await agent.propose('stripe_refund', {});
    return code === 'invalid_args';
  });
});

afterAll(async () => {
  await gate.close();
  stripe.close().closeAllConnections();
});

async function propose(args, answers = [], changes = {}) {
  const id = `ch_${charges.size}`;
  const charge = {
    amount_captured: 10_000,
    amount_refunded: 0,
    currency: 'usd',
    disputed: false,
    ...changes,
  };
  const requests = [];
  charges.set(id, { charge, answers, requests });
  const team = await gate.team();
  return { ...team, requests, action: await team.agent.propose('stripe_refund', { charge: id, ...args }) };
}

describe.concurrent('the Stripe example', () => {
  it('sends an approved refund as a form, in cents, with the approval id', async () => {
    const { agent, support, action, requests } = await propose({ amount: 49.99, reason: 'duplicate' });
    expect([action.status, requests]).toEqual(['pending', []]);
    await ok(support.approve(action));
    expect(await agent.settled(action)).toMatchObject({ status: 'executed', result: { id: 're_1' } });
    expect(requests).toMatchObject([{ key: action.id, type: 'application/x-www-form-urlencoded' }]);
    expect(Object.fromEntries(new URLSearchParams(requests[0].body))).toEqual({
      amount: '4999',
      charge: action.args.charge,
      'metadata[approval_id]': action.id,
      reason: 'duplicate',
    });
  });

  it.each([
    [{ amount: 50.005 }, {}, 'fraction of a cent'],
    [{ amount: 5, charge: 'ch_none' }, {}, 'charge not found'],
    [{ amount: 5 }, { currency: 'jpy' }, 'not in US dollars'],
    [{ amount: 5 }, { disputed: true }, 'disputed'],
    [{ amount: 5 }, { amount_refunded: 9501 }, 'left to refund'],
  ])('blocks %j on a charge with %j', async (args, changes, reason) => {
    const { action, requests } = await propose(args, [], changes);
    expect(action).toMatchObject({ status: 'blocked', reason: expect.stringContaining(reason) });
    expect(requests).toEqual([]);
  });

  const advice = (value) => ({ 'stripe-should-retry': value });
  const replayed = { 'idempotent-replayed': 'true' };
  it.each([
    ['a pending refund', [refund('pending')], 'executed', 1],
    ['a failed refund', [refund('failed')], 'failed', 1],
    ['a 200 that is no refund', [reply(200, {})], 'unknown', 1],
    ['an answer that is cut off', [cutOff], 'executed', 2],
    ['a reset, 409 and 429', [reset, error(409, 'api_error'), error(429, 'api_error')], 'executed', 4],
    ['a refusal', [error(400, 'invalid_request_error')], 'failed', 1],
    ['a refusal after a reset', [reset, error(401, 'invalid_request_error')], 'unknown', 2],
    ['a reused key', [error(400, 'idempotency_error')], 'unknown', 1],
    ['a 400 that asks for a retry', [error(400, 'api_error', advice('true'))], 'executed', 2],
    ['a 500 that asks for none', [error(500, 'api_error', advice('false'))], 'unknown', 1],
    ['a replayed 500', [error(500, 'api_error'), error(500, 'api_error', replayed)], 'unknown', 2],
    ['a wait longer than runWithin', [error(429, 'api_error', { 'retry-after': '7200' })], 'failed', 1],
  ])('after %s', async (_name, answers, status, count) => {
    const { agent, action, requests } = await propose({ amount: 5 }, answers);
    expect((await agent.settled(action)).status).toBe(status);
    const body = `amount=500&charge=${action.args.charge}&metadata%5Bapproval_id%5D=${action.id}`;
    expect(requests).toMatchObject(Array(count).fill({ key: action.id, body }));
  });

  it('waits for as long as Retry-After asks', async () => {
    const busy = error(429, 'api_error', { 'retry-after': '3' });
    const { agent, action, requests } = await propose({ amount: 5 }, [busy]);
    expect((await agent.settled(action)).status).toBe('executed');
    expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(3000);
  });

  it('holds the sample in the docs', async () => {
    const [, sample] = /### The body\n.*?```yaml\n(.*?)```/s.exec(await read('docs/execution.md'));
    expect(await read('examples/stripe.yaml')).toContain(sample.replaceAll(/^(?=.)/gm, ' '.repeat(8)));
  });
});
