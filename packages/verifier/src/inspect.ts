import {
  dataOf,
  decodeJws,
  hashPayload,
  isKind,
  kinds,
  LogLine,
  Payload,
  ServiceName,
  type Statement,
  sha256,
  type Trust,
  verifyStatement,
} from '@secondkey/protocol';
import { type Entry, parseEntry } from './entry.ts';
import { leafHash } from './merkle.ts';

/** A statement whose signature is that of `key`. Whether that key counts is for the log before it to say. */
export interface Signed {
  statement: Statement;
  key: string;
}

export interface Inspected extends Omit<Entry, 'statement'>, Signed {
  hash: string;
  hasBody: boolean;
  /** The policy service's statement inside a revision, in place of its text in the claims. */
  evaluation?: Signed;
}

/** All that can be checked of a line on its own, which is most of the work. Gives the fault as text. */
export function inspectLine(input: unknown, deployment: string): Inspected | string {
  const line = LogLine.safeParse(input).data;
  const entry = line && parseEntry(line.entry);
  if (!line || !entry) return 'it is not a well-formed entry';
  const signed = readSigned(entry.statement, deployment);
  if (typeof signed === 'string') return signed;

  const { statement } = signed;
  const { body } = line;
  if (body !== null && (!body.isWellFormed() || sha256(body) !== statement.bodyHash)) {
    return 'its body is not the one that was signed';
  }
  const { seq, time, prev } = entry;
  const inspected = { seq, time, prev, ...signed, hash: leafHash(line.entry), hasBody: body !== null };
  if (!isKind(statement, kinds.action)) return inspected;

  const { evaluation: inner, ...claims } = statement.claims;
  const { seal, payloadHash } = claims;
  if (seal && body !== null) {
    const payload = Payload.safeParse(dataOf(body)).data;
    if (!payload || hashPayload(payload) !== payloadHash)
      return 'its seal is for another payload than it shows';
  }
  const evaluation = inner === undefined ? undefined : readSigned(inner, deployment);
  return typeof evaluation === 'string'
    ? `in the verdict that it holds, ${evaluation}`
    : { ...inspected, statement: { ...statement, claims }, evaluation };
}

/** A verdict is in the log twice, close together: in its own entry, and in the revision that acts on it. */
const verdictsSeenOnce = new Map<string, { jws: string; signed: Signed }>();
const verdictsKeptMax = 512;
const signatureLength = 86;

function readSigned(jws: string, deployment: string): Signed | string {
  const signature = jws.slice(-signatureLength);
  const seen = verdictsSeenOnce.get(signature);
  if (seen?.jws === jws && seen.signed.statement.deployment === deployment) {
    verdictsSeenOnce.delete(signature);
    return seen.signed;
  }
  const signed = checkSigned(jws, deployment);
  if (typeof signed !== 'string' && signed.statement.type === kinds.verdict.type) {
    if (verdictsSeenOnce.size >= verdictsKeptMax) verdictsSeenOnce.clear();
    verdictsSeenOnce.set(signature, { jws, signed });
  }
  return signed;
}

/** For each JWS header, a trust in the key that it names. A log has a handful. */
const keysByHeader = new Map<string, Trust['keys']>();
const headersKeptMax = 64;

function ownKeys(jws: string): Trust['keys'] {
  const header = jws.slice(0, jws.indexOf('.'));
  const known = keysByHeader.get(header);
  if (known) return known;
  const key = decodeJws(jws, 'secondkey-statement')?.key;
  if (!key) return {};
  const keys = Object.fromEntries(ServiceName.options.map((service) => [service, [key]]));
  if (keysByHeader.size < headersKeptMax) keysByHeader.set(header, keys);
  return keys;
}

function checkSigned(jws: string, deployment: string): Signed | string {
  const checked = verifyStatement(jws, { deployment, keys: ownKeys(jws) });
  if (checked.ok) return { statement: checked.statement, key: checked.key };
  if (checked.reason === 'wrong_signer') return 'its signature does not hold';
  return checked.reason === 'wrong_deployment'
    ? "its statement is another deployment's"
    : 'its statement is malformed';
}
