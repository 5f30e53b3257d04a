import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openEmbedded } from '../packages/runtime/src/database/embedded.ts';
import { migrate } from '../packages/runtime/src/database/migrate.ts';
import { migrations } from '../services/approval/src/core/migrations.ts';
import { createEnrolments } from '../services/approval/src/sign-in/enrolments.sql.ts';
import { Client, ok, TestGate, unique, until } from './support/index.ts';

const policy = `
version: 1
defaults: { reviewers: [agent.owner] }
tools:
  run:
    risk: write
    run: agent
    editorMayApprove: "true"
    rules:
      - { id: routine, when: '!has(args.prod)', verdict: ask, reason: routine, remember: { for: 1h } }
      - id: prod
        when: has(args.prod)
        verdict: ask
        reason: production
        reviewers: [sre]
        emergency: { roles: [sre] }
  read:
    risk: read
    run: agent
    rules:
      - { id: intern, when: 'has(agent.owner) && agent.owner == "eli"', verdict: block, reason: not eli }
  credit:
    risk: draft
    run: { http: { method: POST, url: "\${SHOP_URL}/credits" } }
`;

const gate = new TestGate('dev');
beforeAll(() => gate.open({ policy }));
afterAll(() => gate.close());

/** Dana holds the second person's role too, and Eli holds none. */
async function team() {
  const tenant = unique('tenant');
  const add = (id, kind, more) => gate.root.addPrincipal({ id, kind, tenant, ...more });
  const admin = await add('boss', 'person', { roles: ['admin'] });
  const [dana, eli, sam] = await Promise.all([
    add('dana', 'person', { roles: ['sre'] }),
    add('eli', 'person'),
    add('sam', 'person', { roles: ['sre'] }),
  ]);
  const danas = await add('danas', 'agent', { owner: 'DANA' });
  const elis = await add('elis', 'agent', { owner: 'eli' });
  const change = (id, changes) => admin.send('PATCH', `/v1/principals/${id}`, changes);
  return { add, admin, dana, eli, sam, danas, elis, change };
}

const claim = (agent, action) => agent.post(action, 'claim', { nonce: unique('a-nonce-that-is-long') });
const idsOf = async (client, query = '') => (await client.list(query)).items.map(({ id }) => id);

test('an owner with no role decides and remembers their own seat, which nobody else sees', async () => {
  const { admin, dana, eli, elis, danas } = await team();
  const stream = await dana.follow();
  const action = await elis.propose('run', { command: 'private' }, { onBehalfOf: 'Eli' });
  expect(action).toMatchObject({ status: 'pending', owner: 'eli' });
  expect(await idsOf(eli, '?awaiting=me')).toEqual([action.id]);
  expect((await eli.send('GET', '/v1/counts')).body.awaiting).toBe(1);
  expect(await idsOf(admin)).toEqual([action.id]);
  expect((await admin.approve(action)).body.code).toBe('not_a_reviewer');
  for (const query of ['', '?q=private', '?agent=elis', `?q=${action.id}`])
    expect(await idsOf(dana, query)).toEqual([]);
  expect((await dana.send('GET', `/v1/actions/${action.id}`)).status).toBe(404);
  expect((await dana.approve(action)).status).toBe(404);

  await ok(
    eli.post(action, 'votes', { decision: 'approve', payloadHash: action.payloadHash, remember: true }),
  );
  await ok(claim(elis, action));
  const next = await elis.propose('run', { command: 'again' }, { onBehalfOf: 'eli' });
  expect(next).toMatchObject({ status: 'approved', coveredBy: [{ voter: 'eli' }] });
  await ok(claim(elis, next));
  expect((await eli.send('GET', '/v1/remembered')).body.items).toHaveLength(1);
  expect((await dana.send('GET', '/v1/remembered')).body.items).toEqual([]);

  const own = await danas.propose('run', {});
  await until("Dana's own call is streamed", () => stream.events.some((each) => each.action.id === own.id));
  stream.close();
  expect(stream.events.filter((each) => each.action.agent === 'elis')).toEqual([]);
});

test("an owner fills no other seat on their own agent's call", async () => {
  const { dana, sam, danas } = await team();
  const action = await danas.propose('run', { prod: true });
  const { id, payloadHash } = action;
  expect(await idsOf(dana, '?awaiting=me')).toEqual([]);
  expect(await idsOf(sam, '?awaiting=me')).toEqual([id]);
  for (const more of [{}, { emergency: true, comment: 'now' }, { decision: 'edit', args: { prod: 1 } }]) {
    const { body } = await dana.post(action, 'votes', { decision: 'approve', payloadHash, ...more });
    expect(body.code).toBe('conflict_of_interest');
  }
  const batch = await dana.send('POST', '/v1/votes', { votes: [{ id, payloadHash, decision: 'approve' }] });
  expect(batch.body.items[0].problem.code).toBe('conflict_of_interest');
  const edited = await ok(dana.edit(await danas.propose('run', {}), { prod: true }));
  expect(await dana.read(edited, '?wait=30&until=pending')).toMatchObject({ status: 'pending', votes: [] });
  await ok(dana.post(edited, 'cancel'));

  await ok(sam.approve(action));
  await ok(claim(danas, action));
});

test('a change of owner ends the token that the old owner holds, and the calls that wait', async () => {
  const { admin, sam, danas } = await team();
  const cli = async (...words) =>
    (await gate.cli(['principals', ...words], { SECONDKEY_TOKEN: admin.token })).stdout;
  const [waiting, approved] = [
    await danas.propose('run', { prod: 1 }),
    await danas.propose('run', { prod: 2 }),
  ];
  await ok(sam.approve(approved));
  const said = await cli('update', 'danas', '--owner', 'eli');
  expect(await danas.submit({ tool: 'run', args: { prod: 3 } })).toMatchObject({
    status: 401,
    body: { detail: expect.stringMatching(/owner changed.*secondkey login.*principals rotate danas/) },
  });
  expect(said).toMatch(/owner changed.*principals rotate danas/);
  expect(await admin.read(waiting)).toMatchObject({ status: 'blocked', code: 'owner_changed' });

  const { token } = await ok(admin.send('POST', '/v1/principals/danas/token'));
  const renewed = new Client(gate.url, 'danas', token);
  await claim(renewed, approved);
  expect(await renewed.read(approved)).toMatchObject({ status: 'blocked', code: 'owner_changed' });
  expect((await danas.send('GET', '/v1/me')).status).toBe(401);
  expect(await cli('list')).not.toMatch(/owner changed/);
});

test('disabling a person stops their agents, and calls that were approved', async () => {
  const { admin, elis, change } = await team();
  const resume = await admin.halt();
  const action = await ok(elis.submit({ tool: 'credit', args: {} }));
  await until('it is approved', async () => (await elis.read(action)).status === 'approved');
  await ok(change('eli', { disabled: true }));
  expect((await elis.submit({ tool: 'credit', args: {} })).body.detail).toMatch(/owner is disabled/);
  await resume();
  expect(await admin.settled(action)).toMatchObject({ status: 'blocked', code: 'agent_disabled' });
});

test.each(['eli', 'elis'])(
  "disabling %s takes the agent's calls, and no others, out of inboxes",
  async (id) => {
    const { sam, elis, danas, change } = await team();
    const [stopped, other] = [
      await elis.propose('run', { prod: 1 }),
      await danas.propose('run', { prod: 1 }),
    ];
    await ok(change(id, { disabled: true }));
    expect(await idsOf(sam, '?awaiting=me')).toEqual([other.id]);
    expect(await sam.read(stopped)).toMatchObject({ status: 'blocked', code: 'agent_disabled' });
  },
);

test('the list says that an agent is stopped for as long as its owner is disabled', async () => {
  const { admin, change } = await team();
  const list = async () => (await gate.cli(['principals', 'list'], { SECONDKEY_TOKEN: admin.token })).stdout;
  await ok(change('eli', { disabled: true }));
  const listed = await list();
  expect(listed).toMatch(/^elis .* stopped +eli/m);
  expect(listed).toMatch(/^danas .* enabled/m);
  expect(listed).toContain('elis: Its owner, eli, is disabled.');
  await ok(change('eli', { disabled: false }));
  expect(await list()).not.toContain('stopped');
});

const startLogin = (machine, from) =>
  new Client(gate.url, '', '').send('POST', '/auth/enrolment', machine, { 'x-forwarded-for': from });

test("behind a proxy, nobody can use up another's logins", async () => {
  const machine = { host: 'laptop', user: 'dana' };
  // Enough for two windows, should the first end on the way.
  const flood = await Promise.all(Array.from({ length: 241 }, () => startLogin(machine, '192.0.2.1')));
  expect(flood.map(({ body }) => body.code)).toContain('rate_limited');
  expect((await startLogin(machine, '192.0.2.2')).status).toBe(200);
  expect((await startLogin({ host: 'desk', user: 'eli' }, '192.0.2.1')).status).toBe(200);
});

test('a flood of logins costs the oldest unanswered codes, and no answered one', async () => {
  const db = await openEmbedded(join(gate.dir, 'enrolments'));
  onTestFinished(() => db.close());
  await migrate(db, 'approval', migrations);
  const enrolments = createEnrolments(db, 1);
  const codes = ['answered', 'older', 'newer'];
  for (const [index, code] of codes.entries()) {
    const expires = Date.now() + 600_000 + index;
    await enrolments.open({ code, tokenHash: code, host: 'h', user: 'u', address: '', action: '', expires });
  }
  await enrolments.answer('answered', 'default/dana', true);
  await enrolments.forgetOld();
  const kept = await Promise.all(codes.map(enrolments.byCode));
  expect(kept.map((each) => each?.code)).toEqual(['answered', undefined, 'newer']);
});

test("the report names the agent's owner, also after an erasure", async () => {
  const { admin, elis } = await team();
  const action = await elis.propose('read', {});
  const rows = async () => (await ok(admin.send('GET', '/v1/audit/report'))).rows;
  await gate.logged(action);
  expect(await rows()).toMatchObject([{ agent: 'elis', owner: 'eli' }]);
  await gate.cli(['audit', 'erase', action.id], { SECONDKEY_TOKEN: admin.token });
  await gate.logged(await admin.read(action));
  expect(await rows()).toMatchObject([{ tool: null, owner: 'eli' }]);
});

test('only an admin names an owner, who must be a person, and rules read it', async () => {
  const { add, admin, eli, elis, danas, change } = await team();
  const stray = await add('stray', 'agent');
  expect(await stray.propose('run', {})).toMatchObject({
    code: 'owner_required',
    reason: expect.stringMatching(/stray has none/),
  });
  expect((await stray.submit({ tool: 'run', args: {}, owner: 'eli' })).status).toBe(400);
  expect((await eli.send('PATCH', '/v1/principals/stray', { owner: 'eli' })).status).toBe(403);
  for (const [id, changes] of [
    ['stray', { owner: 'nobody' }],
    ['stray', { owner: 'elis' }],
    ['sam', { owner: 'eli' }],
    ['sam', { roles: ['agent.owner'] }],
  ])
    expect((await change(id, changes)).status).toBe(400);
  expect((await elis.propose('read', {})).reason).toBe('not eli');

  const { stdout } = await gate.cli(['principals', 'list'], { SECONDKEY_TOKEN: admin.token });
  expect(stdout).toMatch(/^elis .* eli +\d{4}-/m);
  expect(stdout).toMatch(/^danas .* dana +never/m);
  await gate.cli(['principals', 'update', 'danas', '--owner', ''], { SECONDKEY_TOKEN: admin.token });
  expect((await danas.send('GET', '/v1/me')).body.detail).toMatch(/owner changed/);
});

test('policy test and the backtest know the owner, and the log verifies', async () => {
  const { elis } = await team();
  await gate.logged(await elis.propose('read', {}));
  const cases = [
    { name: 'owned', tool: 'run', owner: 'dana', expect: { verdict: 'ask', reviewers: ['agent.owner'] } },
    { name: 'unowned', tool: 'run', expect: { verdict: 'block', code: 'owner_required' } },
  ];
  await writeFile(join(gate.dir, 'policy.test.yaml'), JSON.stringify({ cases }));
  expect(await gate.cli(['policy', 'test', 'policy.test.yaml'])).toMatchObject({ code: 0 });
  const backtest = await gate.cli(['policy', 'backtest', 'policy.yaml', '--json']);
  expect(JSON.parse(backtest.stdout)).toMatchObject({ changed: 0 });
  expect((await gate.cli(['policy', 'team'])).stdout).toContain('reviewers: [agent.owner]');
  await gate.anchor();
  expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
});
