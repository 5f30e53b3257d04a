import { readFileSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Client, ok, TestGate, until } from '../support/index.ts';
import { Passkey, signIn } from '../support/passkeys.ts';
import { highStakes, openCompany } from './company.ts';

const gate = new TestGate('dev');
let company;
beforeAll(async () => {
  company = await openCompany(gate, (policy) => {
    highStakes(policy);
    const emergency = { roles: ['oncall'], reviewWithin: '1s' };
    const rules = [
      { id: 'pair', verdict: 'ask', reason: 'risky', reviewers: ['support', 'finance'], emergency },
    ];
    policy.tools.restart = { risk: 'write', run: 'agent', rules };
  });
});
afterAll(() => company.close());

const refusal = (code) => ({ body: { code } });
const me = async (person) => (await person.send('GET', '/v1/me')).body;
const patch = ({ id }, body, admin = gate.root) => admin.send('PATCH', `/v1/principals/${id}`, body);
const post = ({ id }, route, body = {}) => gate.root.send('POST', `/v1/principals/${id}/${route}`, body);

describe('pinned reviewers', () => {
  test('their passkeys run a step-up call', async () => {
    const { agent, support, finance, large, sent } = company;
    const action = await large();
    for (const { passkey } of [support, finance]) await ok(passkey.approve(action));
    expect([(await agent.settled(action)).status, sent(action)]).toEqual(['executed', 1]);
  });

  test('someone who is not pinned is told so before voting, and counts once they are', async () => {
    const { agent, support, hire, pin, large, file } = company;
    const newcomer = await hire('finance-deputy', 'finance');
    const action = await large();
    expect(await ok(newcomer.send('GET', `/v1/actions/${action.id}/outlook`))).toMatchObject({
      notPinned: true,
    });
    const invitation = async () => [
      (await newcomer.list('?awaiting=me')).items.some(({ id }) => id === action.id),
      (await ok(newcomer.send('GET', '/v1/counts'))).awaiting > 0,
    ];
    expect(await invitation()).toEqual([false, false]);
    expect(await newcomer.passkey.approve(action)).toMatchObject(refusal('not_pinned'));
    expect(await gate.cli(['reviewers', 'diff', '--file', file])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('+ finance-deputy: role finance'),
    });

    writeFileSync(file, `# Kept by the security team\n${readFileSync(file, 'utf8')}`);
    await pin(newcomer.id);
    await until('they are invited', async () => (await invitation()).every(Boolean));
    expect(readFileSync(file, 'utf8')).toContain('# Kept by the security team');
    expect(await gate.cli(['reviewers', 'diff', '--file', file])).toMatchObject({ code: 0 });
    await until('the newcomer may vote', async () => (await newcomer.passkey.approve(action)).status === 200);
    await ok(support.passkey.approve(action));
    expect((await agent.settled(action)).status).toBe('executed');
  });
});

describe('two admins', () => {
  test('one admin cannot make up a second person', async () => {
    const asked = await gate.root.send('POST', '/v1/principals', {
      id: 'made-up',
      kind: 'person',
      roles: ['admin'],
    });
    expect(asked).toMatchObject({
      status: 202,
      body: {
        summary:
          'made-up in default: add as a person; give the role admin; issue a token, which the asker holds',
      },
    });
    expect(await new Client(gate.url, 'made-up', asked.body.token).approve(asked.body)).toMatchObject({
      status: 401,
    });
    expect(await gate.root.approve(asked.body)).toMatchObject(refusal('conflict_of_interest'));
    expect(await company.finance.approve(asked.body)).toMatchObject(refusal('not_a_reviewer'));
    expect(await company.second.edit(asked.body, { id: 'other' })).toMatchObject(refusal('forbidden'));
    const { tool, args } = asked.body;
    expect(await company.agent.submit({ tool, args, context: { onBehalfOf: 'x' } })).toMatchObject(
      refusal('forbidden'),
    );
    expect((await company.second.list('?awaiting=me')).items.map(({ id }) => id)).toContain(asked.body.id);
    await ok(company.second.reject(asked.body));
    expect(await patch({ id: 'made-up' }, { disabled: true })).toMatchObject({ status: 404 });
  });

  test('what one request takes away goes at once, and what it adds waits', async () => {
    const person = await company.hire('mover', 'support');
    const asked = await patch(person, { roles: ['finance'] });
    expect((await me(person)).roles).toEqual([]);
    await company.confirm(asked);
    expect((await me(person)).roles).toEqual(['finance']);

    expect(await patch(person, { disabled: true })).toMatchObject({ status: 200 });
    const enabling = await patch(person, { disabled: false });
    expect(await me(person)).toMatchObject({ status: 401 });
    await company.confirm(enabling);
    expect((await me(person)).disabled).toBe(false);
  });

  test('a token, a link and a permit for someone else work only once they are approved', async () => {
    const person = await company.hire('forgetful', 'support');
    const [linking, permitting] = [await post(person, 'sign-in-link'), await post(person, 'passkey-permit')];
    const code = new URLSearchParams(new URL(linking.body.url).hash.slice(1)).get('code');
    const useLink = async () => (await signIn(person, 'link', { code })).status;
    expect(await useLink()).toBe(401);
    await company.confirm(linking);
    expect([await useLink(), await useLink()]).toEqual([204, 401]);

    expect(await new Passkey(person).enrol()).toMatchObject(refusal('passkey_required'));
    await company.confirm(permitting);
    expect(await new Passkey(person).enrol()).toMatchObject({ status: 201 });

    const rotating = await post(person, 'token');
    const renewed = new Client(gate.url, person.id, rotating.body.token);
    expect([(await me(person)).status, (await me(renewed)).status]).toEqual([401, 401]);
    await company.confirm(rotating);
    expect([(await me(person)).status, (await me(renewed)).id]).toEqual([401, person.id]);
  });

  test("whoever has held a person's token cannot approve their first passkey, even once they have replaced it", async () => {
    const { token } = await company.confirm(
      gate.root.send('POST', '/v1/principals', { id: 'fresh', kind: 'person' }),
    );
    const replaced = await gate.cli(['principals', 'rotate', '--json', '--token', token]);
    expect(await me(new Client(gate.url, 'fresh', token))).toMatchObject({ status: 401 });
    const enrolling = await new Passkey(
      new Client(gate.url, 'fresh', JSON.parse(replaced.stdout).token),
    ).enrol();
    expect(await gate.root.approve(enrolling.body)).toMatchObject(refusal('conflict_of_interest'));
    await company.confirm(enrolling);
    expect(await company.agent.send('POST', '/v1/me/token')).toMatchObject(refusal('forbidden'));
  });

  test('a change fails if its asker is no longer an admin, and waits out a halt', async () => {
    const leaver = await company.hire('leaver', 'admin');
    const asked = await ok(patch(company.support, { roles: ['support', 'finance'] }, leaver));
    await ok(patch(leaver, { roles: [] }));
    const resume = await gate.root.halt();
    expect((await ok(company.second.approve(asked))).status).toBe('approved');
    await resume();
    expect(await gate.root.settled(asked)).toMatchObject({ status: 'failed', result: { code: 'forbidden' } });
    expect((await me(company.support)).roles).toEqual(['support']);
  });

  test('the CLI says what waits, and the change has a proof', async () => {
    const { stdout } = await gate.cli([
      'principals',
      'add',
      'temp',
      '--kind',
      'person',
      '--roles',
      'support',
    ]);
    expect(stdout).toMatch(/waits for a second admin[^]*Token, shown once: sk2_/);
    const [id] = /act_\w+/.exec(stdout);
    await gate.cli(['actions', 'approve', id, '--token', company.second.token]);
    writeFileSync(`${gate.dir}/proof.json`, (await gate.cli(['audit', 'proof', id])).stdout);
    expect((await gate.cli(['audit', 'verify', `${gate.dir}/proof.json`])).stdout).toMatch(
      /second-admin \(admin, auditor\) approved it[^]*It made revision 1 of temp/,
    );
  });
});

describe('cover', () => {
  test('ends by itself, on the record', async () => {
    const person = await company.hire('stand-in', 'support');
    expect(await post(person, 'cover', { role: 'support', until: '2001-01-01' })).toMatchObject({
      status: 400,
    });
    await company.confirm(
      post(person, 'cover', { role: 'finance', until: new Date(Date.now() + 4000).toISOString() }),
    );
    expect(await me(person)).toMatchObject({
      roles: ['support', 'finance'],
      cover: { finance: expect.any(String) },
    });
    const ended = await until('the log has the end', async () =>
      (await gate.log()).find(
        ({ statement }) => statement.subject === person.id && statement.claims.by === null,
      ),
    );
    expect(ended.statement.claims).toMatchObject({ roles: ['support'] });
    expect((await me(person)).cover).toBeUndefined();
  });
});

describe('an emergency approval', () => {
  const emergency = { emergency: true, comment: 'Finance is asleep, and the customer is stranded' };
  const review = (person, action, decision = 'acknowledge') =>
    person.post(action, 'emergency-review', { decision });
  const owed = async () => (await ok(gate.root.send('GET', '/v1/emergencies'))).items;

  test('stands for the empty seats, and stays listed until they have reviewed it', async () => {
    const { agent, support, finance, oncall, large, sent } = company;
    const action = await large();
    await ok(support.passkey.approve(action));
    expect(await finance.passkey.approve(action, emergency)).toMatchObject(refusal('not_a_reviewer'));
    expect(await oncall.passkey.approve(action)).toMatchObject(refusal('not_a_reviewer'));
    expect(await oncall.passkey.approve(action, { emergency: true })).toMatchObject({ status: 400 });
    expect(await oncall.passkey.approve(action, { ...emergency, signsEmergency: false })).toMatchObject(
      refusal('passkey_invalid'),
    );
    await ok(oncall.passkey.approve(action, emergency));
    expect([(await agent.settled(action)).status, sent(action)]).toEqual(['executed', 1]);

    expect(await owed()).toMatchObject([
      { action: action.id, by: oncall.id, seats: [{ roles: ['finance'] }] },
    ]);
    for (const person of [oncall, support])
      expect(await review(person, action)).toMatchObject({ status: 403 });
    const reviewed = await gate.cli(['emergencies', 'review', action.id, 'flag', '--token', finance.token]);
    expect(reviewed.stdout).toContain('reviewed, FLAGGED by finance-lead');
    expect(await owed()).toEqual([]);
  });

  test("lifts no bar on approving one's own call, and no other rule's seats", async () => {
    const { agent, oncall, large, support, finance } = company;
    const own = await agent.refund(gate.shop.addOrder(), 450, { onBehalfOf: oncall.id });
    expect(await oncall.passkey.approve(own, emergency)).toMatchObject(refusal('conflict_of_interest'));
    const action = await large();
    expect((await ok(oncall.passkey.approve(action, emergency))).status).toBe('pending');
    for (const person of [support, finance]) await ok(review(person, action));
  });

  test("an overdue review is put in the log, and stops that person's next one", async () => {
    const { agent, support, finance, oncall } = company;
    const declare = (action) =>
      oncall.post(action, 'votes', { decision: 'approve', payloadHash: action.payloadHash, ...emergency });
    const [first, next] = [
      await agent.propose('restart', { n: 1 }),
      await agent.propose('restart', { n: 2 }),
    ];
    expect((await ok(declare(first))).status).toBe('approved');
    await until('it is overdue', async () => (await owed())[0]?.status === 'overdue');
    expect(await declare(next)).toMatchObject(refusal('review_overdue'));
    await ok(review(support, first));
    expect(await declare(next)).toMatchObject(refusal('review_overdue'));
    await ok(review(finance, first));
    expect((await gate.logged(await ok(declare(next)))).length).toBeGreaterThan(0);
  });
});

test('the log of all this verifies, and lists the emergencies', async () => {
  await gate.anchor();
  expect(await gate.cli(['audit', 'verify'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /Two admins: switched on[^]*Emergency approval of act_\w+ by oncall-lead.*FLAGGED by finance-lead/,
    ),
  });
});
