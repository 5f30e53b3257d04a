// Writes logs by hand, as someone who holds every key could.
import {
  claimsOfSteps,
  dataOf,
  generateKey,
  hashFacts,
  hashPayload,
  kinds,
  peekKind,
  sha256,
  signingKey,
  signRecord,
  toTime,
} from '@secondkey/protocol';
import {
  Frontier,
  formatEntry,
  inspectLine,
  LogCheck,
  leafHash,
  logOrigin,
  noEntry,
  signCheckpoint,
} from '../src/index.ts';

export const deployment = 'test';
export const at = Date.UTC(2030, 0, 1);
export const id = `act_${'a'.repeat(32)}`;

export const keys = Object.fromEntries(
  ['approval', 'policy', 'executor', 'audit'].map((writer) => [writer, signingKey(generateKey())]),
);
export const trusted = [{ deployment, publicKey: keys.audit.publicKey }];

export function record(kind, draft, key = keys[kind.writers[0]]) {
  const author = { deployment, writer: kind.writers[0], key };
  return signRecord(author, kind, { subject: id, tenant: 'default', at, data: {}, ...draft });
}

export function person(changes = {}, time = at) {
  const claims = {
    id: 'support-lead',
    tenant: 'default',
    kind: 'person',
    roles: ['support'],
    keys: [],
    login: null,
    passkeys: [],
    hasEnrolled: false,
    passkeyPermit: null,
    disabled: false,
    revision: 1,
    by: null,
    ...changes,
  };
  return record(kinds.principal, { subject: claims.id, claims, at: time });
}

/** An approved refund's records, by step. `changes` alters a step's claims before it is signed. */
export function story(changes = {}) {
  const subject = changes.id ?? id;
  const payload = {
    id: subject,
    salt: 's',
    tenant: 'default',
    agent: 'agent',
    tool: 'refund',
    args: changes.args ?? { amount: 42 },
    context: { onBehalfOf: 'customer' },
  };
  const payloadHash = hashPayload(payload);
  const terms = { toolHash: changes.toolHash ?? sha256('tool'), policyVersion: sha256('policy') };
  const demand = {
    ...terms,
    payloadHash,
    verdict: 'ask',
    factsHash: hashFacts(payload, {}),
    asks: [{ rule: 'review', seats: [['support']] }],
    barred: [],
  };
  const verdict = record(kinds.verdict, {
    subject,
    data: changes.tests ?? { history: [], marks: [] },
    claims: { ...demand, ...changes.verdict },
  });
  const recheck = record(kinds.recheck, { subject, claims: { ...demand, ...changes.recheck } });
  const voter = { id: 'support-lead', roles: ['support'], standing: 1, at: toTime(at), ...changes.voter };
  const term = { voters: [voter], expiresAt: toTime(at + 10_000) };
  const claim = sha256('nonce');
  const revision = (revision, status, claims = {}) =>
    record(kinds.action, {
      subject,
      data: { ...payload, ...changes.payload, reason: null, facts: {}, votes: [], result: null },
      claims: { revision, status, code: null, agent: 'agent', payloadHash, ...claims, ...changes[status] },
    });
  const publicKeys = Object.fromEntries(
    Object.entries(keys).map(([writer, key]) => [writer, [key.publicKey]]),
  );

  return {
    keys: record(kinds.keys, { subject: 'keys', claims: { keys: publicKeys } }),
    person: person(changes.person),
    proposed: revision(1, 'proposed'),
    verdict,
    pending: revision(2, 'pending', { evaluation: verdict.statement }),
    approved: revision(3, 'approved', {
      vote: { ...voter, decision: 'approve' },
      seal: { ...terms, ...term, ...changes.seal },
    }),
    executing: revision(4, 'executing', {
      evaluation: recheck.statement,
      grant: { claim, round: 1, ...term, ...changes.grant },
    }),
    receipt: record(kinds.receipt, {
      subject,
      id: 'receipt',
      claims: { payloadHash, claim, outcome: 'executed', ...changes.receipt },
    }),
    executed: revision(5, 'executed', { receipt: { id: 'receipt', outcome: 'executed' } }),
  };
}

/** Makes one revision of each list of a story's revisions, as a command that takes several steps does. */
export const revisionsOf = (groups, draft = {}) =>
  groups.map((group, index) => {
    const steps = group.map(({ statement }) => peekKind(statement, kinds.action));
    const earlier = steps.map(({ claims }) => ({ ...claims, revision: index + 1 }));
    const last = earlier.pop();
    return record(kinds.action, {
      subject: steps[0].subject,
      data: dataOf(group.at(-1).body),
      claims: claimsOfSteps(earlier, last),
      ...draft,
    });
  });

/** A story's records, with its five steps divided among revisions. A set bit joins a step to the one before. */
export function divided({ proposed, pending, approved, executing, executed, ...others }, joins) {
  const groups = [[proposed]];
  for (const [index, step] of [pending, approved, executing, executed].entries())
    if (joins & (1 << index)) groups.at(-1).push(step);
    else groups.push([step]);
  return [...Object.values(others), ...revisionsOf(groups)];
}

/** Each way to divide them. */
export const divisions = Array.from({ length: 16 }, (_, joins) => joins);

/** Chains the records and anchors them all. */
export function logOf(records, key = keys.audit) {
  const tree = new Frontier();
  let head = noEntry;
  const lines = records.map(({ statement, body }, seq) => {
    const entry = formatEntry({ seq, time: toTime(at), prev: head, statement });
    head = leafHash(entry);
    tree.append(head);
    return { entry, body };
  });
  const checkpoint = {
    origin: logOrigin(deployment),
    size: tree.size,
    root: tree.root,
    head,
    time: toTime(at),
  };
  return {
    lines,
    anchors: [{ name: 'anchor', note: signCheckpoint(checkpoint, key), hidden: false, lock: null }],
  };
}

export function verify({ lines, anchors }, lockedAt = null) {
  const check = new LogCheck(trusted, anchors);
  lines.every((line) => check.add(inspectLine(line, deployment)));
  return check.finish(lockedAt);
}
