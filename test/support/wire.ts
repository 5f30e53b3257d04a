// What an outside publisher has to do, written with node:crypto alone. It must not use the protocol package:
// if the two disagree, the wire contract has changed.
import { createHash, createPublicKey, type KeyObject, randomUUID, sign } from 'node:crypto';

export interface WireRecord {
  key: string;
  value: string;
  headers: { 'secondkey-statement'?: string };
}

export interface Signer {
  deployment: string;
  writer: string;
  key: KeyObject;
}

interface Content {
  type: string;
  subject: string;
  tenant: string;
  data: unknown;
  claims: unknown;
  time?: string;
}

export const sha256 = (data: string | Buffer) => createHash('sha256').update(data).digest('hex');
export const publicKeyOf = (key: KeyObject) => createPublicKey(key).export({ format: 'jwk' }).x;
const base64url = (value: unknown) => Buffer.from(JSON.stringify(value)).toString('base64url');

export function signedRecord({ deployment, writer, key }: Signer, content: Content): WireRecord {
  const { type, subject, tenant, data, claims, time = new Date().toISOString() } = content;
  const id = randomUUID();
  const source = `/secondkey/${deployment}/${writer}`;
  const value = JSON.stringify({
    specversion: '1.0',
    id,
    source,
    type,
    subject,
    time,
    salt: randomUUID(),
    data,
  });
  const signed = [
    base64url({ alg: 'EdDSA', typ: 'secondkey-statement', kid: publicKeyOf(key) }),
    base64url({
      version: 1,
      deployment,
      writer,
      type,
      id,
      subject,
      tenant,
      time,
      bodyHash: sha256(value),
      claims,
    }),
  ].join('.');
  const signature = sign(null, Buffer.from(signed), key).toString('base64url');
  return { key: subject, value, headers: { 'secondkey-statement': `${signed}.${signature}` } };
}

/** The record's key is the id that the action will have. */
export function proposalRecord(
  { deployment, tenant, agent, key }: { deployment: string; tenant: string; agent: string; key: KeyObject },
  call: { tool: string; args: unknown; context?: unknown; idempotencyKey: string },
): WireRecord {
  const parts = ['secondkey.action.v1', deployment, tenant, agent, call.idempotencyKey];
  const subject = `act_${sha256(parts.join('\n')).slice(0, 32)}`;
  return signedRecord(
    { deployment, writer: 'agent', key },
    { type: 'secondkey.proposal.v1', subject, tenant, data: call, claims: { agent } },
  );
}

/** A statement's payload, unverified. */
export function statementOf(jws: string) {
  return JSON.parse(Buffer.from(jws.split('.')[1] ?? '', 'base64url').toString());
}
