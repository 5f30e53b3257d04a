import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Secondkey } from '@secondkey/sdk';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ok, ruleOf, TestGate, until } from './support/index.ts';

const gate = new TestGate('dev');
const { shop } = gate;
beforeAll(async () => {
  await gate.open();
  await gate.setPolicy(({ tools }) => {
    tools.wipe = { risk: 'write', run: 'agent', irreversible: 'Gone for good' };
  });
});
afterAll(() => gate.close());

// On a busy machine, a restart of the gate outlasts the default patience.
const clientOf = ({ token }) => new Secondkey({ url: gate.url, token, retryForMs: 60_000 });
const change = (admin, { id }, body) => admin.send('PATCH', `/v1/principals/${id}`, body);

describe('many votes at once', () => {
  test('each counts or is refused by itself, in order', async () => {
    const [{ agent, support }, strangers] = await Promise.all([gate.team(), gate.team()]);
    const refunds = await Promise.all(Array.from({ length: 10 }, () => agent.refund(shop.addOrder(), 42)));
    const [stale, ...good] = refunds;
    const others = [await agent.propose('wipe', {}), await strangers.agent.refund(shop.addOrder(), 42)];
    const sent = [{ ...stale, payloadHash: good[0].payloadHash }, ...good, ...others];

    const items = await clientOf(support).voteMany(sent, { decision: 'approve' });
    expect(items.map(({ id }) => id)).toEqual(sent.map(({ id }) => id));
    expect(items.map(({ action, problem }) => problem?.code ?? action.status)).toEqual([
      'payload_changed',
      ...good.map(() => 'approved'),
      'decide_singly',
      'not_found',
    ]);
    for (const action of good) await agent.settled(action);
    expect(refunds.map(({ args }) => shop.effectsWith(args.orderId).length)).toEqual([
      0,
      ...good.map(() => 1),
    ]);
    await expect(
      clientOf(support).voteMany(Array(201).fill(stale), { decision: 'reject' }),
    ).rejects.toMatchObject({ status: 400 });
  });

  test('the CLI votes on the arguments that stand in the file', async () => {
    const { agent, support } = await gate.team();
    for (const amount of [42, 43]) await agent.refund(shop.addOrder(), amount);
    const { stdout } = await gate.cli(['actions', 'list', '--mine', '--json', '--token', support.token]);
    writeFileSync(join(gate.dir, 'list.json'), stdout.replace('"amount": 43', '"amount": 4'));
    const decided = await gate.cli([
      'actions',
      'decide',
      'reject',
      join(gate.dir, 'list.json'),
      '--token',
      support.token,
    ]);
    expect(decided).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/rejected\n.*refused: That is not/),
    });
  });
});

describe('a list', () => {
  let team, kettle, lamp;
  const found = async (query) =>
    (await team.support.list(`?${new URLSearchParams(query)}`)).items
      .map(({ id }) => (id === kettle.id ? 'kettle' : 'lamp'))
      .join();

  beforeAll(async () => {
    team = await gate.team();
    const refund = (id, amount, reason, runId) =>
      team.agent.propose('issue_refund', { orderId: shop.addOrder({ id }), amount, reason }, { runId });
    kettle = await refund('ord1001', 42, 'Leaks\nBadly: 水壶漏水', 'run-77');
    lamp = await refund('ord2002', 30, 'Café lamp', 'run-88');
    await ok(team.colleague.reject(lamp, 'Needs a photo'));
  });

  test.each([
    [{ q: 'badly REFUND' }, 'kettle'],
    [{ q: 'leaks lamp' }, ''],
    [{ q: '1001' }, 'kettle'],
    [{ q: 'cafe\u0301' }, 'lamp'],
    [{ q: '漏水' }, 'kettle'],
    [{ q: 'money leaves' }, 'lamp,kettle'],
    [{ q: 'photo' }, 'lamp'],
    [{ q: '77' }, ''],
    [{ q: 'ord100' }, ''],
    [{ q: 'ord100*' }, 'kettle'],
    [{ q: '$42.00' }, 'kettle'],
    [{ q: '"leaks badly"' }, 'kettle'],
    [{ q: '"badly leaks"' }, ''],
    [{ q: '"run-77"' }, 'kettle'],
    [{ q: 'run-77' }, 'kettle'],
    [{ q: "' & !(:*" }, ''],
    [{ runId: 'run-88' }, 'lamp'],
    [{ runId: 'run' }, ''],
    [{ decidedBy: 'Support-Deputy', tool: 'issue_refund' }, 'lamp'],
    [{ decidedBy: 'support-lead' }, ''],
    [{ to: '2020-01-01' }, ''],
  ])('with %j has %j', async (query, expected) => expect(await found(query)).toBe(expected));

  test('finds an id only from its start, and a period by date or time', async () => {
    expect(await found({ q: kettle.id.slice(0, 14) })).toBe('kettle');
    expect(await found({ q: kettle.id.slice(8, 24) })).toBe('');
    expect(await found({ from: kettle.createdAt.slice(0, 10), to: lamp.createdAt.slice(0, 10) })).toBe(
      'lamp,kettle',
    );
    expect([await found({ from: lamp.createdAt }), await found({ to: lamp.createdAt })]).toEqual([
      'lamp',
      'kettle',
    ]);
    expect((await team.support.send('GET', '/v1/actions?from=yesterday')).body.detail).toContain(
      'expected a date',
    );
  });
});

test("a voter's lost role opens their seat again, and the call then runs on another's vote", async () => {
  const { agent, admin, support, colleague, finance } = await gate.team();
  const action = await agent.refund(shop.addOrder(), 450);
  await ok(support.approve(action));
  await ok(change(admin, support, { roles: [] }));
  expect(await ok(finance.send('GET', `/v1/actions/${action.id}/outlook`))).toMatchObject({
    lapsed: [support.id],
  });
  expect((await ok(finance.approve(action))).status).toBe('pending');
  expect((await colleague.list('?awaiting=me')).items).toMatchObject([{ id: action.id }]);
  await ok(colleague.approve(action));
  await gate.logged(await agent.settled(action));
  expect((await agent.read(action)).status).toBe('executed');
  await gate.anchor();
  expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
});

test('a change to a principal that has moved on is refused', async () => {
  const { admin, support } = await gate.team();
  await ok(change(admin, support, { disabled: true, ifRevision: 1 }));
  expect((await change(admin, support, { disabled: false, ifRevision: 1 })).body.code).toBe(
    'principal_changed',
  );
});

test('a halt that would stop nothing is refused, with the cause and a near name', async () => {
  const { admin, agent, support } = await gate.team();
  const alone = await gate.root.addPrincipal({
    id: 'alone',
    kind: 'person',
    roles: ['admin'],
    tenant: 'no-agents',
  });
  expect((await agent.propose('issue_refnd', {})).code).toBe('unknown_tool');
  for (const [by, scope, status, detail] of [
    [admin, { tool: 'issue_refnd' }, 404, 'Did you mean "issue_refund"?'],
    [admin, { tool: 'Issue_refund' }, 404, 'Did you mean "issue_refund"?'],
    [admin, { tool: 'isue_*' }, 404, 'Did you mean "issue_*"?'],
    [admin, { agent: 'suport-agent' }, 404, 'Did you mean "support-agent"?'],
    [admin, { agent: support.id }, 404, 'names a person'],
    [admin, { agent: 'finance-*' }, 404, 'names a person'],
    [admin, { tenant: 'default' }, 400, 'tenant'],
    [alone, { agent: agent.id }, 404, 'No agent of the tenant no-agents'],
    [alone, {}, 404, 'has no agent'],
    [support, { tool: 'issue_refnd' }, 403, 'admin'],
  ] as const) {
    expect(await by.send('POST', '/v1/halts', { reason: 'Drill', ...scope })).toMatchObject({
      status,
      body: { detail: expect.stringContaining(detail) },
    });
  }
  expect((await ok(admin.send('GET', '/v1/halts'))).items).toEqual([]);
});

test('a halt on patterns holds what they match until it is lifted', async () => {
  const { admin, agent } = await gate.team();
  const lift = await admin.halt({ tool: 'issue_*', agent: 'Support-*' });
  const args = { orderId: gate.shop.addOrder(), amount: 5 };
  const action = await ok(agent.submit({ tool: 'issue_refund', args }, { query: '?wait=1' }));
  expect((await agent.propose('save_note', {})).status).toBe('executed');
  expect([action.final, gate.shop.callsWith(args.orderId)]).toEqual([false, []]);
  await lift();
  expect((await agent.settled(action)).status).toBe('executed');
});

test('the agent is told of the halt that holds its call up', async () => {
  const { agent, admin } = await gate.team();
  await ok(admin.send('POST', '/v1/halts', { reason: 'The ledger is off' }));
  const { id } = await ok(
    agent.submit({ tool: 'issue_refund', args: { orderId: shop.addOrder(), amount: 5 } }),
  );
  await until('it is told', async () =>
    (await agent.read({ id })).message.endsWith('team-admin has halted it: The ledger is off.'),
  );
});

test('a change of policy blocks, asks again or leaves alone each call that waits, across a restart', async () => {
  const { agent, support, finance } = await gate.team();
  const refund = (amount) => agent.refund(shop.addOrder(), amount);
  const [over, grown, untouched] = [await refund(450), await refund(200), await refund(42)];
  const waiter = clientOf(agent).wait(grown.id);
  const stricter = (policy) => {
    ruleOf(policy, 'hard-limit').when = 'args.amount > 300';
    const rule = { id: 'audit', when: 'args.amount > 100', verdict: 'ask', reviewers: ['finance'] };
    policy.tools.issue_refund.rules.push({ ...rule, reason: 'finance looks too' });
  };
  await gate.setPolicy(stricter);
  await gate.stop();
  await gate.start();

  expect(await agent.settled(over)).toMatchObject({
    code: 'policy_rule',
    recheck: { rules: expect.arrayContaining([expect.objectContaining({ id: 'hard-limit' })]) },
  });
  const { supersededBy, message } = await agent.settled(grown);
  expect(message).toContain('finance looks too');
  const again = await agent.read({ id: supersededBy }, '?wait=30&until=pending');
  expect((await support.list('?awaiting=me')).items.map(({ id }) => id)).toEqual([untouched.id, again.id]);
  for (const reviewer of [support, finance]) await ok(reviewer.approve(again));
  expect(await waiter).toMatchObject({ id: again.id, status: 'executed' });
  expect((await agent.read(untouched)).revision).toBe(untouched.revision);

  await gate.logged(await agent.read(again));
  await gate.anchor();
  expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
});
