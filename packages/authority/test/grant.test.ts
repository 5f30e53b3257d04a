import { expect, it } from 'vitest';
import { isNarrowing, isReviewed, objectionToGrant, stillHeld } from '../src/index.ts';

const [ann, bob] = ['ann', 'bob'].map((id) => ({
  id,
  roles: ['support'],
  standing: 1,
  at: '1970-01-01T00:00:00Z',
}));
const remembered = { ...bob, remembered: { key: 'key' } };

function objectionTo({ voters = [ann, bob], seal, recheck, ...more }) {
  return objectionToGrant({
    action: 'act',
    seal: { toolHash: 'tool', factsHash: 'seen', voters, expiresAt: '2100-01-01T00:00:00Z', ...seal },
    recheck: { verdict: 'allow', toolHash: 'tool', standsFor: 'seen', at: 0, ...recheck },
    voters,
    at: 0,
    isRepeat: false,
    ...more,
  });
}
const moved = { standsFor: 'other' };

it.each([
  ['nothing has changed', {}, undefined],
  ['the agent has another owner', { hasOwnerChanged: true }, 'owner_changed'],
  ['the facts have moved', { recheck: moved }, 'facts_moved'],
  [
    'one of the voters saw facts that have moved',
    { recheck: moved, voters: [ann, remembered] },
    'facts_moved',
  ],
  ['nobody saw the facts that have moved', { recheck: moved, voters: [remembered] }, undefined],
  ['an attempt may have moved them', { recheck: { ...moved, repeat: true }, isRepeat: true }, undefined],
  ['the seal names no facts', { seal: { factsHash: undefined } }, undefined],
  ['the recheck names no reading', { recheck: { standsFor: undefined } }, undefined],
])('the objection to a grant when %s', (_when, changes, objection) => {
  expect(objectionTo(changes)).toBe(objection);
});

it('a call that nobody voted on was not reviewed', () => {
  expect(isReviewed({ voters: [] })).toBe(false);
});

it('a vote may keep its passkey or lose it, and keeps its skips', () => {
  const cast = { ...ann, passkey: 'own', skips: [{ rule: 'large', roles: ['finance'] }] };
  const narrows = (passkey) => isNarrowing({ ...cast, passkey }, cast);
  expect(['own', undefined, 'other'].map(narrows)).toEqual([true, true, false]);
});

it('a vote goes with its passkey where any rule wants step-up', () => {
  const principal = { kind: 'person', roles: ['support'], passkeys: [{ id: 'kept' }] };
  const counts = (passkey, asks = [{}, { stepUp: 'passkey' }]) =>
    stillHeld({ ...ann, passkey }, { account: { principal, at: 0, asks } }) !== undefined;
  expect([counts('gone'), counts('kept'), counts(undefined), counts('gone', [{}])]).toEqual([
    false,
    true,
    true,
    true,
  ]);
});
