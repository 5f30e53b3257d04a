// A deployment that has opted in to everything: two admins, and pinned reviewers for refunds over $400.
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Client, ok, ruleOf, sha256, testPolicy, until } from '../support/index.ts';
import { Passkey } from '../support/passkeys.ts';

export const highStakes = (policy) =>
  Object.assign(ruleOf(policy, 'large'), { stepUp: 'passkey', emergency: { roles: ['oncall'] } });

export async function openCompany(gate, change = highStakes) {
  const dir = mkdtempSync(join(tmpdir(), 'secondkey-'));
  const [file, token] = [join(dir, 'reviewers.yaml'), randomBytes(16).toString('hex')];
  writeFileSync(file, 'version: 1\nreviewers: []\n');
  Object.assign(gate.env, {
    SECONDKEY_LOG_LEVEL: 'info',
    SECONDKEY_TWO_ADMINS: 'true',
    SECONDKEY_ADMINS: `second-admin=${sha256(token)}`,
    SECONDKEY_REVIEWERS: file,
  });
  await gate.open({ policy: testPolicy('first', change) });
  const second = new Client(gate.url, 'second-admin', token);

  /** Has the second admin approve what a request asked for, and gives that request's answer. */
  async function confirm(request) {
    const { status, body } = await request;
    expect([status, body.status]).toEqual([202, 'pending']);
    expect((await ok(second.approve(body))).status).toBe('executed');
    return body;
  }

  async function hire(id, ...roles) {
    const added = await confirm(gate.root.send('POST', '/v1/principals', { id, kind: 'person', roles }));
    const person = new Client(gate.url, id, added.token);
    const passkey = new Passkey(person);
    await confirm(passkey.enrol());
    return Object.assign(person, { passkey });
  }

  /** Resolves once the executor and the approval service have both read the file. */
  async function pin(...ids) {
    const daemons = [...new Set(['approval', 'executor'].map((service) => gate.process(service)))];
    const loads = () =>
      daemons.map(({ log }) => log.split('reviewers in force').length).reduce((a, b) => a + b);
    const before = loads();
    const pinned = await gate.cli(['reviewers', 'pin', ...ids], { SECONDKEY_REVIEWERS: file });
    expect(pinned).toMatchObject({ code: 0 });
    await until('the reviewers are in force', () => loads() >= before + 2);
    return pinned.stdout;
  }

  const agent = await gate.root.addPrincipal({ id: 'support-agent', kind: 'agent' });
  const [support, finance, oncall] = await Promise.all(
    ['support', 'finance', 'oncall'].map((role) => hire(`${role}-lead`, role)),
  );
  await pin();
  return {
    file,
    second,
    agent,
    support,
    finance,
    oncall,
    confirm,
    hire,
    pin,
    large: () => agent.refund(gate.shop.addOrder(), 450),
    sent: ({ args }) => gate.shop.callsWith(args.orderId).length,
    async close() {
      await gate.close();
      rmSync(dir, { recursive: true });
    },
  };
}
