import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { base64url, CompactSign, importJWK } from 'jose';
import { expect, test } from 'vitest';
import vector from '../../../schemas/signing-vector.json';
import { actionId, kinds, openRecord } from '../src/index.ts';
import { recordSchemas } from '../src/schemas.ts';

const folder = join(import.meta.dirname, '../../../schemas');
const utf8 = (text: string) => new TextEncoder().encode(text);
const digest = async (text: string) =>
  Buffer.from(await crypto.subtle.digest('SHA-256', utf8(text))).toString('hex');

test('the committed schemas are those that `npm run schemas` writes', () => {
  const names = readdirSync(folder).filter((name) => name.startsWith('secondkey.'));
  const committed = names.map((name) => [name, JSON.parse(readFileSync(join(folder, name), 'utf8'))]);
  expect(Object.fromEntries(committed)).toEqual(recordSchemas);
});

test('no schema refuses a field that it does not know', () => {
  expect(JSON.stringify(recordSchemas)).not.toContain('"additionalProperties":false');
});

test('jose and Web Crypto make the signing vector from its inputs', async () => {
  const { deployment, tenant, agent, idempotencyKey, tool, args, context, id, salt, time } = vector.input;
  const lines = ['secondkey.action.v1', deployment, tenant, agent, idempotencyKey];
  const subject = `act_${(await digest(lines.join('\n'))).slice(0, 32)}`;
  const type = 'secondkey.proposal.v1';
  const source = `/secondkey/${deployment}/agent`;
  const data = { tool, args, context, idempotencyKey };
  const body = JSON.stringify({ specversion: '1.0', id, source, type, subject, time, salt, data });
  const bodyHash = await digest(body);
  const statement = JSON.stringify({
    version: 1,
    deployment,
    writer: 'agent',
    type,
    id,
    subject,
    tenant,
    time,
    bodyHash,
    claims: { agent },
  });
  const header = { alg: 'EdDSA', typ: 'secondkey-statement', kid: vector.publicKey };
  const d = base64url.encode(Buffer.from(vector.seed, 'hex'));
  const key = await importJWK({ kty: 'OKP', crv: 'Ed25519', x: vector.publicKey, d }, 'EdDSA');
  const jws = await new CompactSign(utf8(statement)).setProtectedHeader(header).sign(key);

  expect(vector).toMatchObject({
    actionId: subject,
    body,
    bodyHash,
    header: JSON.stringify(header),
    statement,
    jws,
  });
});

test('the gate reads the signing vector as the proposal that it is', () => {
  const { deployment, tool, args, context, idempotencyKey } = vector.input;
  const record = { key: vector.actionId, body: vector.body, statement: vector.jws };
  const opened = openRecord(record, kinds.proposal, { deployment, keys: { agent: [vector.publicKey] } });
  expect(opened).toMatchObject({ ok: true, data: { tool, args, context, idempotencyKey } });
  expect(actionId(vector.input)).toBe(vector.actionId);
});
