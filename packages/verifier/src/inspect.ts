import {
  Action,
  type ActionClaims,
  Change,
  dataOf,
  hashPayload,
  hashTests,
  isKind,
  isRecheck,
  jsonOrUndefined,
  keyNamedBy,
  kinds,
  LogLine,
  Payload,
  ServiceName,
  type Statement,
  sha256,
  stepsOf,
  Tests,
  verifyStatement,
} from '@secondkey/protocol';
import { z } from 'zod';
import { type Entry, parseEntry } from './entry.ts';
import { leafHash } from './merkle.ts';
import type { Step } from './steps.ts';

/** A statement whose signature is that of `key`. Whether that key counts is for the log before it to say. */
export interface Signed {
  statement: Statement;
  key: string;
}

const Marked = Action.pick({ markHashes: true });
const Body = z.object({ data: z.unknown(), tests: z.string().optional().catch(undefined) });

export interface Inspected extends Omit<Entry, 'statement'>, Signed {
  hash: string;
  hasBody: boolean;
  /** Of a revision. They take the place of its statement's claims. */
  steps?: Step[];
  /** The policy service's statements in those. */
  evaluations?: Signed[];
  /** A verdict's tests, from its own body or its revision's, under the hash by which the verdict names them. */
  tests?: Tests & { hash: string };
}

/** All that can be checked of a line on its own, which is most of the work. Gives the fault as text. */
export function inspectLine(input: unknown, deployment: string): Inspected | string {
  if (input === undefined) return 'its line is not JSON, as when a file has been cut short';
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
    return { ...inspected, tests: testsIn(dataOf(body), statement.bodyHash) };
  if (!isKind(statement, kinds.action)) return inspected;
  const revision = inspectRevision(seq, statement, body);
  return typeof revision === 'string'
    ? revision
    : { ...inspected, statement: { ...statement, claims: null }, ...revision };
}

function inspectRevision(
  seq: number,
  statement: Statement<ActionClaims>,
  body: string | null,
): Pick<Inspected, 'steps' | 'evaluations' | 'tests'> | string {
  const steps: Step[] = [];
  const evaluations: Signed[] = [];
  for (const { evaluation: inner, ...claims } of stepsOf(statement.claims)) {
    const step: Step = { seq, statement: { ...statement, claims } };
    const before = evaluations.at(-1)?.statement;
    if (steps.length > 0) step.follows = true;
    if (inner !== undefined) {
      const signed = readSigned(inner, statement.deployment);
      if (typeof signed === 'string') return `in the verdict that it holds, ${signed}`;
      evaluations.push(signed);
      step.evaluation = signed.statement;
    } else if (claims.grant && before && isRecheck(before)) step.evaluation = before;
    steps.push(step);
  }
  const content = body === null ? {} : readContent(steps, body);
  return typeof content === 'string' ? content : { steps, evaluations, ...content };
}

const testsHashOf = ({ evaluation }: Step) =>
  evaluation && isKind(evaluation, kinds.verdict) ? evaluation.claims.testsHash : undefined;

/** Adds to each step what it needs of its revision's body. Gives the fault as text. */
function readContent(steps: Step[], text: string): Pick<Inspected, 'tests'> | string {
  const claims = steps.map(({ statement }) => statement.claims);
  // The body of the revision that withholds a call stays, and has none of its content.
  if (claims.some(({ erased }) => erased?.withheld) && claims.at(-1)?.status === 'blocked') return {};
  const seals = claims.some(({ seal, changed }) => seal ?? changed);
  const hasTests = steps.some(testsHashOf);
  if (!seals && !hasTests && !claims.some(({ marks }) => marks)) return {};

  const body = Body.safeParse(jsonOrUndefined(text)).data;
  const shown = seals || hasTests ? Payload.safeParse(body?.data).data : undefined;
  const payload = shown && hashPayload(shown) === claims[0]?.payloadHash ? shown : undefined;
  if (seals && !payload) return 'its seal is for another payload than it shows';
  const carried = payload && body?.tests && hashTests(payload.salt, body.tests);

  for (const step of steps) {
    const { seal, changed, marks } = step.statement.claims;
    if (seal) step.tool = payload?.tool;
    if (marks) step.markHashes = Marked.safeParse(body?.data).data?.markHashes ?? [];
    if (changed) step.change = Change.safeParse(payload?.args).data;
    if (changed && !step.change) return 'it changes a principal with arguments that say no such thing';
    if ((testsHashOf(step) ?? carried) !== carried) step.lacksTests = true;
  }
  const isNamed = carried && steps.some((step) => testsHashOf(step) === carried);
  return isNamed ? { tests: testsIn(jsonOrUndefined(body?.tests ?? ''), carried) } : {};
}

function testsIn(data: unknown, hash: string): Inspected['tests'] {
  const tests = Tests.safeParse(data).data;
  return tests && { ...tests, hash };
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
