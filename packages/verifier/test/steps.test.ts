// Revisions of several steps, and the direct verdicts in them, which have no entry.
import {
  canonicalJson,
  dataOf,
  generateKey,
  hashTests,
  kinds,
  peekStatement,
  sha256,
  signingKey,
} from '@secondkey/protocol';
import { describe, expect, it } from 'vitest';
import { inspectLine } from '../src/inspect.ts';
import { storyOf } from '../src/story.ts';
import { at, deployment, id, logOf, record, revisionsOf, story, verify } from './forge.ts';

const { keys, person } = story();
const logWith = (...records) => logOf([keys, person, ...records.flat()]);
const causeOf = (...records) => verify(logWith(...records)).faults[0]?.cause;
const toldOf = (records) =>
  storyOf(
    id,
    logWith(records).lines.map((line) => ({ ...inspectLine(line, deployment), body: line.body })),
  );
const otherId = `act_${'b'.repeat(32)}`;

/** A step of a story, with other claims. */
function altered({ statement, body }, changes) {
  const { subject, claims } = peekStatement(statement);
  return record(kinds.action, { subject, data: dataOf(body), claims: { ...claims, ...changes } });
}

/** The steps of an allowed call that its agent runs. Its verdict is direct, and serves as the recheck. */
function allowed({ id: subject = id, verdict: claims, signed, key, tripped, position } = {}) {
  const told = story({ id: subject, seal: { voters: [] }, grant: { voters: [] } });
  const asked = peekStatement(told.verdict.statement).claims;
  const direct = { ...asked, verdict: 'allow', asks: [], direct: true, fresh: true, ...claims };
  const verdict = record(kinds.verdict, { subject, claims: direct, ...signed }, key).statement;
  return {
    verdict,
    proposed: told.proposed,
    approved: altered(told.approved, { vote: undefined, evaluation: verdict, tripped }),
    executing: altered(told.executing, { evaluation: undefined, tripped, position }),
    executed: altered(told.executed, { receipt: { id: null, outcome: 'executed' } }),
  };
}
const asWritten = ({ proposed, approved, executing, executed }, draft) =>
  revisionsOf([[proposed, approved, executing], [executed]], draft);

describe('the steps of a revision', () => {
  const { proposed, pending, approved, executing, receipt, executed } = story();
  const unsealed = altered(approved, { seal: undefined });
  const rejected = altered(approved, { status: 'rejected', seal: undefined });
  const otherGrant = story({ grant: { claim: sha256('other') } }).executing;

  it.each([
    ['without its proposal', [[pending, approved, executing]], 'does not start as proposed'],
    ['without its verdict', [[proposed, approved, executing]], 'rests on no verdict'],
    ['without its seal', [[proposed, pending, executing]], 'nobody approved'],
    ['without its grant', [[proposed, pending, approved, executed]], 'nobody granted'],
    ['unsealed', [[proposed, pending, unsealed, executing]], 'do not go together'],
    ['granted before its seal', [[proposed, pending, executing, approved]], 'nobody approved'],
    ['sealed before its verdict', [[proposed, approved, pending, executing]], 'rests on no verdict'],
    ['sealed twice', [[proposed, pending, approved, approved, executing]], 'a second seal'],
    ['granted to two', [[proposed, pending, approved, otherGrant, executing]], 'a second claimant'],
    ['hiding an end', [[proposed, pending, rejected, approved, executing]], 'already rejected'],
    [
      'hiding a grant after the end',
      [
        [proposed, pending, approved, executing, executed],
        [otherGrant, executed],
      ],
      'already ended',
    ],
    [
      'hiding an erasure before the end',
      [[proposed, altered(pending, { erased: { by: 'admin' } }), approved, executing]],
      'had not ended',
    ],
  ])('fail %s', (_how, groups, cause) => {
    expect(causeOf(receipt, revisionsOf(groups))).toContain(cause);
  });

  it('fail if their revision is there twice, or not at all', () => {
    const [first, last] = asWritten(allowed());
    expect(causeOf(first, first)).toContain('a second revision 1');
    expect(causeOf(last)).toContain('revision 1 is missing');
  });

  it('may follow the end together, and erase from any place', () => {
    const call = allowed();
    const erasing = altered(call.executed, { receipt: undefined, erased: { by: 'admin' } });
    const steps = [[call.proposed, call.approved, call.executing], [call.executed], [erasing, call.executed]];
    const records = revisionsOf(steps).map((each) => ({ ...each, body: null }));
    expect(verify(logWith(records))).toMatchObject({ valid: true, erasedCount: 1 });
    expect(causeOf(records, records.at(-1))).toContain('a second revision 3');
  });

  it('are held against a halt, though the last is no grant', () => {
    const claims = { tool: 'refund', agent: null, by: 'admin', lifted: false, position: 9 };
    const halt = record(kinds.halt, { subject: 'halt_1', claims });
    const call = allowed();
    const steps = [call.proposed, call.approved, call.executing, altered(call.executed, { position: 10 })];
    expect(causeOf(halt, revisionsOf([steps]))).toContain('granted under halt_1');
  });

  it('are each told in a story', () => {
    expect(toldOf(asWritten(allowed())).actions[0].steps).toMatchObject([
      { entry: 2, status: 'proposed' },
      { entry: 2, status: 'approved', judged: { isRecheck: false, verdict: 'allow' } },
      { entry: 2, status: 'executing', judged: { isRecheck: true, verdict: 'allow' } },
      { entry: 3, status: 'executed' },
    ]);
  });
});

describe('a direct verdict', () => {
  const later = ({ proposed, approved, executing }, evaluation) =>
    revisionsOf([[proposed, approved], [altered(executing, { evaluation })]]);
  const unchecked = 'without a fresh recheck';

  it('serves as the recheck in its own revision, or in a later one that holds it', () => {
    const call = allowed();
    expect(verify(logWith(asWritten(call)))).toMatchObject({ valid: true, actions: 1, inFlight: 0 });
    expect(causeOf(later(call, call.verdict))).toBeUndefined();
    expect(causeOf(later(call, undefined))).toContain(unchecked);
  });

  it('has the facts that a story shows as the recheck, though no grant followed', () => {
    const { proposed, approved, executed } = allowed();
    const groups = [[proposed, approved, altered(executed, { status: 'blocked', receipt: undefined })]];
    const showing = (facts) =>
      toldOf(revisionsOf(groups, { data: { ...dataOf(executed.body), recheck: { facts } } }));
    expect(showing({}).actions).toHaveLength(1);
    expect(showing({ total: 1 })).toContain('other facts');
  });

  it.each([
    ['does not say that it is fresh', { verdict: { fresh: undefined } }, unchecked],
    ['is over 15 s old', { signed: { at: at - 15_001 } }, unchecked],
    ['is about another action', { signed: { subject: otherId } }, unchecked],
    ['is about another payload', { verdict: { payloadHash: sha256('other') } }, unchecked],
    ['is for another tool', { verdict: { toolHash: sha256('other') } }, unchecked],
    ['blocks', { verdict: { verdict: 'block' } }, 'without enough approvals'],
    ['is signed by a stranger', { key: signingKey(generateKey()) }, 'not trusted'],
  ])('does not if it %s', (_what, changes, cause) => {
    const unfit = allowed(changes);
    expect(causeOf(later(allowed(), unfit.verdict))).toContain(cause);
    expect(causeOf(asWritten(unfit))).toMatch(new RegExp(`${cause}|no verdict|do not satisfy`));
  });
});

describe("a direct verdict's tests", () => {
  const key = sha256('key');
  const ref = 'refund#rule';
  const testsOf = (test) =>
    canonicalJson({ history: [{ ref, test }], marks: test.kind === 'firstSeen' ? [key] : [] });
  const over = (amount) => testsOf({ kind: 'over', key, amount: `${amount}`, max: '100', windowMs: 60_000 });
  const firstSeen = testsOf({ kind: 'firstSeen', key });
  const claimsFor = (tests) => ({
    history: [{ ref, verdict: 'warn', ask: null }],
    testsHash: hashTests('s', tests),
  });
  const tested = (tests, changes, draft = { tests }) =>
    asWritten(allowed({ verdict: claimsFor(tests), ...changes }), draft);
  const leftOut = `it ran as if the rule ${ref} had not tripped (${otherId})`;
  const lacking = 'lacks the tests';

  it('are repeated from the body of its revision', () => {
    const first = tested(over(60), { position: 1 });
    const second = { id: otherId, position: 2 };
    expect(causeOf(first, tested(over(40), second))).toBeUndefined();
    expect(causeOf(first, tested(over(41), { ...second, tripped: [ref] }))).toBeUndefined();
    expect(causeOf(first, tested(over(41), second))).toBe(leftOut);
    expect(causeOf(tested(firstSeen, { tripped: [ref] }), tested(firstSeen, second))).toBeUndefined();
  });

  it('are known to be none without a hash, so that its call vouches for no value', () => {
    expect(causeOf(asWritten(allowed()), tested(firstSeen, { id: otherId }))).toBe(leftOut);
  });

  it('cannot be left out or changed, in whichever revision it is', () => {
    expect(causeOf(tested(over(101), {}, {}))).toContain(lacking);
    expect(causeOf(tested(over(101), {}, { tests: over(1) }))).toContain(lacking);
    const { proposed, approved, executing } = allowed({ verdict: claimsFor(over(101)) });
    expect(causeOf(revisionsOf([[proposed], [approved, executing]]))).toContain(lacking);
  });

  it("cannot be hidden behind another verdict's", () => {
    const decoy = allowed({ id: otherId, verdict: claimsFor(over(1)) }).verdict;
    const { proposed, approved, executing } = allowed({ id: otherId, verdict: claimsFor(over(101)) });
    const groups = [[altered(proposed, { evaluation: decoy })], [approved, executing]];
    const [first, hiding] = revisionsOf(groups, { tests: over(1) });
    expect(causeOf(first, hiding)).toContain(lacking);
    expect(causeOf(first, revisionsOf(groups, { tests: over(101) })[1])).toBe(leftOut);
  });

  it('go with their body only by an erasure', () => {
    const [first, last] = tested(over(1));
    const bare = [{ ...first, body: null }, last];
    expect(causeOf(bare)).toContain('no entry erases it');
    expect(causeOf(bare, altered(last, { revision: 3, erased: { by: 'admin' } }))).toBeUndefined();
  });
});
