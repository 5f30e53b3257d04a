import { describe, expect, test } from 'vitest';
import { cancel, sweep } from '../src/actions/close.rules.ts';
import { proposeJudged } from '../src/actions/direct.rules.ts';
import { propose } from '../src/actions/propose.rules.ts';
import { claimingAhead } from '../src/claims/ahead.ts';
import { placeHalt } from '../src/halts/halts.rules.ts';
import { minute, nonce, scene } from './world.ts';

const allow = { verdict: 'allow', asks: [] };
const call = { tool: 'refund', args: { amount: 100 }, context: {} };

describe('asking the executor', () => {
  const allowed = {
    recheck: {},
    evaluation: { verdict: 'allow', toolHash: 'hash', run: { by: 'executor' } },
  };

  function asking({ answer = async () => ({ nonce, toolHash: 'hash' }), ...changes } = {}) {
    const asked = [];
    const context = {
      log: { warn() {} },
      canAsk: () => true,
      outbox: { isFlowing: true },
      ask: (_question, query) => (asked.push(query), answer()),
      ...changes,
    };
    const judge = claimingAhead(context, (_agent, _id, { verdict }) => Promise.resolve(verdict));
    const judged = (verdict = allowed) => judge({ tenant: 'shop', id: 'bot' }, 'act', { ...call, verdict });
    return { asked, judged };
  }

  test('shows it no content, and is beside the verdict once the tool has been allowed', async () => {
    const { asked, judged } = asking();
    const first = judged();
    expect(asked).toEqual([]);
    expect(await first).toEqual({ ...allowed, executorNonce: nonce });
    expect(asked).toEqual([{ id: 'act', tenant: 'shop', agent: 'bot', tool: 'refund' }]);
    const review = { evaluation: { ...allowed.evaluation, verdict: 'ask' } };
    const second = judged(review);
    expect(asked).toHaveLength(2);
    expect([await second, await judged(review), asked.length]).toEqual([review, review, 2]);
  });

  test.each([
    ['there is no address', { canAsk: () => false }, 0],
    ['records are not getting out', { outbox: { isFlowing: false } }, 0],
    ['it declines', { answer: async () => null }, 1],
    ['it has another tool', { answer: async () => ({ nonce, toolHash: 'other' }) }, 1],
    ['it is down', { answer: () => Promise.reject(new Error('refused')) }, 1],
    ['it is frozen', { answer: () => new Promise(() => {}) }, 1],
  ])('leaves the verdict as it is when %s', async (_why, changes, count) => {
    const { asked, judged } = asking(changes);
    expect([await judged(), asked.length]).toEqual([allowed, count]);
  });
});

describe('a call that the executor has claimed ahead', () => {
  const run = { by: 'executor', withinMs: 30 * minute, timeoutMs: 10_000, idempotentMs: null };

  function proposed(s) {
    const id = `act_${s.world.random()}`;
    // Another world gives the payload's hash.
    const other = scene();
    other.run(propose(s.agent, id, call));
    const { salt } = other.action(id);
    const evaluation = other.evaluation(id, { ...allow, run });
    const time = new Date(s.world.now).toISOString();
    const recheck = { evaluation, statement: 'verdict', time, position: s.world.position };
    const verdict = { salt, statement: 'verdict', evaluation, remembered: {}, recheck, executorNonce: nonce };
    s.run(proposeJudged(s.agent, id, propose(s.agent, id, call, { judged: verdict }), verdict));
    return id;
  }

  test('is granted in its first revision, to that nonce alone', () => {
    const s = scene();
    const id = proposed(s);
    expect(s.claimsOf(id)).toMatchObject([{ revision: 1, status: 'executing', grant: { round: 1 } }]);
    expect(s.claim(id, { nonce: 'x'.repeat(32), round: 2 })).toMatchObject({ code: 'already_claimed' });
  });

  test('waits for the executor as long as an approved call would, and is checked again then', () => {
    const s = scene();
    const id = proposed(s);
    s.world.now += 29 * minute;
    s.run(sweep(id, 0));
    expect(s.action(id).status).toBe('executing');
    expect(s.claim(id, { round: 2, recheck: allow }).outcome).toBe('granted');

    const halted = proposed(s);
    s.run({ run: (world) => placeHalt(world, 'default', 'admin', { reason: 'a drill' }) });
    expect(s.claim(halted, { round: 2, recheck: allow })).toEqual({ outcome: 'wait', code: 'halted' });
    s.world.now += 30 * minute;
    expect(s.claim(halted, { round: 2 })).toEqual({ outcome: 'refused', code: 'too_late', held: true });
    expect(s.action(halted).status).toBe('executing');
  });

  test('is only approved under a halt, and can be cancelled', () => {
    const s = scene();
    s.run({ run: (world) => placeHalt(world, 'default', 'admin', { reason: 'a drill' }) });
    const id = proposed(s);
    expect(s.action(id).status).toBe('approved');
    expect(s.run(cancel(s.agent, id)).action.status).toBe('cancelled');
  });
});
