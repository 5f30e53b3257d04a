// What is hashed and what is signed, and whose signature counts.
import { z } from 'zod';
import type { EvaluationClaims } from './evaluation.ts';
import { randomHex, sha256 } from './hash.ts';
import { canonicalJson, jsonOrUndefined } from './json.ts';
import { type DecodedJws, decodeJws, signatureLength, signJws } from './jws.ts';
import type { RetiredKey, SigningKey, TrustedKeys } from './keys.ts';
import { type Kind, kinds, type SetAsideReason, type Writer } from './kinds.ts';
import { Hash, Name, ServiceName, Time, toTime } from './names.ts';
import type { Payload } from './payload.ts';
import type { Trace } from './trace.ts';

/** Picks the payload out of anything that holds one, such as an action. */
export function payloadOf({ id, salt, tenant, agent, owner, tool, args, context }: Payload): Payload {
  return { id, salt, tenant, agent, ...(owner && { owner }), tool, args, context };
}

export function hashPayload(payload: Payload): string {
  return sha256(canonicalJson({ version: 1, ...payloadOf(payload) }));
}

export const statementHeader = 'secondkey-statement';
export const recordContentType = 'application/cloudevents+json; charset=UTF-8';

/** A record as it travels and is stored. Both parts stay text, because their bytes are hashed and signed. */
export interface SignedRecord {
  /** The Kafka key: the statement's subject, but for a version of the policy. */
  key: string;
  body: string;
  statement: string;
  /** From a Kafka record's own headers, which nobody has signed. */
  trace?: Trace;
}

export const Statement = z.object({
  version: z.literal(1),
  deployment: Name,
  writer: z.enum([...ServiceName.options, 'agent']),
  type: Name,
  /** With `writer`, what makes a second delivery a repeat. */
  id: Name,
  /** What the record is about: an action, a principal, a halt or a policy version. */
  subject: Name,
  tenant: Name.nullable(),
  time: Time,
  bodyHash: Hash,
  claims: z.unknown(),
});
export type Statement<Claims = unknown> = Omit<z.infer<typeof Statement>, 'claims'> & { claims: Claims };

export interface Author {
  deployment: string;
  writer: Writer;
  key: SigningKey;
  /** Whether this process may read back what it signs, and so should keep it in the form that it had. */
  readsOwn?: boolean;
}

export interface Draft<Data, Claims> {
  /** Random unless a second writing of the record has to be known as a repeat. */
  id?: string;
  subject: string;
  tenant: string | null;
  at: number;
  data: Data;
  claims: Claims;
  trace?: Trace | null;
  /** Extension attributes of the revision that holds a direct verdict, for a verifier and for a restore. */
  tests?: string;
  terms?: string;
}

export function signRecord<Data, Claims>(
  author: Author,
  { type }: Kind<Data, Claims>,
  {
    id = randomHex(),
    subject,
    tenant,
    at,
    data,
    claims,
    trace,
    tests,
    terms,
  }: Draft<NoInfer<Data>, NoInfer<Claims>>,
): SignedRecord {
  const { deployment, writer } = author;
  const time = toTime(at);
  const source = `/secondkey/${encodeURIComponent(deployment)}/${writer}`;
  // The salt keeps an erased body from being guessed from its hash.
  const body = JSON.stringify({
    specversion: '1.0',
    id,
    source,
    type,
    subject,
    time,
    salt: randomHex(),
    ...trace,
    tests,
    terms,
    data,
  });
  const statement: Statement = {
    version: 1,
    deployment,
    writer,
    type,
    id,
    subject,
    tenant,
    time,
    bodyHash: sha256(body),
    claims,
  };
  return { key: subject, body, statement: sign(author, statement, { body, data }) };
}

function sign({ key, readsOwn }: Author, statement: Statement, content?: Reading['content']): string {
  const jws = signJws(key, 'secondkey-statement', statement);
  if (readsOwn && jws.length + (content?.body.length ?? 0) <= keptLengthMax) {
    const signature = {
      key: key.publicKey,
      isSignedByOneOf: (keys: readonly string[]) => keys.includes(key.publicKey),
    };
    keepReading({ jws, signature, statement, fitsType: true, content });
  }
  return jws;
}

/** The statement, if it is a valid one that a grant can rest on: a recheck, or a verdict that is `fresh`. */
export function openRecheck(jws: string, trust: Trust): Statement<EvaluationClaims> | undefined {
  const checked = verifyStatement(jws, trust);
  return checked.ok && isRecheck(checked.statement) ? checked.statement : undefined;
}

export const isRecheck = (statement: Statement): statement is Statement<EvaluationClaims> =>
  isKind(statement, kinds.recheck) || (isKind(statement, kinds.verdict) && statement.claims.fresh === true);

/** Whom a reader believes. `agent` lists the keys of the one agent whose proposal is being read. */
export interface Trust {
  deployment: string;
  keys: TrustedKeys & { agent?: string[] };
  retired?: RetiredKey[];
}

function keysFor({ writer, time }: Statement, { keys, retired = [] }: Trust): string[] {
  const since = retired.filter(({ service, at }) => service === writer && Date.parse(time) <= Date.parse(at));
  return [...(keys[writer] ?? []), ...since.map(({ key }) => key)];
}

export type Checked<T> = ({ ok: true } & T) | { ok: false; reason: SetAsideReason };

/** A record whose signature, body and shape have all been checked. */
export interface Opened<Data, Claims> {
  record: SignedRecord;
  statement: Statement<Claims>;
  data: Data;
}

const kindsByType = new Map<string, Kind>(Object.values(kinds).map((kind) => [kind.type, kind]));

interface Reading {
  jws: string;
  signature: Pick<DecodedJws, 'key' | 'isSignedByOneOf'>;
  statement: Statement;
  /** False if the claims are not those of the statement's type. */
  fitsType: boolean;
  /** Known only of what this process has signed. */
  content?: { body: string; data: unknown };
}

// One statement reaches a process several times: for each service in it, and again inside a revision. Its
// bytes are parsed, and their signature checked, once, or never if it signed them. Whether its key is trusted is asked every time.
const readings = new Map<string, Reading>();
const readingsMax = 1024;
const keptLengthMax = 16 * 1024;

function keepReading(reading: Reading): void {
  const [oldest = ''] = readings.keys();
  if (readings.size === readingsMax) readings.delete(oldest);
  readings.set(reading.jws.slice(-signatureLength), reading);
}

function read(jws: string): Reading | undefined {
  const known = readings.get(jws.slice(-signatureLength));
  if (known?.jws === jws) return known;

  const decoded = decodeJws(jws, 'secondkey-statement');
  const statement = Statement.safeParse(decoded?.payload).data;
  if (!decoded || !statement) return undefined;
  const claims = kindsByType.get(statement.type)?.claims.safeParse(statement.claims);
  if (claims?.success) statement.claims = claims.data;
  const { payload: _payload, ...signature } = decoded;
  const reading = { jws, signature, statement, fitsType: claims?.success ?? true };
  if (jws.length <= keptLengthMax) keepReading(reading);
  return reading;
}

/** Reads a statement without believing it: to skip what is of no interest, or to find whose key to try. */
export function peekStatement(jws: string): Statement | undefined {
  return read(jws)?.statement;
}

/** The same, for a well-formed statement of one kind. */
export function peekKind<Claims>(jws: string, kind: Kind<unknown, Claims>): Statement<Claims> | undefined {
  const reading = read(jws);
  return reading?.fitsType && isKind(reading.statement, kind) ? reading.statement : undefined;
}

/** Checks a statement of any type. One from a later release passes, so that an older audit service logs it. */
export function verifyStatement(jws: string, trust: Trust): Checked<{ statement: Statement; key: string }> {
  if (jws === '') return { ok: false, reason: 'unsigned' };
  const reading = read(jws);
  if (!reading) return { ok: false, reason: 'malformed' };
  const { signature, statement, fitsType } = reading;
  if (!signature.isSignedByOneOf(keysFor(statement, trust))) return { ok: false, reason: 'wrong_signer' };
  if (statement.deployment !== trust.deployment) return { ok: false, reason: 'wrong_deployment' };
  if (kindsByType.get(statement.type)?.writers.includes(statement.writer) === false)
    return { ok: false, reason: 'wrong_signer' };
  return fitsType ? { ok: true, statement, key: signature.key } : { ok: false, reason: 'malformed' };
}

/** Narrows a verified statement, whose claims have been checked against its type. */
export function isKind<Claims>(
  statement: Statement,
  kind: Kind<unknown, Claims>,
): statement is Statement<Claims> {
  return statement.type === kind.type;
}

/** The statement, if it is a valid one of this kind. */
export function openStatement<Claims>(
  jws: string,
  kind: Kind<unknown, Claims>,
  trust: Trust,
): Statement<Claims> | undefined {
  const checked = verifyStatement(jws, trust);
  return checked.ok && isKind(checked.statement, kind) ? checked.statement : undefined;
}

/** Checks a record's statement, and that the body is the one it names. */
export function verifyRecord(
  record: SignedRecord,
  trust: Trust,
): Checked<{ statement: Statement; key: string }> {
  const checked = verifyStatement(record.statement, trust);
  if (!checked.ok) return checked;
  if (ownContent(record)) return checked;
  if (sha256(record.body) !== checked.statement.bodyHash) return { ok: false, reason: 'body_changed' };
  // No JSON holds a raw NUL, and Postgres could not store it.
  return record.body.includes('\0') ? { ok: false, reason: 'malformed' } : checked;
}

function ownContent({ statement, body }: SignedRecord): Reading['content'] {
  const known = readings.get(statement.slice(-signatureLength));
  return known?.jws === statement && known.content?.body === body ? known.content : undefined;
}

export function openRecord<Data, Claims>(
  record: SignedRecord,
  kind: Kind<Data, Claims>,
  trust: Trust,
): Checked<Opened<Data, Claims>> {
  const checked = verifyRecord(record, trust);
  if (!checked.ok) return checked;
  const { statement } = checked;
  const own = ownContent(record);
  const data = own
    ? { success: true as const, data: own.data as Data }
    : kind.data.safeParse(dataOf(record.body));
  if (!isKind(statement, kind) || !data.success) return { ok: false, reason: 'malformed' };
  return { ok: true, record, statement, data: data.data };
}

/** The `data` of a body, unchecked; undefined if the body is not an event. */
export function dataOf(body: string): unknown {
  return (jsonOrUndefined(body) as { data?: unknown } | null | undefined)?.data;
}
