import fc from 'fast-check';
import { expect, it } from 'vitest';
import { lostCounts, parsePolicy } from '../src/index.ts';
import { evaluate, payload } from './support.ts';

const limit = { by: 'args.order', sum: 'args.amount', max: 1, window: '1d' };

/** The tools `pay` and `pay_out`, with one rule in `entry`, or at the top. */
function policyOf({ entry = 'pay', constants = { unit: 1 }, others = [], ...rule } = {}, over = {}) {
  const tool = { risk: 'read', run: 'agent' };
  const file = { version: 1, constants, tools: { pay: { ...tool }, pay_out: { ...tool }, 'pay*': {} } };
  const history = rule.firstSeen ? {} : { over: { ...limit, ...over } };
  const rules = [{ id: 'once', verdict: 'block', reason: 'no', ...history, ...rule }, ...others];
  Object.assign(entry ? file.tools[entry] : file, { rules });
  return parsePolicy(JSON.stringify(file), 'policy.yaml');
}

const causes = (earlier, later) => lostCounts(earlier, later).map(({ cause }) => cause);
const [when, firstSeen] = ['args.amount > constants.unit', 'args.to'];

it.each([
  [['renamed'], { id: 'single' }],
  [['renamed'], { entry: 'pay*' }],
  [['renamed'], { entry: '' }],
  [['removed'], { firstSeen }],
  [['by'], {}, { by: 'args.customer' }],
  [['by', 'sum'], {}, { by: undefined, sum: undefined }],
  [['window'], {}, { window: '2d' }],
  [['by'], { id: 'single', countsAs: 'once' }, { by: 'agent.id' }],
  [[], { verdict: 'warn', when }, { window: '1h', max: 5 }],
  [[], { id: 'single', countsAs: 'once' }],
  [[], { entry: '', countsAs: 'pay#once' }],
])('finds %j after the change %j %j', (expected, rule, over) =>
  expect(causes(policyOf(), policyOf(rule, over))).toEqual(expected),
);

it.each([
  [['when'], { when }, {}],
  [['when'], { when }, { when, constants: { unit: 0 } }],
  [[], { when }, { when, constants: { unit: 1, other: 2 } }],
  [[], { firstSeen }, { firstSeen, id: 'new', entry: '' }],
  [[], { firstSeen, entry: '' }, { firstSeen, entry: 'pay*' }],
  [['firstSeen'], { firstSeen }, { firstSeen: 'args.address' }],
  [['firstSeen'], { firstSeen }, { firstSeen, entry: 'pay_out' }],
  [['firstSeen'], { firstSeen, entry: 'pay*' }, { firstSeen }],
])('finds %j between %j and %j', (expected, earlier, later) =>
  expect(causes(policyOf(earlier), policyOf(later))).toEqual(expected),
);

it('reports a loss exactly when the stored key changes, and its advice keeps the key', () => {
  const name = fc.record({ entry: fc.constantFrom('pay', 'pay*', ''), id: fc.constantFrom('once', 'a.b') });
  const call = payload('pay', { order: 'A', amount: 1 });
  const stored = (policy) => evaluate(policy, call, null, {}).history.map(({ ref, test }) => [ref, test.key]);
  fc.assert(
    fc.property(name, name, (from, to) => {
      const [earlier, later] = [policyOf(from), policyOf(to)];
      const [loss] = lostCounts(earlier, later);
      expect(loss === undefined).toBe(stored(earlier).join() === stored(later).join());
      const countsAs = /countsAs: "?([^"`]+)/.exec(loss?.message)?.[1];
      expect(stored(policyOf({ ...to, countsAs }))).toEqual(stored(earlier));
    }),
    { seed: 1, numRuns: 20 },
  );
});

it.each([
  [{ firstSeen, countsAs: 'old' }, 'applies only with over'],
  [{ countsAs: 'a#b#c' }, 'expected an earlier id'],
  [{ others: [{ id: 'b', countsAs: 'once', over: limit, verdict: 'warn', reason: 'no' }] }, 'one rule only'],
])('refuses %j', (rule, words) => expect(() => policyOf(rule)).toThrow(words));
