import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { ok, runCli, TestGate, unique, until } from '../support/index.ts';
import { scan, startBilling, tokenSeconds } from './billing.ts';

const gate = new TestGate('dev');
let billing, imported, agent, reviewer;

beforeAll(async () => {
  billing = await startBilling();
  imported = await runCli(['openapi', 'import', join(import.meta.dirname, 'billing.yaml')], {}, '.');
  // What its owner then adds.
  const policy = parse(imported.stdout);
  Object.assign(policy.tools.changeInvoice, {
    facts: { invoice: { url: '${BILLING_URL}/invoices/{id}', credentials: 'machine' } },
  });
  policy.tools.startExport.check = {
    tool: 'getExport',
    args: { name: 'args.body.name' },
    foundWhen: "result.status == 'succeeded'",
  };
  Object.assign(gate.env, billing.env);
  await gate.open({ policy: stringify(policy) });
  agent = await gate.root.addPrincipal({ id: 'billing-agent', kind: 'agent' });
  reviewer = await gate.root.addPrincipal({ id: 'billing-lead', kind: 'person', roles: ['reviewer'] });
});
afterAll(() => Promise.all([gate.close(), billing.stop()]));

const read = async (tool, args) => agent.settled(await agent.propose(tool, args));
const approved = async (tool, args) => ok(reviewer.approve(await agent.propose(tool, args)));
const sent = (method, mark = '') =>
  billing.requests.filter((each) => each.method === method && (each.path + each.body).includes(mark));
const reaches = (action, status) =>
  until(`it is ${status}`, async () => [await agent.read(action)].find((now) => now.status === status));

async function change(cents) {
  const { result } = await read('getInvoice', { id: 'inv-1' });
  return agent.propose('changeInvoice', {
    id: 'inv-1',
    'If-Match': result.headers.etag,
    body: { contact: 'b@example.com', cents, note: null },
  });
}

test('the import names what it left out', () => {
  expect(imported.code).toBe(0);
  expect(imported.stderr).toMatch(
    /^left out: putScan \(PUT \S+\): its body is multipart.*\n7 tools, 1 left out, 0 warnings\n$/,
  );
});

test('reads send only the parameters that were given, and their answers arrive whole', async () => {
  expect((await read('listInvoices', {})).result).toEqual([billing.invoice]);
  await read('listInvoices', { state: 'open', tag: ['a&b', 'c d'], years: [2025, 2026] });
  expect(sent('GET').map(({ path }) => path)).toEqual([
    '/v2/invoices',
    '/v2/invoices?state=open&tag=a%26b&tag=c%20d&years=2025%2C2026',
  ]);
  expect((await read('getScan', { id: 'inv-1' })).result).toEqual({
    contentType: 'image/png',
    base64: scan.toString('base64'),
  });
});

test('a patch runs once, though its token expired during the review', async () => {
  const action = await change(250);
  expect(action).toMatchObject({
    summary: 'Change an invoice: id inv-1, contact b@example.com',
    facts: { invoice: { cents: 100 } },
  });
  await sleep(tokenSeconds * 1000);
  expect(await agent.settled(await ok(reviewer.approve(action)))).toMatchObject({
    status: 'executed',
    result: { cents: 250 },
  });
  expect(sent('PATCH')).toMatchObject([
    { headers: { 'content-type': 'application/merge-patch+json', 'x-idempotency-key': action.id } },
  ]);
});

test('a token that ends before its time costs a 401 and no second effect', async () => {
  const action = await change(300);
  billing.revoked = new Set(billing.tokens);
  expect((await agent.settled(await ok(reviewer.approve(action)))).status).toBe('executed');
  expect(sent('PATCH', '300')).toHaveLength(1);
});

test('an approved call waits out the token endpoint', async () => {
  billing.isIssuing = false;
  billing.revoked = new Set(billing.tokens);
  const action = await approved('voidInvoices', { body: ['inv-1'] });
  await sleep(3000);
  billing.isIssuing = true;
  const { status, receipt } = await agent.settled(action);
  expect([status, receipt.attempts.at(-2).error]).toEqual(['executed', 'token_503']);
  expect(sent('DELETE')).toMatchObject([{ body: '["inv-1"]' }]);
});

test.each([
  [{ contact: '.a@example.com' }, {}, 'must match pattern'],
  [{ contact: 'a@example.com', cents: 0 }, {}, 'must be > 0'],
  [{ contact: 'a@example.com' }, { 'If-Match': 'a\r\nHost: b' }, 'goes into a header'],
])('the body %j with %j is blocked', async (body, more, words) => {
  const action = await agent.propose('changeInvoice', { id: 'inv-1', 'If-Match': '*', body, ...more });
  expect(action).toMatchObject({ code: 'invalid_args', reason: expect.stringContaining(words) });
});

test('a job is followed to its end, through new tokens and a kill', async () => {
  const name = unique('export');
  const action = await approved('startExport', { body: { name, columns: ['id', 'cents'] } });
  await until('it has been looked at', () => sent('GET', name).length > 0);
  await gate.kill();
  await gate.start();
  expect((await agent.read(action)).status).toBe('executing');
  billing.exports.set(name, { status: 'succeeded', rows: 1 });
  expect(await agent.settled(action)).toMatchObject({
    status: 'executed',
    result: { rows: 1 },
    receipt: { source: 'job' },
  });
  expect(sent('POST', name)).toMatchObject([{ body: `columns=id&columns=cents&name=${name}` }]);
});

test('a job that fails is not said to have had no effect', async () => {
  const name = unique('export');
  const action = await approved('startExport', { body: { name } });
  await until('it has started', () => billing.exports.has(name));
  billing.exports.set(name, { status: 'failed' });
  expect(await agent.settled(action)).toMatchObject({
    status: 'unknown',
    result: { status: 'failed' },
    message: expect.stringContaining('may have acted'),
  });
});

test('a job on another origin is not followed', async () => {
  const { status, receipt } = await agent.settled(
    await approved('startExport', { body: { name: unique('elsewhere') } }),
  );
  expect([status, receipt.attempts[0].error]).toEqual(['unknown', 'job_elsewhere']);
});

test('a lost answer is settled once its effect is found, and is never sent again', async () => {
  const name = unique('mute');
  const action = await agent.settled(await approved('startExport', { body: { name } }));
  await until('the check has looked twice', () => sent('GET', name).length > 1);
  expect((await agent.read(action)).status).toBe('unknown');
  billing.exports.set(name, { status: 'succeeded' });
  expect(await reaches(action, 'executed')).toMatchObject({
    message: expect.stringContaining('a read has found'),
    receipt: { source: 'check' },
  });
  expect(sent('POST', name)).toHaveLength(1);
});

test('the log verifies, and holds no secret or token', async () => {
  await gate.anchor();
  expect((await gate.cli(['audit', 'verify'])).code).toBe(0);
  const written = (await gate.cli(['audit', 'export'])).stdout + gate.process('executor').log;
  expect(billing.tokens.size).toBeGreaterThan(3);
  expect([billing.secret, ...billing.tokens].filter((secret) => written.includes(secret))).toEqual([]);
});
