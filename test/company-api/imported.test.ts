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
  const { job: _job, ...plain } = policy.tools.startExport.run.http;
  const like = (http, check) => ({
    ...policy.tools.startExport,
    run: { http: { ...plain, ...http } },
    check,
  });
  const checkWith = (foundWhen) => ({ ...policy.tools.startExport.check, foundWhen });
  Object.assign(policy.tools, {
    noJob: like({}),
    onlyAccepts: like({ job: false }),
    badCondition: like({ job: { doneWhen: 'response.body.precent == 100', within: '2s' } }),
    strict: like({ job: { failedWhen: 'has(response.body.error)' } }),
    listed: like({}, checkWith('size(result) > 0')),
    badCheck: like({ job: false, failedWhen: 'response.body.nothing' }, checkWith('result[args.body.name]')),
  });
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
  await until('it has been refused a token twice', () => billing.tokensRefused >= 2);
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
  expect([status, receipt.attempts.at(-1).error]).toEqual(['unknown', 'job_elsewhere']);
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

async function started(tool, kind, answer) {
  const name = unique(kind);
  const action = await approved(tool, { body: { name } });
  await until('it has been sent', () => sent('POST', name).length > 0);
  billing.exports.set(name, answer);
  return { name, action };
}

const failure = { error: 'insufficient funds' };
const seeOther = (target) => (json) => {
  const name = unique('result');
  billing.exports.set(name, target);
  json(303, {}, { location: `/v2/exports/${name}` });
};

test.concurrent.each([
  [
    'a 201 that names a job',
    'startExport',
    'azure',
    { status: 'Failed' },
    'job_failed',
    { status: 'Failed' },
  ],
  ['a job that answers 400', 'startExport', 'export', (json) => json(400, failure), 'job_failed', failure],
  [
    'a 400 that failedWhen would take for no effect',
    'strict',
    'export',
    (json) => json(400, failure),
    'job_failed',
    failure,
  ],
  ['a 303 to a failure', 'startExport', 'export', seeOther(failure), 'job_failed', failure],
  ['a failed job that a check would find', 'listed', 'export', failure, 'job_failed', failure],
  ['a 202 with no link', 'startExport', 'unnamed', undefined, 'job_not_named', { queued: 1 }],
  ['a failed job of a tool with no job', 'noJob', 'export', failure, 'job_failed', failure],
  [
    'a condition in error',
    'badCondition',
    'export',
    { percent: 100 },
    'job_condition_error',
    { percent: 100 },
  ],
])('%s is unknown, with the answer kept', async (_what, tool, kind, answer, error, result) => {
  const { status, receipt, ...action } = await agent.settled((await started(tool, kind, answer)).action);
  // Tokens are short here, so an earlier attempt may have been refused.
  expect([status, receipt.attempts.at(-1).error, action.result]).toEqual(['unknown', error, result]);
});

test.concurrent.each([
  ['a job of a tool with no job', 'noJob', 'export', { status: 'succeeded' }, 'The call ran.'],
  ['a 303 to a result', 'startExport', 'export', seeOther({ rows: 3 }), 'The call ran.'],
  ['a 202 with no link and no job', 'noJob', 'unnamed', undefined, 'may not have finished'],
  ['a 202 with job: false', 'onlyAccepts', 'unnamed', undefined, 'may not have finished'],
  ['an effect in a list', 'listed', 'mute', [{ id: 1 }], 'a read has found'],
])('%s is executed', async (_what, tool, kind, answer, words) => {
  const { action } = await started(tool, kind, answer);
  expect((await reaches(action, 'executed')).message).toContain(words);
});

test('an error in an expression is logged, without its values', async () => {
  const { name, action } = await started('badCheck', 'unnamed', {});
  expect((await agent.settled(action)).message).toContain('failedWhen gave an error');
  const { log } = gate.process('executor');
  expect(log).toContain('job.doneWhen: no such key at precent');
  expect(log).toContain('failedWhen: no such key at nothing');
  expect(log).toContain('check.foundWhen: no such key at result[args.body.name]');
  expect(log).not.toContain(name);
});

test('nothing is kept of an erased action, or sent for it by an executor that has missed its end', async () => {
  const { name, action } = await started('startExport', 'mute', undefined);
  await agent.settled(action);
  const rowOf = async (sql) =>
    (await sql('SELECT doc, lanes FROM executor.runs WHERE id = $1', [action.id]))[0];
  // Only the record of the action's end can empty a run that is not due.
  const { doc } = await gate.asOwner(['executor'], async (sql) => {
    await sql(`UPDATE executor.runs SET due = now() + interval '1 day' WHERE id = $1`, [action.id]);
    return rowOf(sql);
  });
  await ok(gate.root.post(action, 'resolution', { outcome: 'failed' }));
  await ok(gate.root.send('POST', '/v1/audit/erasures', { action: action.id }));
  await sleep(500);

  const reads = sent('GET', name).length;
  await gate.asOwner(['executor'], async (sql) => {
    expect(await rowOf(sql)).toEqual({ doc: null, lanes: '' });
    await sql(`UPDATE executor.runs SET due = now(), doc = $2, lanes = 'a' WHERE id = $1`, [action.id, doc]);
  });
  await sleep(1500);
  expect(sent('GET', name)).toHaveLength(reads);
}, 120_000);

test('the log verifies, and holds no secret or token', async () => {
  await gate.anchor();
  expect((await gate.cli(['audit', 'verify'])).code).toBe(0);
  const written = (await gate.cli(['audit', 'export', '--whole'])).stdout + gate.process('executor').log;
  expect(billing.tokens.size).toBeGreaterThan(3);
  expect([billing.secret, ...billing.tokens].filter((secret) => written.includes(secret))).toEqual([]);
});
