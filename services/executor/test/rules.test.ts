import { generateKey, hashPayload, kinds, sha256, signingKey, signRecord, toTime } from '@secondkey/protocol';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { withFate } from '../src/follow-up.ts';
import {
  bearsOnRun,
  openGrant,
  interrupted,
  maySend,
  receiptFor,
  repeatWindowMs,
  unsent,
  withAttempt,
} from '../src/rules.ts';

const now = Date.UTC(2030, 0, 1);
const minute = 60_000;
const voter = { id: 'support-lead', roles: ['support'], standing: 1, at: toTime(now) };
const payload = { id: `act_${'a'.repeat(32)}`, args: { amount: 1 } };
const fresh = {
  payload,
  payloadHash: hashPayload(payload),
  seal: { toolHash: sha256('tool'), voters: [voter], expiresAt: toTime(now + 60 * minute) },
  nonce: 'n'.repeat(32),
  round: 0,
  attempts: [],
  answer: { result: null, truncated: false },
};
const answered = (httpStatus) => ({
  sent: true,
  httpStatus,
  error: null,
  result: httpStatus,
  truncated: false,
});
const refused = unsent('ECONNREFUSED');

/** Sends for as long as the rules allow, and gets these answers. */
function play(exchanges, idempotentMs) {
  return exchanges.reduce(
    (run, exchange) => (maySend(run, now) ? withAttempt(run, now, exchange, idempotentMs) : run),
    fresh,
  );
}

it.each([
  [[answered(201)], null, 'executed', 1],
  [[answered(422), answered(200)], minute, 'failed', 1],
  [[answered(429), answered(200)], minute, 'executed', 2],
  [[answered(429), answered(200)], null, 'failed', 1],
  [[answered(500), answered(200)], null, 'unknown', 1],
  [[answered(500), answered(400), answered(200)], minute, 'unknown', 2],
  [[interrupted, refused, answered(200)], minute, 'executed', 3],
  [[refused, answered(200)], null, 'executed', 2],
  [Array(9).fill(refused), null, 'failed', 4],
])('%# gives the right outcome and number of attempts', (exchanges, idempotentMs, outcome, attempts) => {
  expect(receiptFor(play(exchanges, idempotentMs))).toMatchObject({
    outcome,
    attempts: { length: attempts },
  });
});

it('sends a call that is not idempotent once, and never says failed of one that may have run', () => {
  const exchange = fc.oneof(
    fc.constantFrom(interrupted, refused),
    fc.integer({ min: 200, max: 599 }).map(answered),
  );
  fc.assert(
    fc.property(
      fc.array(exchange, { minLength: 1 }),
      fc.constantFrom(null, minute),
      (exchanges, idempotentMs) => {
        const { attempts, outcome } = receiptFor(play(exchanges, idempotentMs));
        const sent = exchanges.slice(0, attempts.length).filter((each) => each.sent);
        if (!idempotentMs) expect(sent.length).toBeLessThanOrEqual(1);
        expect(outcome === 'failed').toBe(
          sent.every(({ httpStatus }) => httpStatus >= 400 && httpStatus < 500),
        );
      },
    ),
    { seed: 3 },
  );
});

it("repeats only inside the tool's window and the seal's", () => {
  expect([minute - 1, minute].map((ms) => maySend(play([interrupted], minute), now + ms))).toEqual([
    true,
    false,
  ]);
  expect(
    maySend(withAttempt(play([interrupted], minute), now, unsent('unreachable'), null), now + minute),
  ).toBe(false);
  expect(maySend(play([interrupted], 600 * minute), now + 60 * minute)).toBe(false);
});

it.each([
  [60 * minute, 10_000, 60 * minute - 10_000],
  [minute, 30_000, 45_000],
  [null, 10_000, null],
])('leaves a repeat time to arrive within a window of %j ms', (idempotentMs, timeoutMs, windowMs) => {
  expect(repeatWindowMs({ idempotentMs, timeoutMs })).toBe(windowMs);
});

describe('a grant', () => {
  const keys = { approval: signingKey(generateKey()), policy: signingKey(generateKey()) };
  const trust = {
    deployment: 'test',
    keys: { approval: [keys.approval.publicKey], policy: [keys.policy.publicKey] },
  };
  const { payloadHash } = fresh;

  function check({ run = fresh, recheck = {}, grant = {}, at = now, policyKey = keys.policy }) {
    const sign = (writer, key, kind, claims) =>
      signRecord({ deployment: 'test', writer, key }, kind, {
        subject: fresh.payload.id,
        tenant: 'default',
        at,
        data: {},
        claims,
      }).statement;
    const hashes = {
      payloadHash,
      toolHash: fresh.seal.toolHash,
      policyVersion: sha256(''),
      factsHash: sha256(''),
    };
    const asks = [{ rule: 'review', seats: [['support']] }];
    const evaluation = sign('policy', policyKey, kinds.recheck, {
      ...hashes,
      verdict: 'ask',
      asks,
      barred: [],
      ...recheck,
    });
    const terms = {
      claim: sha256(fresh.nonce),
      round: 1,
      voters: [voter],
      expiresAt: toTime(now + 10_000),
      ...grant,
    };
    const claims = {
      revision: 4,
      status: 'executing',
      code: null,
      agent: 'agent',
      payloadHash,
      evaluation,
      grant: terms,
    };
    return openGrant(run, sign('approval', keys.approval, kinds.action, claims), trust);
  }

  it('holds when both services have signed for this call', () =>
    expect(check({})).toMatchObject({ grant: { round: 1 } }));

  it.each([
    ['a recheck that policy did not sign', { policyKey: keys.approval }, 'unsigned'],
    ['an old recheck', { at: now - minute }, 'recheck_stale'],
    ['a recheck that blocks', { recheck: { verdict: 'block' } }, 'policy_blocks'],
    ['supplied facts, before any attempt', { recheck: { repeat: true } }, 'facts_supplied'],
    ['a recheck of another payload', { recheck: { payloadHash: sha256('other') } }, 'other_call'],
    [
      'a stored payload that has changed',
      { run: { ...fresh, payload: { ...payload, args: { amount: 2 } } } },
      'other_call',
    ],
    ['a changed tool', { recheck: { toolHash: sha256('other') } }, 'tool_changed'],
    [
      'facts that have moved since the review',
      {
        run: { ...fresh, seal: { ...fresh.seal, factsHash: sha256('seen') } },
        recheck: { standsFor: sha256('') },
      },
      'facts_moved',
    ],
    ['another nonce', { grant: { claim: sha256('other') } }, 'other_call'],
    ['too few voters', { grant: { voters: [] } }, 'recheck_unmet'],
    [
      'a voter who is not in the seal',
      { grant: { voters: [{ ...voter, id: 'someone' }] } },
      'voter_not_sealed',
    ],
  ])('is refused with %s', (_, changes, objection) => expect(check(changes)).toBe(objection));
});

it.each([
  [{ status: 'approved', revision: 2, seal: fresh.seal }, true],
  [{ status: 'cancelled', revision: 3 }, true],
  [{ status: 'executed', revision: 5, erased: { by: 'admin' } }, true],
  [{ status: 'executed', revision: 4, receipt: { id: 'receipt', outcome: 'executed' } }, false],
  [{ status: 'executing', revision: 1, steps: [{ status: 'approved', seal: fresh.seal }] }, true],
  [{ status: 'cancelled', revision: 2 }, true],
  [{ status: 'blocked', revision: 1 }, false],
  [{ status: 'pending', revision: 3 }, false],
])('opens only the revisions that bear on a run: %#', (claims, expected) => {
  expect(bearsOnRun(claims)).toBe(expected);
});

it.each([
  ['committed', 'executed', 'rows', false],
  ['aborted', 'failed', null, true],
  [null, 'unknown', null, false],
])('a lost commit whose transaction is %s leaves the call %s', (fate, outcome, result, isSentAgain) => {
  const commit = { answer: { result: 'rows', truncated: false } };
  const inDoubt = withAttempt(fresh, now, { ...interrupted, commit }, null);
  expect(maySend(inDoubt, now)).toBe(false);
  const run = withFate(inDoubt, commit, fate);
  expect(receiptFor(run)).toMatchObject({ outcome, result, attempts: { length: 1 } });
  expect([run.commit, maySend(run, now)]).toEqual([undefined, isSentAgain]);
});
