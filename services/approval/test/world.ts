import {
  generateKey,
  hashFacts,
  kinds,
  peekStatement,
  sha256,
  signingKey,
  signRecord,
  toTime,
} from '@secondkey/protocol';
import { takeReceipt } from '../src/actions/outcome.rules.ts';
import { propose } from '../src/actions/propose.rules.ts';
import { takeVerdict } from '../src/reviews/seal.rules.ts';
import { admitClaim, backersOf, settleClaim } from '../src/claims/claim.rules.ts';
import { Rows, runCommand } from '../src/core/world.rules.ts';
import { addPrincipal } from '../src/people/principals.rules.ts';
import { vote } from '../src/reviews/vote.rules.ts';

const author = { deployment: 'test', writer: 'approval', key: signingKey(generateKey()) };

export const minute = 60_000;
export const nonce = 'n'.repeat(32);
export const needs = (...seats) => ({
  verdict: 'ask',
  asks: [{ rule: 'review', seats: seats.map((role) => [role]) }],
});

/** The rules on a world in memory, with a clock that the test moves and verdicts that it dictates. */
export function scene() {
  let counter = 0;
  const world = {
    now: Date.UTC(2030, 0, 1),
    position: 0,
    actions: new Rows(),
    accounts: new Rows(),
    resources: new Rows(),
    logins: new Rows(),
    allowances: new Rows(),
    seen: new Rows(),
    marks: new Rows(),
    rejections: new Rows(),
    backlogs: new Rows(),
    refusedVotes: new Rows(),
    memories: new Rows(),
    rulesInForce: new Rows(),
    emergencies: new Rows(),
    settings: new Rows(),
    halts: new Rows(),
    records: [],
    tenants: new Set(),
    revisions: [],
    unsigned: new Map(),
    random: () => String(counter++).padStart(32, '0'),
    sign: (kind, draft) => signRecord(author, kind, draft),
  };
  const run = (command) => runCommand(world, command);
  const add = (id, kind, ...roles) =>
    run(addPrincipal(null, { id, kind, roles, keys: [], tenant: 'default' }, id));
  const action = (id) => world.actions.get(id).action;
  const agent = add('agent', 'agent');

  const evaluation = (id, changes) => ({
    ...needs('support'),
    payloadHash: action(id).payloadHash,
    policyVersion: sha256('policy'),
    toolHash: sha256('tool'),
    factsHash: hashFacts(action(id), changes?.facts ?? {}),
    barred: [],
    code: null,
    reason: 'because',
    rules: [],
    facts: {},
    summary: 'A refund',
    resource: null,
    editorMayApprove: false,
    spotCheck: false,
    irreversible: null,
    undoable: false,
    history: [],
    marks: [],
    repeats: null,
    eraseAfterMs: null,
    expiresInMs: 60 * minute,
    run: { by: 'executor', withinMs: 30 * minute, timeoutMs: 10_000, idempotentMs: 20 * minute },
    ...changes,
  });
  const judge = (id, changes) => run(takeVerdict(id, evaluation(id, changes), 'verdict'));

  /** Admits a claim now, and gives the function that settles it. */
  function startClaim(id, { recheck, ...changes } = {}) {
    const claim = { id, nonce, round: 1, called: false, ...changes };
    const admitted = run(admitClaim('executor', claim));
    if (admitted.outcome !== 'admitted') return () => admitted;
    const answer = {
      evaluation: evaluation(id, recheck),
      statement: 'recheck',
      time: toTime(world.now),
      position: admitted.position,
    };
    return () => run(settleClaim('executor', claim, backersOf(admitted.state), answer));
  }

  return {
    world,
    run,
    action,
    evaluation,
    judge,
    agent,
    startClaim,
    admin: add('admin', 'person', 'admin'),
    support: add('support', 'person', 'support'),
    finance: add('finance', 'person', 'finance'),
    open: (verdict) => {
      const id = `act_${world.random()}`;
      run(propose(agent, id, { tool: 'refund', args: { amount: 100 }, context: {} }));
      judge(id, verdict);
      return id;
    },
    cast: (who, id, ballot) =>
      run(vote(who, id, { decision: 'approve', payloadHash: action(id).payloadHash, ...ballot })),
    claim: (id, changes) => startClaim(id, changes)(),
    receipt: (id, outcome, { receiptId = outcome, attempts = 1 } = {}) => {
      const receipt = {
        payloadHash: action(id).payloadHash,
        claim: sha256(nonce),
        outcome,
        code: null,
        result: outcome,
      };
      const tried = Array.from({ length: attempts }, () => ({
        at: toTime(world.now),
        httpStatus: null,
        error: null,
      }));
      run(takeReceipt(id, receiptId, { ...receipt, truncated: false, attempts: tried }, 0));
    },
    claimsOf: (id) =>
      world.records
        .map(({ statement }) => peekStatement(statement))
        .filter(({ type, subject }) => type === kinds.action.type && subject === id)
        .map(({ claims }) => kinds.action.claims.parse(claims)),
  };
}
