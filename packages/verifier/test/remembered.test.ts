import { kinds, sha256, toTime } from '@secondkey/protocol';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { at, id, logOf, person, record, story, verify } from './forge.ts';

const remember = { key: sha256('key'), ruleHash: sha256('rule'), forMs: 60_000, max: 2 };
const asks = [{ rule: 'review', seats: [['support']], remember }];
const terms = { id: `rem_${'1'.repeat(32)}`, key: remember.key, max: 2, expiresAt: toTime(at + 60_000) };
const cast = (given = terms) =>
  Object.values(story({ verdict: { asks }, recheck: { asks }, approved: { remembers: [given] } }));

/** A later call that runs on the remembered vote, as far as its grant. */
function covered(
  use,
  {
    agent = 'agent',
    time = at + 1000,
    position = 10,
    standing = 1,
    ask = asks[0],
    also = [],
    ...changed
  } = {},
) {
  const subject = `act_${sha256(`${use} ${position}`).slice(0, 32)}`;
  const [payloadHash, tool] = [
    sha256(subject),
    { toolHash: sha256('tool'), policyVersion: sha256('policy') },
  ];
  const demand = { ...tool, payloadHash, verdict: 'ask', factsHash: sha256(''), asks: [ask], barred: [] };
  const judged = (kind) => record(kind, { subject, at: time, claims: demand }).statement;
  const voter = {
    id: 'support-lead',
    roles: ['support'],
    standing: 1,
    at: toTime(at),
    remembered: { ...terms, action: id, use, ...changed },
  };
  const voters = [voter, ...also.map((other) => ({ ...voter, remembered: { ...other, action: id, use } }))];
  const expiresAt = toTime(time + 10_000);
  const revision = (revision, status, claims) => ({
    ...record(kinds.action, {
      subject,
      at: time,
      claims: { revision, status, code: null, agent, payloadHash, position: position + revision, ...claims },
    }),
    body: null,
  });
  return [
    revision(1, 'proposed'),
    revision(2, 'approved', {
      evaluation: judged(kinds.verdict),
      seal: { ...tool, voters, expiresAt },
    }),
    revision(3, 'executing', {
      evaluation: judged(kinds.recheck),
      grant: {
        claim: sha256('nonce'),
        round: 1,
        voters: voters.map((each) => ({ ...each, standing })),
        expiresAt,
      },
    }),
    revision(4, 'executed', {}),
    revision(5, 'executed', { erased: { by: null } }),
  ];
}

const revocation = (position, time = at + 1000) =>
  record(kinds.revocation, { subject: terms.id, at: time, claims: { by: 'admin', position } });

/** The first fault, which must be found in whatever order the records arrived. */
function causesOf([first, ...rest]) {
  const orders = fc.sample(fc.shuffledSubarray(rest, { minLength: rest.length }), { seed: 1, numRuns: 8 });
  return [rest, ...orders].map((order) => verify(logOf([first, ...order])).faults[0]?.cause ?? 'none');
}

it('accepts calls within the terms, and a revocation after them', () => {
  expect(
    new Set(causesOf([...cast(), ...covered(1), ...covered(2, { position: 20 }), revocation(30)])),
  ).toEqual(new Set(['none']));
});

it.each([
  ['late', covered(1, { time: at + 60_000 }), 'after that had expired'],
  [
    'late, under a later end',
    covered(1, { time: at + 60_000, expiresAt: toTime(at + 99_000) }),
    'on other terms',
  ],
  ['too often', covered(3), 'more often than'],
  ['too often, under one number', [...covered(1), ...covered(1, { position: 20 })], 'more often than'],
  ['after its revocation', [revocation(5), ...covered(1)], 'after that was revoked'],
  ['revoked between its seal and its grant', [revocation(12), ...covered(1)], 'after that was revoked'],
  [
    'after its revocation, under a false position',
    [revocation(99, at), ...covered(1, { time: at + 9000 })],
    'after that was revoked',
  ],
  ['by another agent', covered(1, { agent: 'other' }), 'for another agent'],
  [
    'in another session',
    covered(1, { ask: { ...asks[0], remember: { ...remember, key: sha256('other') } } }),
    'do not satisfy',
  ],
  ['for a rule that offers none', covered(1, { ask: { ...asks[0], remember: undefined } }), 'do not satisfy'],
  ['that nobody gave', covered(1, { id: `rem_${'2'.repeat(32)}` }), 'nobody gave'],
  [
    'after its voter had lost the role for a while',
    [
      person({ revision: 2, roles: [] }, at + 1),
      person({ revision: 3 }, at + 2),
      ...covered(1, { standing: 3 }),
    ],
    'did not hold those roles',
  ],
])('refuses one that is used %s', (_how, records, cause) => {
  for (const found of causesOf([...cast(), ...records])) expect(found).toContain(cause);
});

describe('with each', () => {
  const second = { ...terms, id: `rem_${'3'.repeat(32)}`, key: sha256('second') };
  const ask = { ...asks[0], remember: { ...remember, key: sha256('scope'), each: [terms.key, second.key] } };
  const given = (...remembers) =>
    Object.values(story({ verdict: { asks: [ask] }, recheck: { asks: [ask] }, approved: { remembers } }));
  const both = covered(1, { ask, also: [second] });
  const ended = record(kinds.revocation, { subject: second.id, at, claims: { by: 'admin', position: 5 } });

  it.each([
    ['every string', [...given(terms, second), ...both], 'none'],
    ['one string of two', [...given(terms, second), ...covered(1, { ask })], 'do not satisfy'],
    ['a string that nobody remembered', [...given(terms), ...both], 'nobody gave'],
    ['a string that was revoked', [...given(terms, second), ended, ...both], 'after that was revoked'],
    ['the whole rule', given({ ...terms, key: ask.remember.key }), 'terms that policy did not offer'],
  ])('judges an approval of %s', (_what, records, cause) => {
    for (const found of causesOf(records)) expect(found).toContain(cause);
  });
});

it.each([{ max: 3 }, { expiresAt: toTime(at + 60_001) }, { key: sha256('other') }])(
  'refuses a vote that is remembered with %j',
  (changes) => {
    for (const found of causesOf(cast({ ...terms, ...changes })))
      expect(found).toContain('terms that policy did not offer');
  },
);
