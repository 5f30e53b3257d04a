import { scopeOf } from '@secondkey/authority';
import { hashFacts, sha256 } from '@secondkey/protocol';
import { expect, it } from 'vitest';
import { takeReceipt } from '../src/actions/outcome.rules.ts';
import { erase } from '../src/evidence/erase.rules.ts';
import { nonce, scene } from './world.ts';

const facts = { plan: { rows: 100 } };
const moved = [{ fact: 'plan.rows', seen: 100, now: 1000 }];
const grown = { facts: { plan: { rows: 1000 } }, moved };

function approved() {
  const stage = scene();
  const id = stage.open({ facts });
  stage.cast(stage.support, id);
  return { ...stage, id };
}

it('a call whose facts have moved is asked again, and both actions say what moved until they are erased', () => {
  const { id, action, claim, judge, run, admin } = approved();
  expect(claim(id, { recheck: grown })).toEqual({ outcome: 'refused', code: 'asked_again', held: false });
  expect(action(id)).toMatchObject({ status: 'superseded', facts, recheck: { facts: grown.facts }, moved });
  expect(action(id).message).toContain('plan.rows');

  const next = action(id).supersededBy;
  expect(action(next)).toMatchObject({ status: 'proposed', args: action(id).args, votes: [], seen: facts });
  judge(next, grown);
  expect(action(next)).toMatchObject({ status: 'pending', facts: grown.facts, moved, seen: undefined });
  run(erase(admin, 'default', id, 0));
  expect(JSON.stringify(action(id))).not.toContain('rows');
});

it('an approval stands where policy says so', () => {
  const { id, action, claim } = approved();
  const recheck = { facts: { plan: { rows: 99 } }, standsFor: hashFacts(action(id), facts) };
  expect(claim(id, { recheck }).outcome).toBe('granted');
});

it("an earlier release's seal, which names no facts, is bound all the same", () => {
  const { id, world, claim } = approved();
  delete world.actions.get(id).seal.factsHash;
  expect(claim(id, { recheck: grown }).code).toBe('asked_again');
});

it('a call that nobody reviewed is judged on the fresh facts', () => {
  const { open, claim } = scene();
  const allowed = { verdict: 'allow', asks: [] };
  expect(claim(open({ ...allowed, facts }), { recheck: { ...allowed, facts: grown.facts } }).outcome).toBe(
    'granted',
  );
});

it('a later round is asked again only if no attempt can have had an effect', () => {
  for (const [called, status] of [
    [true, 'executing'],
    [false, 'superseded'],
  ]) {
    const { id, action, claim } = approved();
    claim(id, { recheck: { facts } });
    claim(id, { round: 2, called, recheck: grown });
    expect(action(id).status).toBe(status);
  }
});

it('a fact that never settles ends the call after four approvals, by name', () => {
  const { id: first, action, claim, judge, cast, support } = approved();
  let [id, approvals] = [first, 1];
  for (; claim(id, { recheck: grown }).code === 'asked_again' && approvals < 10; approvals++) {
    id = action(id).supersededBy;
    judge(id, { facts });
    cast(support, id);
  }
  expect(approvals).toBe(4);
  expect(action(id)).toMatchObject({ status: 'blocked', code: 'facts_unsettled', moved });
  expect(action(id).message).toContain('plan.rows changed each time');
});

it("an edit counts as its editor's approval only on the facts that they saw", () => {
  for (const [verdict, status] of [
    [{ facts }, 'approved'],
    [grown, 'pending'],
  ]) {
    const { open, cast, support, judge, action } = scene();
    const { id, seen } = cast(support, open({ facts }), { decision: 'edit', args: { amount: 50 } }).action;
    judge(id, { ...verdict, editorMayApprove: true });
    expect([seen, action(id).status, action(id).moved]).toEqual([facts, status, verdict.moved]);
  }
});

it('a mark that a later round adds is not taken back by what was made of the result for the first', () => {
  const { open, claim, run, action } = scene();
  const scope = scopeOf({ tenant: 'default', agent: 'agent', context: { runId: 'run' } });
  const awaiting = (...names) => ({
    verdict: 'allow',
    asks: [],
    marking: { scope, leaves: names.map((name) => ({ name, hashes: [], awaitsResult: true })) },
  });
  const id = open(awaiting('address'));
  claim(id, { recheck: awaiting('address') });
  claim(id, { round: 2, recheck: awaiting('address', 'private') });
  const receipt = {
    payloadHash: action(id).payloadHash,
    claim: sha256(nonce),
    outcome: 'executed',
    attempts: [],
  };
  run(takeReceipt(id, 'receipt', receipt, 0, [{ name: 'address', hashes: [] }]));
  expect(action(id)).toMatchObject({ status: 'executed', marks: ['address', 'private'] });
});
