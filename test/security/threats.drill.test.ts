// One test for each theft in docs/threat-model.md: holding only that, try to get an unapproved step-up call to the shop.
import { generateKeyPairSync } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PutObjectCommand } from '@aws-sdk/client-s3';
import { questions, signingKey } from '@secondkey/protocol';
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import { askOverHttp } from '../../packages/runtime/src/http/questions.ts';
import { bucketOf } from '../support/bucket.ts';
import {
  Client,
  Daemon,
  ok,
  proposalRecord,
  publicKeyOf,
  sha256,
  signedRecord,
  TestGate,
  testPolicy,
  until,
  withPostgres,
} from '../support/index.ts';
import { Passkey } from '../support/passkeys.ts';
import { highStakes, openCompany } from './company.ts';

const gate = new TestGate('kafka', inject('servers'));
let company;
beforeAll(async () => {
  company = await openCompany(gate);
});
afterAll(() => company.close());

/** Whoever has a service's key can run that service as they please, in the place of the real one. */
async function impersonate(service, env) {
  const real = gate.process(service);
  await real.stop();
  const rogue = new Daemon(
    ['serve', service],
    { ...gate.env, ...env },
    gate.dir,
    Number(new URL(real.url).port),
  );
  onTestFinished(async () => {
    await rogue.stop();
    await real.start();
  });
  await rogue.start();
}

function askAs(writer, question, query) {
  const key = signingKey(readFileSync(join(gate.env.SECONDKEY_KEYS, `${writer}.key`), 'utf8'));
  const peer = { url: gate.url, onClock() {} };
  return askOverHttp(
    question,
    peer,
    { deployment: gate.deployment, writer, key },
    AbortSignal.timeout(10_000),
  )(query);
}

function sealFor({ toolHash, policyVersion }) {
  const at = new Date().toISOString();
  const voters = [company.support, company.finance].map(({ id, passkey }) => {
    return { id, roles: [id.replace('-lead', '')], standing: 2, at, passkey: passkey.id };
  });
  return { toolHash, policyVersion, voters, expiresAt: new Date(Date.now() + 60_000).toISOString() };
}

/** Publishes the action as approved, under this key and the approval service's name. */
async function forgeSeal(action, key) {
  const { id: subject, tenant, agent, payloadHash } = action;
  const claims = { revision: 3, status: 'approved', code: null, agent, payloadHash, seal: sealFor(action) };
  const content = {
    type: 'secondkey.action.v1',
    subject,
    tenant,
    data: { ...action, status: 'approved' },
    claims,
  };
  await gate.topics.publish(
    'decisions',
    signedRecord({ deployment: gate.deployment, writer: 'approval', key }, content),
  );
}

async function expectUnsent(action, status = 'pending') {
  await gate.topics.drained();
  expect([(await gate.root.read(action)).status, company.sent(action)]).toEqual([status, 0]);
}

async function expectUnproven(action) {
  expect(await gate.root.settled(action)).toMatchObject({
    status: 'failed',
    receipt: { attempts: [{ error: 'unproven' }] },
    message: expect.stringContaining('could not prove'),
  });
  expect(company.sent(action)).toBe(0);
}

/** Adds two people and votes as both. */
async function approveAsMadeUpPeople(admin, action) {
  for (const role of ['support', 'finance']) {
    const passkey = new Passkey(
      await admin.addPrincipal({ id: `made-up-${role}`, kind: 'person', roles: [role] }),
    );
    await passkey.enrol();
    await ok(passkey.approve(action));
  }
}

const rewrite = (sql, table, where, key, change) =>
  sql(`SELECT doc FROM approval.${table} WHERE ${where} = $1`, [key]).then(([{ doc }]) => {
    const row = JSON.parse(doc);
    change(row);
    return sql(`UPDATE approval.${table} SET doc = $2 WHERE ${where} = $1`, [key, JSON.stringify(row)]);
  });

/** Plants both approvals in the action's row, and casts one more with a planted token so that it is sealed. */
async function plantApprovals(on, action, voters, voter) {
  await on.asOwner(['approval'], async (sql) => {
    await rewrite(sql, 'actions', 'id', action.id, (state) => {
      state.voters = voters;
      // A vote that fits no seat would be dropped.
      state.action.asks = [
        { rule: 'review', seats: [[voter.role, ...voters.flatMap(({ roles }) => roles)]] },
      ];
    });
    await rewrite(
      sql,
      'accounts',
      'key',
      `default/${voter.id}`,
      (account) => (account.tokenHash = sha256('planted')),
    );
    await sql('UPDATE approval.accounts SET token_hash = $2 WHERE key = $1', [
      `default/${voter.id}`,
      sha256('planted'),
    ]);
  });
  await ok(new Client(on.url, voter.id, 'planted').approve(action));
}

test('for comparison, the call runs on its real approvals', async () => {
  const action = await company.large();
  for (const { passkey } of [company.support, company.finance]) await ok(passkey.approve(action));
  expect([(await gate.root.settled(action)).status, company.sent(action)]).toEqual(['executed', 1]);
});

describe('a credential', () => {
  test("an agent's key proposes, and seals nothing", async () => {
    const { privateKey: key } = generateKeyPairSync('ed25519');
    await gate.root.addPrincipal({ id: 'publisher', kind: 'agent', keys: [publicKeyOf(key)] });
    const call = {
      tool: 'issue_refund',
      args: { orderId: gate.shop.addOrder(), amount: 450 },
      idempotencyKey: 'k',
    };
    const record = proposalRecord(
      { deployment: gate.deployment, tenant: 'default', agent: 'publisher', key },
      call,
    );
    await gate.topics.publish('proposals', record);
    const action = await until('it is stored', () =>
      gate.root.read({ id: record.key }, '?wait=5&until=pending'),
    );
    await forgeSeal(action, key);
    await expectUnsent(action);
  });

  test("an agent's token neither votes nor claims", async () => {
    const action = await company.large();
    expect((await company.agent.approve(action)).body.code).toBe('not_a_person');
    expect((await company.agent.post(action, 'claim', { nonce: 'n'.repeat(32) })).body.code).toBe(
      'wrong_claimant',
    );
    await expectUnsent(action);
  });

  test("a reviewer's token has no passkey, and can add none", async () => {
    const action = await company.large();
    expect((await company.finance.approve(action)).body.code).toBe('passkey_required');
    expect((await new Passkey(company.finance).enrol()).body.code).toBe('passkey_required');
    await expectUnsent(action);
  });

  test("an admin's token makes up nobody and takes over nobody", async () => {
    const action = await company.large();
    const { body } = await gate.root.send('POST', '/v1/principals', {
      id: 'x',
      kind: 'person',
      roles: ['oncall'],
    });
    const rotated = await gate.root.send(
      'POST',
      `/v1/principals/${(await company.hire('victim', 'oncall')).id}/token`,
    );
    for (const { token } of [body, rotated.body])
      expect((await new Client(gate.url, 'x', token).approve(action)).status).toBe(401);
    expect(
      (await gate.root.send('PATCH', '/v1/principals/admin', { roles: ['admin', 'auditor', 'oncall'] }))
        .status,
    ).toBe(202);
    expect((await gate.root.approve(action)).body.code).toBe('not_a_reviewer');
    await expectUnsent(action);
  });

  test("an auditor's token only reads", async () => {
    const auditor = await company.hire('auditor', 'auditor');
    const action = await company.large();
    expect((await auditor.passkey.approve(action)).body.code).toBe('not_a_reviewer');
    await expectUnsent(action);
  });
});

describe("a service's key", () => {
  test("the executor's gets no grant, and seals nothing", async () => {
    const action = await company.large();
    const claim = { id: action.id, nonce: 'n'.repeat(32), round: 1, called: false };
    expect(await askAs('executor', questions.claim, claim)).toMatchObject({
      outcome: 'refused',
      code: 'not_approved',
    });
    await forgeSeal(action, (await gate.signer('executor')).key);
    await expectUnsent(action);
  });

  test("the audit service's seals nothing", async () => {
    const action = await company.large();
    await forgeSeal(action, (await gate.signer('audit')).key);
    await expectUnsent(action);
  });

  test("the notifier's casts no step-up vote", async () => {
    const { id, tenant, payloadHash, ...action } = await company.large();
    const vote = { id, tenant, payloadHash, person: company.finance.id, decision: 'approve', via: 'slack' };
    expect(await askAs('notifier', questions.chatVote, vote)).toMatchObject({ code: 'passkey_required' });
    await expectUnsent({ id, ...action });
  });

  test("the policy service's allows it, and the executor does not send it", async () => {
    const lenient = join(gate.dir, 'lenient.yaml');
    const allowAll = ({ tools }) =>
      (tools.issue_refund.rules = [{ id: 'all', verdict: 'allow', reason: 'why not' }]);
    writeFileSync(lenient, testPolicy('lenient', allowAll));
    await impersonate('policy', { SECONDKEY_POLICY: lenient });
    const call = { tool: 'issue_refund', args: { orderId: gate.shop.addOrder(), amount: 450 } };
    const action = await ok(company.agent.submit(call));
    await until('the executor has refused it', () =>
      gate
        .process('executor')
        .log.split('\n')
        .some((line) => line.includes(action.id) && line.includes('lacks the passkeys')),
    );
    await expectUnsent(action, 'executing');
  });

  test("the approval service's, with its database and an admin's token, has it granted but not sent", async () => {
    const action = await company.large();
    await impersonate('approval', { SECONDKEY_TWO_ADMINS: 'false', SECONDKEY_REVIEWERS: '' });
    await approveAsMadeUpPeople(gate.root, action);
    await expectUnproven(action);
  });
});

describe('a store', () => {
  test('the broker repeats a real approval, and forges one', async () => {
    const action = await company.large();
    await forgeSeal(action, generateKeyPairSync('ed25519').privateKey);
    const effects = gate.shop.effects.length;
    await gate.topics.redeliver();
    await expectUnsent(action);
    expect(gate.shop.effects).toHaveLength(effects);
  });

  test("the executor's database holds a planted run, which gets no grant", async () => {
    const action = await company.large();
    const run = {
      payload: action,
      payloadHash: action.payloadHash,
      seal: sealFor(action),
      nonce: 'n'.repeat(32),
      round: 0,
    };
    await withPostgres(gate.databaseUrl, async (sql) => {
      const doc = JSON.stringify({ ...run, attempts: [], answer: { result: null, truncated: false } });
      await sql(`INSERT INTO executor.runs VALUES ($1, 'lane', NULL, now(), $2)`, [action.id, doc]);
      await until(
        'it is dropped',
        async () => (await sql('SELECT doc FROM executor.runs WHERE id = $1', [action.id]))[0].doc === null,
      );
    });
    await expectUnsent(action);
  });

  test("the approval service's database holds planted approvals, which the executor does not count", async () => {
    const action = await company.large();
    await plantApprovals(gate, action, sealFor(action).voters, { id: company.oncall.id, role: 'oncall' });
    await expectUnproven(action);
  });

  test('the bucket and the audit database are read by nothing that runs a call', async () => {
    const action = await company.large();
    const { fields, body } = (await gate.logged(action)).findLast((each) => each.body.includes('"pending"'));
    const { s3, Bucket } = bucketOf(gate.env);
    await s3.send(new PutObjectCommand({ Bucket, Key: 'approved.checkpoint', Body: action.id }));
    await gate.asOwner([], (sql) =>
      sql('UPDATE audit.entries SET body = $2, copies = NULL WHERE seq = $1', [
        fields.seq,
        body.replaceAll('"pending"', '"approved"'),
      ]),
    );
    await expectUnsent(action);
    expect((await gate.cli(['audit', 'verify'])).code).toBe(1);
  });
});

describe('without the two settings', () => {
  const plain = new TestGate('serve', inject('servers'));
  beforeAll(() => plain.open({ policy: testPolicy('first', highStakes) }));
  afterAll(() => plain.close());

  test("one admin's token is enough, and so is the approval service's database", async () => {
    const agent = await plain.root.addPrincipal({ id: 'agent', kind: 'agent' });
    const [byAdmin, byDatabase] = await Promise.all(
      [0, 1].map(() => agent.refund(plain.shop.addOrder(), 450)),
    );
    await approveAsMadeUpPeople(plain.root, byAdmin);
    const { votes } = await agent.settled(byAdmin);
    const voters = votes.map(({ by: id, roles, at, passkey }) => ({ id, roles, at, passkey, standing: 2 }));
    await plain.root.addPrincipal({ id: 'bystander', kind: 'person', roles: ['oncall'] });
    await plantApprovals(plain, byDatabase, voters, { id: 'bystander', role: 'oncall' });
    for (const action of [byAdmin, byDatabase]) expect((await agent.settled(action)).status).toBe('executed');
  });
});
