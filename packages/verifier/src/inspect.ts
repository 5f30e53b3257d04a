import {
  Action,
  Change,
  dataOf,
  Evaluation,
  HistoryRule,
  hashPayload,
  isKind,
  keyNamedBy,
  kinds,
  LogLine,
  Payload,
  ServiceName,
  type Statement,
  sha256,
  verifyStatement,
} from '@secondkey/protocol';
import { z } from 'zod';
import { type Entry, parseEntry } from './entry.ts';
import { leafHash } from './merkle.ts';

/** A statement whose signature is that of `key`. Whether that key counts is for the log before it to say. */
export interface Signed {
  statement: Statement;
  key: string;
}

/** What a verdict has the approval service look up and remember. */
const Tests = Evaluation.pick({ marks: true, marking: true }).extend({
  history: z.array(HistoryRule.pick({ ref: true, test: true })),
});
export type Tests = z.infer<typeof Tests>;

const Marked = Action.pick({ markHashes: true });

export interface Inspected extends Omit<Entry, 'statement'>, Signed {
  hash: string;
  hasBody: boolean;
  /** The policy service's statement inside a revision, in place of its text in the claims. */
  evaluation?: Signed;
  /** From the body, unless it is erased: a verdict's tests, a seal's tool, the hashes of marks, and the arguments of the built-in tool. */
  tests?: Tests;
  tool?: string;
  markHashes?: string[];
  change?: Change;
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
  if (body !== null && isKind(statement, kinds.verdict))
    return { ...inspected, tests: Tests.safeParse(dataOf(body)).data };
  if (!isKind(statement, kinds.action)) return inspected;

  const { evaluation: inner, ...claims } = statement.claims;
  const { seal, changed, payloadHash } = claims;
  const isRead = (seal ?? changed) && body !== null;
  const payload = isRead ? Payload.safeParse(dataOf(body)).data : undefined;
  if (isRead && (!payload || hashPayload(payload) !== payloadHash))
    return 'its seal is for another payload than it shows';
  const change = changed && payload && Change.safeParse(payload.args);
  if (change?.error) return 'it changes a principal with arguments that say no such thing';
  const evaluation = inner === undefined ? undefined : readSigned(inner, deployment);
  return typeof evaluation === 'string'
    ? `in the verdict that it holds, ${evaluation}`
    : {
        ...inspected,
        statement: { ...statement, claims },
        evaluation,
        tool: payload?.tool,
        markHashes:
          claims.marks && body !== null ? (Marked.safeParse(dataOf(body)).data?.markHashes ?? []) : undefined,
        change: change?.data,
      };
}

function readSigned(jws: string, deployment: string): Signed | string {
  const own = [keyNamedBy(jws) ?? ''];
  const keys = Object.fromEntries(ServiceName.options.map((service) => [service, own]));
  const checked = verifyStatement(jws, { deployment, keys });
  if (checked.ok) return { statement: checked.statement, key: checked.key };
  if (checked.reason === 'wrong_signer') return 'its signature does not hold';
  return checked.reason === 'wrong_deployment'
    ? "its statement is another deployment's"
    : 'its statement is malformed';
}
