import { compactVerify, importJWK } from 'jose';
import { expect, test } from 'vitest';
import {
  actionId,
  generateKey,
  kinds,
  openRecord,
  sha256,
  showHidden,
  signingKey,
  signJws,
  signRecord,
  verifyRecord,
} from '../src/index.ts';

const [policy, approval, stranger] = [1, 2, 3].map(() => signingKey(generateKey()));
const trust = { deployment: 'test', keys: { policy: [policy.publicKey], approval: [approval.publicKey] } };
const version = sha256('version: 1');
const draft = { subject: version, tenant: null, at: 0, data: { text: 'version: 1' }, claims: { version } };
const signed = (author = {}, kind = kinds.policy, changes = {}) =>
  signRecord({ deployment: 'test', writer: 'policy', key: policy, ...author }, kind, {
    ...draft,
    ...changes,
  });

test('a record opens, is a CloudEvent, and its statement is a JWS that jose accepts', async () => {
  const record = signed();
  expect(openRecord(record, kinds.policy, trust)).toMatchObject({ ok: true, data: draft.data });
  expect(JSON.parse(record.body)).toMatchObject({
    specversion: '1.0',
    source: '/secondkey/test/policy',
    type: 'secondkey.policy.v1',
  });
  const key = await importJWK({ kty: 'OKP', crv: 'Ed25519', x: policy.publicKey }, 'EdDSA');
  const { payload } = await compactVerify(record.statement, key);
  expect(JSON.parse(Buffer.from(payload).toString()).bodyHash).toBe(sha256(record.body));
});

test.each([
  ['no statement', () => ({ ...signed(), statement: '' }), 'unsigned'],
  ['an unknown key', () => signed({ key: stranger }), 'wrong_signer'],
  ["another service's key", () => signed({ key: approval }), 'wrong_signer'],
  [
    'a service that does not write this type',
    () => signed({ key: approval, writer: 'approval' }),
    'wrong_signer',
  ],
  ['another deployment', () => signed({ deployment: 'other' }), 'wrong_deployment'],
  ['another body', () => ({ ...signed(), body: signed().body }), 'body_changed'],
  ['claims of the wrong shape', () => signed({}, kinds.policy, { claims: {} }), 'malformed'],
  [
    'a JWS made for a question',
    () => ({ ...signed(), statement: signJws(policy, 'secondkey-question', {}) }),
    'malformed',
  ],
])('sets aside a record with %s', (_name, make, reason) => {
  expect(openRecord(make(), kinds.policy, trust)).toEqual({ ok: false, reason });
});

test('no character of a statement can change', () => {
  const record = signed();
  for (let at = 0; at < record.statement.length; at++) {
    const next = String.fromCharCode(record.statement.charCodeAt(at) + 1);
    const statement = record.statement.slice(0, at) + next + record.statement.slice(at + 1);
    expect(verifyRecord({ ...record, statement }, trust).ok).toBe(false);
  }
});

test('a type from a later release verifies, and opens as no known kind', () => {
  const record = signed({}, { ...kinds.policy, type: 'secondkey.later.v1' });
  expect(verifyRecord(record, trust).ok).toBe(true);
  expect(openRecord(record, kinds.policy, trust).ok).toBe(false);
});

test('an action id follows the documented formula', () => {
  const of = {
    deployment: 'acme',
    tenant: 'default',
    agent: 'support-agent',
    idempotencyKey: 'run-1:call-1',
  };
  expect(actionId(of)).toBe('act_f29caf25bc8c9c592adf22f28360eb25');
});

test('hidden characters are shown as escapes', () => {
  expect(showHidden('a b\u200b\u202e\x1b[0m\n\u00a0\u{e0041}é')).toBe(
    'a b\\u200B\\u202E\\u001B[0m\\n\\u00A0\\u{E0041}é',
  );
});
