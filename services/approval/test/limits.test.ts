import { peekStatement } from '@secondkey/protocol';
import { expect, it } from 'vitest';
import { sweep } from '../src/actions/close.rules.ts';
import { createLimits, tokenBuckets } from '../src/load/limits.ts';
import { recordHeld } from '../src/reviews/refused-votes.rules.ts';
import { minute, scene } from './world.ts';
import fc from 'fast-check';

it('gives each key its burst, then its rate, and saves up no more than the burst', () => {
  const take = tokenBuckets({ perSecond: 2, burst: 3 });
  const taken = (key, now) => Array.from({ length: 10 }, () => take(key, now)).filter(Boolean).length;
  expect([taken('a', 0), taken('b', 0), taken('a', 250), taken('a', 1000), taken('a', 1e6)]).toEqual([
    3, 3, 0, 2, 3,
  ]);
});

it('has defaults that take a large burst and a large backlog', () => {
  const { overRate, overCap } = createLimits({});
  expect(Array.from({ length: 10_000 }, () => overRate({ tenant: 't', id: 'a' })).some(Boolean)).toBe(false);
  expect(overCap(100_000)).toBeUndefined();
  expect(() => createLimits({ SECONDKEY_AGENT_RATE: '0' })).toThrow('SECONDKEY_AGENT_RATE');
});

it('keeps the backlog equal to the actions that wait, whatever happens to them', () => {
  const steps = fc.array(
    fc.tuple(fc.constantFrom('ask', 'allow', 'approve', 'reject', 'edit', 'expire'), fc.nat()),
  );
  fc.assert(
    fc.property(steps, (list) => {
      const gate = scene();
      const { world, run, cast, support } = gate;
      gate.open();
      for (const [step, pick] of list) {
        const all = world.actions.values();
        const { id } = all[pick % all.length].action;
        if (step === 'ask') gate.open();
        else if (step === 'allow') gate.open({ verdict: 'allow', asks: [] });
        else if (step === 'expire') {
          world.now += 61 * minute;
          run(sweep(id, 0));
        } else cast(support, id, { decision: step, args: { amount: 1 } });
        const waiting = world.actions
          .values()
          .filter(({ action }) => ['proposed', 'pending'].includes(action.status));
        expect(world.backlogs.get('default/agent') ?? 0).toBe(waiting.length);
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});

it('rations the records of refused votes, and counts every one', () => {
  const { world, run, open, cast, agent, finance } = scene();
  const id = open();
  const counts = (by) =>
    world.records
      .map(({ statement }) => peekStatement(statement).claims)
      .flatMap(({ principal, count = 1 }) => (principal === by.id ? count : []));
  for (let votes = 0; votes < 600; votes++) cast(agent, id);
  cast(finance, id);
  run(recordHeld('default/agent'));
  expect([counts(agent), counts(finance)]).toEqual([Array(20).fill(1), [1]]);

  world.now += 10_000;
  for (let sweeps = 0; sweeps < 2; sweeps++) run(recordHeld('default/agent'));
  cast(agent, id);
  world.now += 10_000;
  cast(agent, id);
  expect(counts(agent).slice(20)).toEqual([580, 2]);
});
