import { applyHistory, demandOf, observedVerdict, unenforced } from '@secondkey/authority';
import { Evaluation, EvaluationClaims } from '@secondkey/protocol';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { enforcing, FactsUnavailable, ownDemand, parsePolicy } from '../src/index.ts';
import { evaluate, payload } from './support.ts';

const policyOf = (tool, file = {}) =>
  parsePolicy(
    JSON.stringify({
      version: 1,
      tools: { t: { risk: 'write', run: 'agent', ...tool } },
      defaults: { reviewers: ['support'] },
      ...file,
    }),
    'policy.yaml',
  );
const under = (policy, args = {}, facts = {}) =>
  Evaluation.parse(evaluate(policy, payload('t', args), null, facts));
const judge = (tool, args?, facts?) => under(policyOf(tool), args, facts);
const rule = (verdict, more = {}) => ({ id: verdict, verdict, reason: `says ${verdict}`, ...more });
const [observe, enforce] = [{ mode: 'observe' }, { mode: 'enforce' }];
const down = new FactsUnavailable('the shop is down');
const facts = { order: { url: 'https://shop.example/order' } };

test('an observed block runs, and says what it would have been', () => {
  const evaluation = under(policyOf({ rules: [rule('block')] }, observe));
  expect(evaluation).toMatchObject({
    verdict: 'allow',
    code: null,
    rules: [],
    mode: 'observe',
    repeats: null,
  });
  expect(evaluation.observed).toEqual({ verdict: 'block', rules: [rule('block')], reason: 'says block' });
  expect(EvaluationClaims.parse(evaluation).observed).toEqual({ verdict: 'block' });
});

test('an observed allow lifts no review, and an observed rule that does not match leaves no trace', () => {
  expect(judge({ rules: [rule('allow', observe)] })).toMatchObject({
    verdict: 'ask',
    observed: { verdict: 'allow' },
  });
  expect(judge({ rules: [rule('block', { ...observe, when: 'false' })] }).observed).toBeUndefined();
});

test('whatever the modes, what is enforced is the policy without its observed rules, and what is observed is all of it', () => {
  const mode = fc.constantFrom(undefined, 'observe', 'enforce');
  const rules = fc.array(
    fc.record({
      verdict: fc.constantFrom('allow', 'warn', 'ask', 'block'),
      when: fc.constantFrom('true', 'true', 'false', 'args.missing > 1'),
      mode,
    }),
    { maxLength: 4 },
  );
  const property = fc.property(mode, mode, rules, (ofFile, ofTool, drawn) => {
    const all = drawn.map((each, index) => ({ ...each, id: `r${index}`, reason: `r${index}` }));
    const plain = (kept, risk) => judge({ risk, rules: kept.map((each) => ({ ...each, mode: undefined })) });
    const isEnforced = (own) => (own ?? ofTool ?? ofFile) !== 'observe';
    const policy = policyOf({ mode: ofTool, rules: all }, { mode: ofFile });
    const actual = under(policy);

    const held = plain(
      all.filter((each) => isEnforced(each.mode)),
      isEnforced(undefined) ? 'write' : 'read',
    );
    expect([actual.verdict, actual.asks, actual.rules]).toEqual([held.verdict, held.asks, held.rules]);
    expect(ownDemand(policy, policy.tool('t'), payload('t', {}), 0).isBlocked).toBe(held.verdict === 'block');
    const { verdict, rules, reason } = plain(all, 'write');
    expect(under(enforcing(policy))).toMatchObject({ verdict, rules, reason });
    if (held.verdict !== 'block') expect(actual.observed ?? actual).toMatchObject({ verdict, rules, reason });
  });
  fc.assert(property, { seed: 26, numRuns: 80 });
});

describe('a fault', () => {
  test('is observed, unless it keeps an enforced rule from being tried', () => {
    const reading = (more) => ({
      ...observe,
      facts,
      rules: [rule('ask', { when: 'has(facts.order)', ...more })],
    });
    const evaluation = judge(reading({}), {}, down);
    expect(evaluation).toMatchObject({
      verdict: 'allow',
      observed: { verdict: 'block', code: 'facts_unavailable' },
    });
    expect(unenforced(evaluation)).toEqual([{ rule: 'facts_unavailable', verdict: 'block' }]);
    expect(judge(reading(enforce), {}, down)).toMatchObject({ verdict: 'block', code: 'facts_unavailable' });
    expect(judge(reading({ ...enforce, when: 'true' }), {}, down).verdict).toBe('ask');
  });

  test('of a call that names nobody holds only where somebody is asked', () => {
    const tool = { ...observe, requireOnBehalfOf: true };
    expect(judge(tool)).toMatchObject({ verdict: 'allow', observed: { code: 'on_behalf_of_required' } });
    expect(judge({ ...tool, rules: [rule('ask', enforce)] }).code).toBe('on_behalf_of_required');
  });

  test('still stops a call with no tool, or with invalid arguments', () => {
    const policy = policyOf({ args: { type: 'object', required: ['id'] } }, observe);
    expect(under(policy).code).toBe('invalid_args');
    expect(evaluate(policy, payload('other', {}), null, {}).code).toBe('unknown_tool');
  });

  test('gives SQL no bound and no credential', () => {
    const databases = { app: { read: '${READ_URL}', write: '${WRITE_URL}' } };
    const sql = (rowsMax, more, given) => {
      const run = { postgres: { database: 'app', sql: 'args.sql', rowsMax } };
      return under(
        policyOf({ facts, run, ...more }, { ...observe, databases }),
        { sql: 'DELETE FROM t' },
        given,
      );
    };
    expect(sql('has(facts.order) ? 1 : 1000', {}, down).verdict).toBe('block');
    expect(sql(5, { readsWhen: 'args.missing > 1' }, { order: {} }).verdict).toBe('block');
    expect(sql(5, {}, down)).toMatchObject({ verdict: 'allow', rowsMax: 5 });
    expect(sql(5, { readsWhen: 'true', rules: [rule('block')] }, { order: {} })).not.toHaveProperty(
      'rowsMax',
    );
  });
});

test('a rule that withholds is always enforced', () => {
  const secret = rule('block', { withhold: true, when: 'args.text == "hunter2"' });
  const policy = policyOf({ rules: [secret] }, observe);
  expect(policy.observing).toEqual({ file: true, tools: [], rules: [], except: ['t#block'] });
  for (const args of [{ text: 'hunter2' }, { other: 'hunter2' }]) {
    expect(under(policy, args)).toMatchObject({ verdict: 'block', withheld: true });
    expect(JSON.stringify(under(policy, args))).not.toContain('hunter2');
  }
  expect(under(policy, { text: 'hello' }).verdict).toBe('allow');
  expect(() => policyOf({ rules: [{ ...secret, ...observe }] })).toThrow('cannot be observe with withhold');
});

test('an observed rule about history demands nothing once it trips, beside one that is enforced', () => {
  const rules = [
    rule('block', { ...observe, over: { max: 1, window: '1h' } }),
    rule('ask', { firstSeen: '"x"' }),
  ];
  const evaluation = judge({ risk: 'read', rules });
  const claims = EvaluationClaims.parse(evaluation);
  for (const [tripped, verdict, observed] of [
    [[], 'allow', undefined],
    [['t#ask'], 'ask', undefined],
    [['t#block'], 'allow', 'block'],
    [['t#block', 't#ask'], 'ask', 'block'],
  ]) {
    const settled = applyHistory(evaluation, tripped);
    expect([settled.verdict, settled.observed?.verdict]).toEqual([verdict, observed]);
    expect([demandOf(claims, tripped).verdict, observedVerdict(claims, tripped)]).toEqual([
      verdict,
      observed,
    ]);
  }
});
