// What the second release added to the stores. One embedded gate is enough: the first release's test takes every
// migration through Postgres and Kafka.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { Client, ok, reply, runCli, sha256, TestGate, unique, until } from '../support/index.ts';
import { filesHolding, newMarker } from '../support/remains.ts';
import { bundleOf, releases } from './release.ts';

const release = releases.second;
const gate = new TestGate('dev', {}, bundleOf(release));
const releasedCli = (args, env = {}) => runCli(args, { ...gate.env, ...env }, gate.dir, bundleOf(release));

const job = { starts: 0, reads: 0, status: 'running' };
const jobServer = createServer(({ method }, response) => {
  job[method === 'POST' ? 'starts' : 'reads']++;
  if (method === 'POST') response.writeHead(202, { location: '/jobs/1' }).end();
  else reply(response, { status: 200, body: { status: job.status } });
});

async function releasedPolicy() {
  const policy = parse(await readFile(join(release, 'examples/refunds.yaml'), 'utf8'));
  const write = (url, rule, more) => ({
    risk: 'write',
    run: { http: { method: 'POST', url, ...more } },
    rules: [{ id: 'only', verdict: 'allow', reason: 'a reason', ...rule }],
  });
  const shop = '${SHOP_URL}/notes';
  Object.assign(policy.tools, {
    save_note: write(shop),
    held_note: write(shop),
    send_reminder: write(shop, { verdict: 'ask', remember: { for: '1h', by: 'context.runId', max: 2 } }),
    restart: write(shop, {
      verdict: 'ask',
      reviewers: ['support', 'finance'],
      emergency: { roles: ['oncall'] },
    }),
    export_books: write(`http://127.0.0.1:${jobServer.address().port}/exports`, {}, { job: { every: '1s' } }),
  });
  return stringify(policy);
}

let second, agent, support, finance, oncall, left, halts, standing, log;

const forgotten = newMarker();

/** Runs a call whose text is indexed, and long enough to be compressed, and erases it. */
async function runAndErase(marker) {
  const action = await agent.propose('save_note', { text: `${marker} ${'and so on '.repeat(3000)}` });
  await ok(gate.root.send('POST', '/v1/audit/erasures', { action: action.id }));
  return action;
}

const isInNoFile = (marker) =>
  expect.poll(() => filesHolding(gate.dir, marker), { timeout: 30_000, interval: 1000 }).toEqual([]);

const remind = () => agent.propose('send_reminder', { text: unique('text') }, { runId: 'one-session' });
const vote = (person, action, more) =>
  ok(person.post(action, 'votes', { decision: 'approve', payloadHash: action.payloadHash, ...more }));
const askToAdd = (id, ...roles) =>
  ok(gate.root.send('POST', '/v1/principals', { id, kind: 'person', roles }));
const readStanding = () =>
  Promise.all(
    ['remembered', 'emergencies', 'halts', 'principals'].map(
      async (list) => (await ok(gate.root.send('GET', `/v1/${list}`))).items,
    ),
  );

async function hire(role) {
  const change = await askToAdd(`${role}-lead`, role);
  await vote(second, change);
  return new Client(gate.url, `${role}-lead`, change.token);
}

async function leaveActions() {
  const remembered = await remind();
  await vote(support, remembered, { remember: true });
  const emergency = await agent.propose('restart', { text: 'restart' });
  await vote(oncall, emergency, { emergency: true, comment: 'The shop is down' });
  const ended = { remembered, covered: await remind(), emergency };
  await Promise.all(Object.values(ended).map((action) => agent.settled(action)));

  const open = {
    change: await askToAdd('newcomer', 'support'),
    halted: await ok(agent.submit({ tool: 'held_note', args: { text: 'halted' } })),
    job: await ok(agent.submit({ tool: 'export_books', args: {} })),
  };
  await until('the halt holds it', async () => (await agent.read(open.halted)).status === 'approved');
  await until('the job is being followed', () => job.reads > 1);
  const read = async ([name, action]) => [name, { ...(await gate.root.read(action)), token: action.token }];
  return Object.fromEntries(await Promise.all(Object.entries({ ...ended, ...open }).map(read)));
}

beforeAll(async () => {
  await once(jobServer.listen(0, '127.0.0.1'), 'listening');
  const token = randomBytes(16).toString('hex');
  Object.assign(gate.env, { SECONDKEY_TWO_ADMINS: 'true', SECONDKEY_ADMINS: `second=${sha256(token)}` });
  await gate.open({ policy: await releasedPolicy() });
  second = new Client(gate.url, 'second', token);
  agent = await gate.root.addPrincipal({ id: 'support-agent', kind: 'agent' });
  [support, finance, oncall] = await Promise.all(['support', 'finance', 'oncall'].map(hire));
  // That release took the last two, which stop nothing.
  const scopes = [{ tool: 'held_note' }, { tool: 'save_not' }, { agent: 'support-lead' }];
  halts = await Promise.all(
    scopes.map((scope) => ok(gate.root.send('POST', '/v1/halts', { reason: 'an upgrade', ...scope }))),
  );
  await runAndErase(forgotten);
  left = await leaveActions();
  await Promise.all(Object.values(left).map((action) => gate.logged(action)));
  await writeFile(
    join(gate.dir, 'before.proof.json'),
    JSON.stringify(await ok(gate.root.send('GET', `/v1/actions/${left.covered.id}/proof`))),
  );
  [standing, log] = await Promise.all([readStanding(), gate.log()]);

  await gate.kill();
  expect(filesHolding(gate.dir, forgotten)).not.toEqual([]);
  await gate.upgrade();
}, 400_000);

afterAll(async () => {
  await gate.close();
  jobServer.close().closeAllConnections();
});

it('every action, remembered approval, emergency, halt and principal reads as it was left', async () => {
  expect(left).toMatchObject({
    covered: { status: 'executed', coveredBy: [{ voter: support.id, use: 1 }] },
    emergency: { status: 'executed', votes: [{ by: oncall.id, emergency: true }] },
    change: { status: 'pending' },
    halted: { status: 'approved' },
    job: { status: 'executing' },
  });
  for (const { token: _token, message: _message, ...action } of Object.values(left))
    expect(await gate.root.read(action)).toMatchObject(action);
  expect(standing.map(({ length }) => length)).toEqual([1, 1, 3, 6]);
  // Each start of `dev` makes the admin a sign-in link, which is a revision.
  const unrevised = standing.map((items) => items.map(({ revision: _revision, ...item }) => item));
  expect(await readStanding()).toMatchObject(unrevised);
});

it('a remembered approval covers what is left of its count', async () => {
  expect(await remind()).toMatchObject({ status: 'executed', coveredBy: [{ voter: support.id, use: 2 }] });
  const next = await remind();
  expect(next.status).toBe('pending');
  await ok(agent.post(next, 'cancel'));
});

it('an emergency approval is reviewed by the seats that it skipped', async () => {
  for (const person of [support, finance])
    await ok(person.post(left.emergency, 'emergency-review', { decision: 'acknowledge' }));
  expect((await ok(gate.root.send('GET', '/v1/emergencies'))).items).toEqual([]);
});

it('a change still waits for the second admin', async () => {
  const newcomer = new Client(gate.url, 'newcomer', left.change.token);
  expect((await gate.root.approve(left.change)).body.code).toBe('conflict_of_interest');
  expect((await newcomer.send('GET', '/v1/me')).status).toBe(401);
  expect((await vote(second, left.change)).status).toBe('executed');
  expect(await ok(newcomer.send('GET', '/v1/me'))).toMatchObject({ roles: ['support'] });
});

it('a job is followed to its end, and not started again', async () => {
  job.status = 'succeeded';
  expect(await agent.settled(left.job)).toMatchObject({
    status: 'executed',
    result: { status: 'succeeded' },
  });
  expect(job.starts).toBe(1);
});

it('each halt holds what it held, and can be lifted', async () => {
  expect((await agent.propose('save_note', {})).status).toBe('executed');
  expect(gate.shop.callsWith('halted')).toEqual([]);
  for (const { id } of halts) await ok(gate.root.send('DELETE', `/v1/halts/${id}`));
  expect((await agent.settled(left.halted)).status).toBe('executed');
  expect(gate.shop.callsWith('halted')).toHaveLength(1);
});

it("the release's SDK proposes, and its CLI approves", async () => {
  const { Secondkey } = createRequire(join(release, 'package.json'))('secondkey/sdk');
  const call = { tool: 'issue_refund', args: { orderId: gate.shop.addOrder(), amount: 42 } };
  const { id } = await new Secondkey({ url: gate.url, token: agent.token }).propose(call, { key: 'sdk' });
  await agent.read({ id }, '?wait=30&until=pending');
  expect(
    await releasedCli(['actions', 'approve', id, '--wait', '30'], { SECONDKEY_TOKEN: support.token }),
  ).toMatchObject({ code: 0, stdout: expect.stringContaining('executed') });
});

it('what the release erased leaves the files', () => isInNoFile(forgotten));

it('so does what is erased now, though the gate is killed first', async () => {
  const marker = newMarker();
  await runAndErase(marker);
  await gate.kill();
  expect(filesHolding(gate.dir, marker)).not.toEqual([]);
  await gate.start();
  await isInNoFile(marker);
});

it("the log goes on unchanged, and verifies, as does the release's proof", async () => {
  await Promise.all((await gate.root.list()).items.map((action) => gate.logged(action)));
  await gate.anchor();
  expect((await gate.log()).slice(0, log.length)).toEqual(log);
  const verify = ['audit', 'verify', '--json'];
  const checks = [gate.cli(verify), gate.cli([...verify, 'before.proof.json'])];
  for (const { stdout } of await Promise.all(checks))
    expect(JSON.parse(stdout)).toMatchObject({ valid: true });
});

it('a call that the release began, or that its vote covers, has a proof', async () => {
  const covered = (await agent.list('?tool=send_reminder&status=executed')).items;
  for (const { id } of [left.halted, left.job, left.change, ...covered]) {
    const proof = await ok(gate.root.send('GET', `/v1/actions/${id}/proof`));
    await writeFile(join(gate.dir, 'after.proof.json'), JSON.stringify(proof));
    const { stdout } = await gate.cli(['audit', 'verify', '--json', 'after.proof.json']);
    expect(JSON.parse(stdout)).toMatchObject({
      valid: true,
      story: { actions: [{ id, status: 'executed' }] },
    });
  }
  expect(covered).toHaveLength(3);
});

it("the release's verifier refuses the steps that it cannot read", async () => {
  expect(await releasedCli(['audit', 'verify'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('does not start as proposed'),
  });
});

it("policy history has the release's versions, and takes the upgrade for no change", async () => {
  const versions = (await gate.log())
    .filter(({ statement }) => statement.type === 'secondkey.policy.v1')
    .map(({ statement }) => statement.subject);
  const changes = JSON.parse((await gate.cli(['policy', 'history', '--json'])).stdout);
  expect(new Set(changes.map(({ version }) => version))).toEqual(new Set(versions));
  expect(changes.filter(({ diff }) => !diff)).toEqual([]);
});
