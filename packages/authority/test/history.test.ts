// What becomes of an evaluation when its rules about history trip, whether they are enforced or observed.
import { expect, it } from 'vitest';
import { applyHistory, blockAsRejected, demandOf, observedAfter, unenforced } from '../src/index.ts';

const rule = (id, verdict) => ({ id, verdict, reason: id });
const askOf = (rule, role = 'support') => ({ rule, seats: [[role]] });
const counting = (id, verdict, more) => ({
  ...rule(id, verdict),
  ref: id,
  ...(verdict === 'ask' && { ask: askOf(id), expiresInMs: 20 }),
  ...more,
});
const history = [
  counting('warns', 'warn'),
  counting('asks', 'ask'),
  counting('precedes', 'ask', { precedes: true, ask: askOf('precedes', 'finance') }),
  counting('blocks', 'block'),
  counting('would-ask', 'allow', { observed: 'ask' }),
  counting('would-block', 'allow', { observed: 'block' }),
];
const allowed = {
  verdict: 'allow',
  code: null,
  reason: 'own',
  rules: [],
  asks: [],
  barred: [],
  run: {},
  history,
};
const byDefault = { ...allowed, verdict: 'ask', asks: [askOf('default')], expiresInMs: 10 };
const byRule = { ...byDefault, rules: [rule('small', 'allow'), rule('own', 'ask')], asks: [askOf('own')] };

it('an evaluation is as it was when nothing trips', () => {
  expect(applyHistory(byRule, [])).toBe(byRule);
});

it.each([
  [['warns'], allowed, { verdict: 'warn', reason: 'warns', spotCheck: true, expiresInMs: null, run: {} }],
  [['warns', 'asks'], allowed, { verdict: 'ask', reason: 'asks', spotCheck: false, expiresInMs: 20 }],
  [['asks'], byRule, { reason: 'own', asks: [askOf('own'), askOf('asks')], expiresInMs: 10 }],
  [['asks', 'precedes'], byRule, { reason: 'precedes' }],
  [['asks', 'precedes'], byDefault, { asks: [{ rule: 'asks' }, { rule: 'precedes' }], expiresInMs: 20 }],
  [['asks'], { ...byRule, asks: [askOf('default'), askOf('own')] }, { expiresInMs: 10 }],
  [['blocks'], byRule, { verdict: 'block', reason: 'blocks', code: 'policy_rule', asks: [], run: null }],
])('the rules %j trip as if they had matched (%#)', (tripped, evaluation, expected) => {
  expect(applyHistory(evaluation, tripped)).toMatchObject(expected);
  expect(applyHistory(evaluation, tripped).observed).toBeUndefined();
});

it('a call that history only asks about can still run', () => {
  expect(applyHistory(allowed, ['asks'])).toMatchObject({ code: null, run: allowed.run });
});

it('an observed rule that trips changes nothing but what is observed', () => {
  for (const evaluation of [allowed, byDefault, byRule]) {
    const rules = [...evaluation.rules, rule('would-block', 'block')];
    const observed = { verdict: 'block', reason: 'would-block', rules };
    expect(applyHistory(evaluation, ['would-block'])).toEqual({ ...evaluation, observed });
    expect(demandOf(evaluation, ['would-block'])).toEqual(demandOf(evaluation));
  }
});

it('what is observed is the strictest verdict with its first reason, and nothing of a call that is blocked', () => {
  const observed = { verdict: 'ask', reason: 'trial', rules: [] };
  const after = (...tripped) => observedAfter({ ...allowed, observed }, tripped);
  expect(after()).toEqual(observed);
  expect(after('would-ask')).toEqual({ ...observed, rules: [rule('would-ask', 'ask')] });
  expect(after('would-ask', 'would-block')).toMatchObject({ verdict: 'block', reason: 'would-block' });
  expect(after('would-ask', 'blocks')).toBeUndefined();
  expect(observedAfter(allowed, ['warns', 'would-ask'])).toMatchObject({
    verdict: 'ask',
    reason: 'would-ask',
  });
  expect(blockAsRejected({ ...allowed, observed }, null).observed).toBeUndefined();
});

const [held, large] = [rule('held', 'ask'), rule('large', 'ask')];

it.each([
  ['nothing observed', 'allow', undefined, []],
  ['a warning', 'allow', { verdict: 'warn', rules: [rule('odd', 'warn')] }, []],
  ['an enforced rule', 'ask', { verdict: 'ask', rules: [held] }, []],
  ['the default review', 'allow', { verdict: 'ask', rules: [] }, ['default']],
  ['the rule that decides', 'allow', { verdict: 'ask', rules: [rule('odd', 'warn'), large] }, ['large']],
  [
    'a rule with the same reason',
    'ask',
    { verdict: 'ask', rules: [{ ...large, reason: 'held' }] },
    ['large'],
  ],
  ['a rule with the same id', 'ask', { verdict: 'ask', rules: [{ ...held, reason: 'other' }] }, ['held']],
  ['a fault', 'ask', { verdict: 'block', rules: [], code: 'condition_error' }, ['condition_error']],
])('what is counted as unenforced for %s', (_what, verdict, observed, names) => {
  const rules = verdict === 'ask' ? [rule('small', 'allow'), held] : [];
  expect(unenforced({ verdict, rules, observed })).toEqual(
    names.map((rule) => ({ rule, verdict: observed.verdict })),
  );
});

it("a repeat of a rejected call is told the reviewer's comment, if there was one", () => {
  expect(blockAsRejected(allowed, 'too much').reason).toMatch(/call, saying “too much”$/);
  expect(blockAsRejected(allowed, null).reason).toMatch(/call$/);
});
