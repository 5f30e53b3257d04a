import { setImmediate } from 'node:timers/promises';
import { satisfies } from '@secondkey/authority';
import { sha256 } from '@secondkey/protocol';
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { whenRechecked } from '../../../packages/console/src/lib/readings.ts';
import { propose } from '../src/actions/propose.rules.ts';
import { MiB } from '../src/load/capacity.ts';
import { createPacing } from '../src/load/pacing.ts';
import { Shares } from '../src/load/shares.ts';
import { notePolicy } from '../src/policies/enactment.rules.ts';
import { followsFrom } from '../src/policies/objection.rules.ts';
import { createRejudging, judgeAgain } from '../src/policies/rejudging.ts';
import { needs, scene } from './world.ts';

const [first, second] = [sha256('policy'), sha256('second')];
const pair = needs('support', 'finance');
const [ask] = pair.asks;
const blocks = { verdict: 'block', code: 'policy_rule', reason: 'over the new limit', asks: [] };

/** A call with one of its two votes, and a policy that has changed since. */
function waiting(verdict = pair) {
  const stage = scene();
  const { world, run, evaluation } = stage;
  const id = stage.open(verdict);
  stage.cast(stage.support, id);
  const enact = (version) => run(notePolicy({ version, hashes: [], since: ++world.now }));
  enact(second);
  const factReads = [];
  const again = (stored, fresh = stored) =>
    judgeAgain(
      {
        commit: async (command) => run(command),
        reads: { action: async () => world.actions.get(id) },
        async evaluate({ facts }) {
          if (!facts) factReads.push(id);
          const said = facts ? stored : fresh;
          if (said instanceof Error) return said;
          return {
            data: evaluation(id, { policyVersion: second, ...said }),
            record: { statement: 'recheck' },
          };
        },
      },
      { id, bytes: 0 },
    );
  return { ...stage, id, enact, again, factReads };
}

it.each([
  ['the same', pair],
  ['milder', needs('finance')],
  ['no review', { verdict: 'allow', asks: [] }],
  ['another name and more roles', { asks: [{ rule: 'renamed', seats: [['finance', 'cfo'], ['support']] }] }],
])('a call keeps its votes, with no record and no facts read, if the demand is %s', async (_, now) => {
  const { id, world, action, again, factReads } = waiting();
  const [before, records] = [action(id), world.records.length];
  expect(await again(now)).toBe('done');
  expect([action(id), world.records.length, factReads]).toEqual([before, records, []]);
  expect(world.actions.get(id).standsUnder).toBe(second);
});

it.each([
  ['a seat', needs('support', 'finance', 'legal')],
  ['step-up', { asks: [{ ...ask, stepUp: 'passkey' }] }],
  ['another tool', { ...pair, toolHash: sha256('other') }],
  ['a bar on someone', { ...pair, barred: [sha256('someone')] }],
  ['other facts', { ...pair, moved: [{ fact: 'order' }] }],
])('a call is asked again, once, when the change brings %s', async (_, now) => {
  const { id, world, action, again } = waiting();
  await Promise.all([again(now), again(now)]);
  expect(action(id)).toMatchObject({ status: 'superseded', code: 'asked_again', moved: undefined });
  expect(action(action(id).supersededBy)).toMatchObject({ status: 'proposed', votes: [], revision: 1 });
  expect(world.backlogs.values()).toEqual([1]);
});

it('a call that can no longer run is blocked, for the reason of the rule that blocks it', async () => {
  const { id, action, again } = waiting();
  await again(blocks);
  expect(action(id)).toMatchObject({ status: 'blocked', code: 'policy_rule', reason: blocks.reason });
  expect(whenRechecked(action(id))).toBe('after the policy changed');
});

it.each([
  ['facts are unavailable', { ...blocks, code: 'facts_unavailable' }, 'postponed'],
  ['policy is down', new Error('down'), 'unanswered'],
  ['a replica with another version answers', { ...blocks, policyVersion: first }, 'postponed'],
  ['only the old facts lacked what a new rule reads', pair, 'done'],
])('nothing ends when %s', async (_, fresh, result) => {
  const { id, action, again } = waiting();
  expect([await again({ ...blocks, code: 'condition_error' }, fresh), action(id).status]).toEqual([
    result,
    'pending',
  ]);
});

it('a change that is taken back before its turn ends nothing', async () => {
  const { id, action, again, enact } = waiting();
  const late = again(blocks);
  enact(first);
  await late;
  expect(action(id).status).toBe('pending');
});

/** One pass over outdated calls of these sizes, a page at a time. Gives the pages that it left, and its warnings. */
async function passOver(pages, pipeline, evaluate) {
  const { id, world } = waiting();
  const warn = vi.fn();
  await createRejudging({
    context: { stopping: new AbortController().signal, db: { query: async () => [{}] }, log: { warn } },
    pacing: createPacing(pipeline),
    reads: {
      action: async () => world.actions.get(id),
      outdated: async () => pages.shift()?.map((bytes) => ({ id, bytes })) ?? [],
      rulesInForce: async () => ({ version: second }),
    },
    evaluate,
  })();
  return { pagesLeft: pages.length, warnings: warn.mock.calls.length };
}

it.each([
  [1000, 8],
  [MiB / 2, 3],
  [4 * MiB, 1],
])('calls of %i bytes go to policy %i at a time, and give their shares back', async (bytes, atOnce) => {
  const pipeline = new Shares(4 * MiB);
  const inHand = [];
  let open = 0;
  await passOver([Array.from({ length: 8 }, () => bytes)], pipeline, async () => {
    inHand.push(++open);
    await setImmediate();
    open--;
    return new Error('down');
  });
  expect([inHand.length, Math.max(...inHand), pipeline.usage]).toEqual([8, atOnce, 0]);
});

it('a large call that a flood leaves no room for is put off with a warning, and holds up no later call', async () => {
  const pipeline = new Shares(4 * MiB);
  pipeline.tryTake({ tenant: 'other', id: 'flood' }, 3 * MiB);
  const timeout = vi.spyOn(AbortSignal, 'timeout').mockImplementation(() => {
    const soon = new AbortController();
    setTimeout(() => soon.abort(), 10);
    return soon.signal;
  });
  onTestFinished(() => timeout.mockRestore());
  const evaluate = vi.fn(async () => new Error('down'));
  const { pagesLeft, warnings } = await passOver([[MiB], [1000]], pipeline, evaluate);
  expect([pagesLeft, evaluate.mock.calls.length, warnings]).toEqual([0, 1, 1]);
}, 5000);

it('a new limit draws nothing for a call that stands, and blocks one that is over it', async () => {
  for (const [max, status] of [
    ['200', 'pending'],
    ['50', 'blocked'],
  ]) {
    const { id, world, action, again } = waiting();
    const test = { kind: 'over', key: sha256('key'), amount: '100', max, windowMs: 60_000 };
    await again({
      ...pair,
      history: [{ ref: 'cap', id: 'cap', verdict: 'block', reason: 'capped', ask: null, test }],
    });
    expect([action(id).status, world.allowances.values()]).toEqual([status, []]);
  }
});

it('a vote that comes before the second look is asked again at the claim, naming the new rule', () => {
  const { id, action, cast, finance, claim } = waiting();
  cast(finance, id);
  const asks = [ask, { rule: 'contracts', seats: [['legal']] }];
  const rules = [{ id: 'contracts', verdict: 'ask', reason: 'legal reads contracts' }];
  expect(claim(id, { recheck: { asks, rules } }).code).toBe('asked_again');
  expect(action(id).message).toContain('legal reads contracts');
  expect(whenRechecked(action(id))).toBe('just before the call');
});

it.each([
  ['agent', { disabled: true }, 'agent_disabled'],
  ['agent', { owner: 'support' }, 'owner_changed'],
  ['finance', { disabled: true }, 'agent_disabled'],
])('a call is never pending if %s gets %j before its verdict', (who, change, code) => {
  const { world, run, agent, judge, action } = scene();
  const alter = (id, changes) => {
    const account = world.accounts.get(`default/${id}`);
    world.accounts.set(`default/${id}`, { ...account, principal: { ...account.principal, ...changes } });
  };
  alter('agent', { owner: 'finance' });
  run(propose({ ...agent, owner: 'finance' }, 'act_1', { tool: 'refund', args: {}, context: {} }));
  alter(who, change);
  judge('act_1');
  expect(action('act_1')).toMatchObject({ status: 'blocked', code });
});

it('votes that meet what was asked meet every rule that follows from it', () => {
  const roles = fc.subarray(['a', 'b', 'c'], { minLength: 1 });
  const rarely = (arbitrary) => fc.option(arbitrary, { freq: 2, nil: undefined });
  const anyAsk = fc.record({
    rule: fc.constantFrom('one', 'two'),
    seats: fc.array(roles, { minLength: 1, maxLength: 2 }),
    escalate: rarely(fc.record({ afterMs: fc.constantFrom(1, 2), to: roles })),
    emergency: rarely(fc.record({ roles, reviewWithinMs: fc.constant(1) })),
  });
  const voter = fc.record({ roles, waitedMs: fc.nat(2), emergency: rarely(fc.constant(true)) });
  const meets = (asks, voters) => satisfies('act', { verdict: 'ask', asks, barred: [] }, voters);
  fc.assert(
    fc.property(
      fc.array(anyAsk, { minLength: 1, maxLength: 2 }),
      anyAsk,
      fc.array(voter, { maxLength: 3 }),
      (asked, now, cast) => {
        const voters = cast.map((each, index) => ({ ...each, id: `${index}` }));
        expect(asked.every((each) => followsFrom(asked, each))).toBe(true);
        if (followsFrom(asked, now) && meets(asked, voters)) expect(meets([now], voters)).toBe(true);
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
});
