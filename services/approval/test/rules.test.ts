import { Action, editId, limits, personTag, sha256 } from '@secondkey/protocol';
import { describe, expect, test } from 'vitest';
import { cancel, resolve, sweep } from '../src/actions/close.rules.ts';
import { takeReceipt } from '../src/actions/outcome.rules.ts';
import { halt, resume } from '../src/halts/halts.rules.ts';
import { changePrincipal } from '../src/people/principals.rules.ts';
import { minute, needs, nonce, scene } from './world.ts';
import fc from 'fast-check';

const allow = { verdict: 'allow', asks: [] };
const onOrder = { ...allow, resource: sha256('order') };

describe('review', () => {
  test('the first verdict stands', () => {
    const s = scene();
    const id = s.open();
    s.judge(id, allow);
    expect(s.action(id)).toMatchObject({ status: 'pending', verdict: 'ask', revision: 2 });
  });

  test('a vote at the deadline is too late, whether or not the sweeper has run', () => {
    const s = scene();
    const id = s.open();
    s.world.now += 60 * minute;
    expect(s.cast(s.support, id)).toMatchObject({ code: 'not_pending' });
    expect(s.action(id).status).toBe('expired');
  });

  test('roles are those held at the commit, not those that came with the request', () => {
    const s = scene();
    const id = s.open();
    s.run(changePrincipal(s.admin, 'default', 'support', { roles: [] }));
    expect(s.cast(s.support, id)).toMatchObject({ code: 'not_a_reviewer' });
  });

  test('an edit keeps the deadline, drops the votes and counts only where policy says so', () => {
    const s = scene();
    const id = s.open(needs('support', 'finance'));
    const { expiresAt } = s.action(id);
    s.cast(s.finance, id);
    s.world.now += 10 * minute;
    s.cast(s.support, id, { decision: 'edit', args: { amount: 80 } });
    s.judge(editId(id), { ...needs('support', 'finance'), editorMayApprove: true });
    expect(s.action(editId(id))).toMatchObject({ status: 'pending', expiresAt, votes: [{ by: 'support' }] });
    expect(s.action(editId(id)).message).toContain('changed amount from 100 to 80');
  });

  test('someone who is barred cannot approve by editing', () => {
    const s = scene();
    const id = s.open();
    s.cast(s.support, id, { decision: 'edit', args: { amount: 80 } });
    s.judge(editId(id), { editorMayApprove: true, barred: [personTag(editId(id), 'support')] });
    expect(s.action(editId(id))).toMatchObject({ status: 'pending', votes: [] });
  });
});

describe('claim', () => {
  test('one nonce always gets one answer, and any other none', () => {
    const s = scene();
    const id = s.open(allow);
    const rival = s.startClaim(id, { nonce: 'r'.repeat(32), recheck: allow });
    const granted = s.claim(id, { recheck: allow });
    expect(granted.outcome).toBe('granted');
    expect(rival()).toMatchObject({ outcome: 'refused', code: 'already_claimed' });
    s.receipt(id, 'executed');
    expect(s.claim(id)).toEqual(granted);
  });

  test.each([
    ['a halt', (s) => s.run(halt(s.admin, { reason: 'drill', agent: 'Agent' })), 'wait', 'approved'],
    ['a cancellation', (s, id) => s.run(cancel(s.agent, id)), 'refused', 'cancelled'],
    ['the end of the seal', (s) => (s.world.now += 30 * minute), 'refused', 'expired'],
    ['a long pause', (s) => (s.world.now += minute), 'wait', 'approved'],
    [
      'a disabled voter',
      (s) => s.run(changePrincipal(s.admin, 'default', 'support', { disabled: true })),
      'refused',
      'blocked',
    ],
    [
      'a lost role',
      (s) => s.run(changePrincipal(s.admin, 'default', 'support', { roles: [] })),
      'refused',
      'blocked',
    ],
    [
      'a disabled agent',
      (s) => s.run(changePrincipal(s.admin, 'default', 'agent', { disabled: true })),
      'refused',
      'blocked',
    ],
  ])('%s while policy is being asked stops the grant', (_name, meanwhile, outcome, status) => {
    const s = scene();
    const id = s.open();
    s.cast(s.support, id);
    const settle = s.startClaim(id);
    meanwhile(s, id);
    expect(settle().outcome).toBe(outcome);
    expect(s.action(id).status).toBe(status);
  });

  test.each([
    [{ verdict: 'block', code: 'policy_rule' }, 'blocked', 'policy_rule'],
    [{ ...allow, toolHash: sha256('another') }, 'superseded', 'asked_again'],
    [needs('support'), 'superseded', 'asked_again'],
  ])('a recheck of %j leaves it %s', (recheck, status, code) => {
    const s = scene();
    const id = s.open(allow);
    s.claim(id, { recheck });
    expect(s.action(id)).toMatchObject({ status, code });
  });

  test('facts that were read before another call on the resource ended are not used', () => {
    const s = scene();
    const [first, second] = [s.open(onOrder), s.open(onOrder)];
    const settleSecond = s.startClaim(second, { recheck: onOrder });
    s.claim(first, { recheck: onOrder });
    s.receipt(first, 'executed');
    expect(settleSecond()).toEqual({ outcome: 'wait', code: 'resource_busy' });
    expect(s.claim(second, { recheck: onOrder }).outcome).toBe('granted');
  });

  test('an unknown outcome keeps its resource until a person resolves it', () => {
    const s = scene();
    const [first, second] = [s.open(onOrder), s.open(onOrder)];
    s.claim(first, { recheck: onOrder });
    s.receipt(first, 'unknown');
    expect(s.claim(second, { recheck: onOrder })).toEqual({ outcome: 'wait', code: 'resource_busy' });
    s.run(resolve(s.admin, first, { outcome: 'failed' }));
    expect(s.claim(second, { recheck: onOrder }).outcome).toBe('granted');
  });

  test("a retry is granted only inside the tool's window, and its refusal leaves the ending to the receipt", () => {
    const s = scene();
    const id = s.open(allow);
    s.claim(id, { recheck: allow });
    expect(s.claim(id, { round: 2, called: true, recheck: allow }).outcome).toBe('granted');
    expect(s.claim(id, { round: 3, called: true, recheck: needs('support') })).toMatchObject({ held: true });
    s.world.now += 20 * minute;
    expect(s.claim(id, { round: 3, called: true, recheck: allow })).toMatchObject({
      outcome: 'refused',
      held: true,
    });
    expect(s.action(id).status).toBe('executing');
  });
});

describe('receipts', () => {
  const executing = () => {
    const s = scene();
    const id = s.open(allow);
    s.claim(id, { recheck: allow });
    return { s, id };
  };

  test('silence is unknown, and a late success settles it', () => {
    const { s, id } = executing();
    s.world.now += 60 * minute;
    s.run(sweep(id, 0));
    expect(s.action(id)).toMatchObject({ status: 'unknown', code: 'no_receipt', final: false });
    s.receipt(id, 'executed');
    expect(s.action(id)).toMatchObject({ status: 'executed', result: 'executed' });
  });

  test('the refusal of an early attempt does not settle a later unclear one', () => {
    const { s, id } = executing();
    s.receipt(id, 'unknown', { attempts: 2 });
    s.receipt(id, 'failed', { attempts: 1 });
    expect(s.action(id).status).toBe('unknown');
  });

  test('a receipt that contradicts a resolution is recorded, and the agent is told', () => {
    const { s, id } = executing();
    s.receipt(id, 'unknown');
    s.run(resolve(s.admin, id, { outcome: 'failed' }));
    s.receipt(id, 'executed');
    expect(s.action(id)).toMatchObject({ status: 'failed', receipt: { outcome: 'executed' } });
    expect(s.action(id).message).toContain('did take effect');
    expect(s.action(id).message).not.toContain('may propose it again');
  });
});

test('in any order of events, a grant needs the seal, the seal needs the votes, and an ending stands', () => {
  const twoSeats = needs('support', 'finance');
  const events = {
    support: (s, id) => s.cast(s.support, id),
    finance: (s, id) => s.cast(s.finance, id),
    agentVotes: (s, id) => s.cast(s.agent, id),
    reject: (s, id) => s.cast(s.finance, id, { decision: 'reject' }),
    verdictAgain: (s, id) => s.judge(id, allow),
    claim: (s, id) => s.claim(id, { recheck: twoSeats }),
    retry: (s, id) => s.claim(id, { recheck: twoSeats, round: 2, called: true }),
    rival: (s, id) => s.claim(id, { recheck: twoSeats, nonce: 'r'.repeat(32) }),
    executed: (s, id) => s.receipt(id, 'executed'),
    unknown: (s, id) => s.receipt(id, 'unknown'),
    cancel: (s, id) => s.run(cancel(s.agent, id)),
    toggleHalt: (s) => {
      const [placed] = s.world.halts.values();
      s.run(placed ? resume(s.admin, placed.id) : halt(s.admin, { reason: 'drill' }));
    },
    wait: (s) => (s.world.now += 25 * minute),
  };
  const event = fc.oneof(
    fc.constantFrom('support', 'finance', 'claim'),
    fc.constantFrom(...Object.keys(events)),
  );
  let runsWithGrant = 0;
  fc.assert(
    fc.property(fc.array(event, { minLength: 6, maxLength: 16 }), (names) => {
      const s = scene();
      const id = s.open(twoSeats);
      for (const name of names) events[name](s, id);

      const claims = s.claimsOf(id);
      const seals = claims.filter(({ seal }) => seal);
      const holders = new Set(claims.flatMap(({ grant }) => grant?.claim ?? []));
      expect(claims.map(({ revision }) => revision)).toEqual(claims.map((_, n) => n + 1));
      expect(seals.length).toBeLessThanOrEqual(1);
      expect(holders.size).toBeLessThanOrEqual(seals.length);
      for (const { seal } of seals)
        expect(seal.voters.map(({ id }) => id).sort()).toEqual(['finance', 'support']);
      const endings = s.world.revisions.filter(({ action }) => Action.parse(action).final);
      for (const { action } of endings) expect(action.status).toBe(s.action(id).status);
      runsWithGrant += holders.size;
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(runsWithGrant).toBeGreaterThan(30);
});

test('a result that would take its action past what a record holds is cut, and says so', () => {
  const s = scene();
  const id = s.open(allow);
  s.claim(id, { recheck: allow });
  const result = '\x01'.repeat(limits.responseBytesMax);
  const about = { payloadHash: s.action(id).payloadHash, claim: sha256(nonce) };
  s.run(
    takeReceipt(
      id,
      'r',
      { ...about, outcome: 'executed', code: null, result, truncated: false, attempts: [] },
      0,
    ),
  );
  expect(s.action(id)).toMatchObject({ status: 'executed', receipt: { truncated: true } });
  const originalAndFactsTwice = limits.bodyBytesMax + 2 * limits.factsBytesMax;
  expect(s.world.records.at(-1).body.length + originalAndFactsTwice).toBeLessThan(limits.actionBytesMax);
});

test.each([true, undefined])('a read stays one only if its recheck says so: %s', (isRead) => {
  const { open, claim, action } = scene();
  const id = open({ ...allow, isRead: true });
  expect(action(id).isRead).toBe(true);
  expect(claim(id, { recheck: { ...allow, isRead } }).outcome).toBe('granted');
  expect(action(id).isRead).toBe(isRead);
});
