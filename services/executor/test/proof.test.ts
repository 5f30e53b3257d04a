import { parsePolicy } from '@secondkey/policy-file';
import { voteChallenge } from '@secondkey/protocol';
import { describe, expect, it } from 'vitest';
import { authenticator } from '../../../packages/protocol/test/authenticator.ts';
import { doubtAbout } from '../src/proof.ts';

const policy = parsePolicy(
  `version: 1
tools:
  refund:
    risk: write
    facts: { order: { url: "http://shop.example/order" } }
    run: { http: { method: POST, url: "http://shop.example/refunds" } }
    rules:
      - { id: limit, when: cents(args.amount) > 50000, verdict: block, reason: too much }
      - { id: old, when: "!has(facts.order.paid)", verdict: ask, reason: unpaid, reviewers: [finance], stepUp: passkey }
      - id: large
        when: facts.order.flagged || args.amount > 400
        verdict: ask
        reason: large
        reviewers: [finance, finance]
        stepUp: passkey
        emergency: { roles: [oncall] }
defaults: { reviewers: [finance] }
`,
  'policy.yaml',
);
const action = { id: `act_${'a'.repeat(32)}`, payloadHash: 'hash' };
const devices = { ann: authenticator(), bob: authenticator(), stranger: authenticator() };
const pins = [
  { id: 'ann', tenant: 'default', roles: ['finance', 'oncall'], passkeys: [devices.ann.passkey] },
  { id: 'bob', tenant: 'default', roles: ['finance'], passkeys: [devices.bob.passkey] },
];
const approving = voteChallenge(action, 'approve');

/** The policy service has signed `allow`, so every demand is the executor's own. */
function doubt(votes, { amount = 450, ...changes } = {}) {
  const payload = {
    id: action.id,
    tenant: 'default',
    agent: 'agent',
    tool: 'refund',
    args: { amount },
    context: {},
    ...changes,
  };
  const assertions = votes.map(({ id, device = devices[id], challenge = approving }) => ({
    by: id,
    assertion: device.assert(challenge),
  }));
  const voters = votes.map(({ id, emergency }) => ({
    id,
    roles: ['finance', 'oncall'],
    passkey: 'any',
    emergency,
  }));
  const granted = { grant: { voters }, demand: { verdict: 'allow', asks: [], barred: [] }, judgedAt: 0 };
  return doubtAbout({ ...action, payload, assertions }, granted, {
    policy,
    tool: policy.tool('refund'),
    pins,
    now: 0,
  });
}

describe('with pinned reviewers, whatever the other services have signed', () => {
  const [ann, bob] = [{ id: 'ann' }, { id: 'bob' }];
  const emergency = { emergency: true, challenge: voteChallenge(action, 'approve', true) };

  it('a call is sent on their assertions, or if its arguments ask for none', () => {
    expect([doubt([ann, bob]), doubt([{ ...ann, ...emergency }]), doubt([], { amount: 10 })]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  it.each([
    ['nobody', []],
    ['one of two', [ann]],
    ['one person under two spellings', [ann, { id: 'ANN', device: devices.ann }]],
    ['a passkey that is not pinned', [ann, { ...bob, device: devices.stranger }]],
    ["another person's passkey", [ann, { ...bob, device: devices.ann }]],
    ['a rejection', [ann, { ...bob, challenge: voteChallenge(action, 'reject') }]],
    [
      'an approval of another call',
      [ann, { ...bob, challenge: voteChallenge({ ...action, payloadHash: 'other' }, 'approve') }],
    ],
    ['a plain approval passed off as an emergency', [{ ...ann, emergency: true }]],
    ['an emergency role that is not pinned', [{ ...bob, ...emergency }]],
    ['the person whom it is for', [ann, bob], { context: { onBehalfOf: 'Bob' } }],
    ["another tenant's people", [ann, bob], { tenant: 'other' }],
  ])('it is not sent on the word of %s', (_what, votes, changes) => {
    expect(doubt(votes, changes)).toBe('the rule large lacks the passkeys of pinned reviewers');
  });

  it('nor if its arguments block it', () => {
    for (const amount of [501, 10.001]) expect(doubt([ann, bob], { amount })).toContain('blocks it');
  });
});
