import { kinds, sha256 } from '@secondkey/protocol';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SpillJsonList, SpillJsonMap } from '../src/spill-json.ts';
import { SpillMap } from '../src/spill-map.ts';
import { logOf, record, story, verify } from './forge.ts';

it('remembers as a Map does, once it has spilt to disk', () => {
  const [spilling, model] = [new SpillMap(20), new Map()];
  for (const [step, key] of fc.sample(fc.nat(4000), { seed: 4, numRuns: 6000 }).map(String).entries()) {
    expect(spilling.get(key)).toBe(model.get(key));
    for (const map of [spilling, model]) map.set(key, `${step} of ${key}`);
  }
  expect(new Set(spilling.values())).toEqual(new Set(model.values()));
});

it('gives back what was put in a map of JSON, once, whether or not it has spilt to disk', () => {
  const [spilling, model] = [new SpillJsonMap(7), new Map()];
  const steps = fc.tuple(fc.nat(300).map(String), fc.option(fc.array(fc.string({ unit: 'binary' }))));
  for (const [key, value] of fc.sample(steps, { seed: 5, numRuns: 3000 })) {
    expect(spilling.take(key)).toEqual(model.get(key));
    model.delete(key);
    if (!value) continue;
    spilling.put(key, value);
    model.set(key, value);
  }
  expect([...spilling]).toHaveLength(model.size);
  expect(new Map(spilling)).toEqual(model);
});

it('lists values in order, across several spills', () => {
  const [list, values] = [new SpillJsonList(), Array.from({ length: 4500 }, (_, n) => ({ n, text: 'é' }))];
  for (const value of values) list.push(value);
  expect([...list]).toEqual(values);
});

it('judges an action that was open while thousands of others began', () => {
  const claims = { revision: 1, status: 'proposed', code: null, agent: 'agent', payloadHash: sha256('') };
  const crowd = Array.from({ length: 2100 }, (_, n) =>
    record(kinds.action, { subject: `act_${String(n).padStart(32, '0')}`, claims }),
  );
  const check = (changes, isFinished) => {
    const { executing, receipt, executed, ...start } = story(changes);
    return verify(
      logOf([...Object.values(start), ...crowd, ...(isFinished ? [executing, receipt, executed] : [])]),
    );
  };

  expect(check({}, true)).toMatchObject({ valid: true, actions: 2101 });
  for (const isFinished of [true, false])
    expect(check({ approved: { vote: undefined } }, isFinished).faults[0].cause).toContain(
      'a vote that was not cast',
    );
});
