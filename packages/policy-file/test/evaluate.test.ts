import { Evaluation, hashPayload, personTag, sha256 } from '@secondkey/protocol';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FactsUnavailable } from '../src/index.ts';
import { evaluate, judge, payload, policyWith, refunds, refundsText } from './support.ts';

const order = { paid: 1000, refunded: 0 };
const refund = (args, { facts = { order }, edit = null, context = {} } = {}) =>
  Evaluation.parse(
    evaluate(refunds, payload('issue_refund', { orderId: 'o1', ...args }, context), edit, facts),
  );
const editOf = (amount, ...editors) => ({ original: { orderId: 'o1', amount }, editors, comment: null });
const tag = (person) => personTag(payload().id, person);
const rule = (verdict, more = {}) => ({ id: verdict, verdict, reason: `says ${verdict}`, ...more });

describe('the refund policy', () => {
  it.each([
    [20, 'allow', null, 'under the auto-approve limit'],
    [20.01, 'ask', null, 'money leaves the business'],
    [500, 'ask', null, 'money leaves the business'],
    [500.01, 'block', 'policy_rule', 'over the hard limit of $500'],
    [2000, 'block', 'policy_rule', 'over the hard limit of $500'],
    [
      0.004,
      'block',
      'condition_error',
      'rule refundable could not be checked: 0.004 has a fraction of a cent',
    ],
    ['900', 'block', 'invalid_args', 'args.amount must be number'],
    [null, 'block', 'invalid_args', 'args.amount must be number'],
    [-5, 'block', 'invalid_args', 'args.amount must be > 0'],
  ])('judges a refund of %j: %s', (amount, verdict, code, reason) => {
    expect(refund({ amount })).toMatchObject({ verdict, code, reason });
  });

  it('says all that a reviewer and a verifier need', () => {
    expect(refund({ amount: 450 })).toMatchObject({
      payloadHash: hashPayload(payload('issue_refund', { orderId: 'o1', amount: 450 })),
      policyVersion: sha256(refundsText),
      factsHash: sha256('salt{"order":{"paid":1000,"refunded":0}}'),
      summary: 'Refund 450 USD on order o1',
      resource: sha256('default\no1'),
      asks: [
        { rule: 'review', seats: [['support']] },
        { rule: 'large', seats: [['support'], ['finance']] },
      ],
      expiresInMs: 86_400_000,
      run: { by: 'executor', withinMs: 3_600_000, timeoutMs: 10_000, idempotentMs: 82_800_000 },
    });
  });

  it('blocks on what it does not know', () => {
    expect(refund({}).reason).toContain("required property 'amount'");
    expect(refund({ amount: 5, to: 'x' }).reason).toContain('additional properties: "to"');
    expect(refund({ amount: 5 }, { facts: { order: null } }).reason).toBe('order not found');
    expect(refund({ amount: 5 }, { facts: { order: {} } }).code).toBe('condition_error');
    expect(refund({ amount: 5 }, { facts: new FactsUnavailable('down') }).code).toBe('facts_unavailable');
    expect(evaluate(refunds, payload('constructor', {}), null, {})).toMatchObject({
      code: 'unknown_tool',
      toolHash: null,
      run: null,
    });
  });

  it('refunds exactly what is left, and not a cent more', () => {
    const cents = fc.integer({ min: 1, max: 49_999 });
    const property = fc.property(cents, fc.nat(1e12), (left, refunded) => {
      const facts = { order: { paid: (left + refunded) / 100, refunded: refunded / 100 } };
      expect(refund({ amount: left / 100 }, { facts }).code).toBeNull();
      expect(refund({ amount: (left + 1) / 100 }, { facts }).code).toBe('policy_rule');
    });
    fc.assert(property, { seed: 1, examples: [[1000, 999]] });
  });

  it('bars the person for whom the agent acts, and the editors of a raised amount', () => {
    const context = { onBehalfOf: ' Support-Lead' };
    expect(refund({ amount: 120 }, { context, edit: editOf(300, 'a') })).toMatchObject({
      editorMayApprove: true,
      barred: [tag('support-lead')],
    });
    expect(refund({ amount: 399 }, { edit: editOf(100, 'a', 'b') })).toMatchObject({
      editorMayApprove: false,
      barred: [tag('a'), tag('b')],
    });
    expect(refund({ amount: 50 }, { edit: editOf('not a number', 'a') }).barred).toEqual([tag('a')]);
  });

  it('asks the default reviewers about an edit that it would allow', () => {
    expect(refund({ amount: 5 }, { edit: editOf(300, 'a') })).toMatchObject({
      verdict: 'ask',
      asks: [{ rule: 'default', seats: [['support']] }],
    });
  });
});

describe('verdicts', () => {
  it.each([
    ['read', [], 'allow'],
    ['draft', [], 'warn'],
    ['write', [], 'ask'],
    ['read', ['warn'], 'warn'],
    ['draft', ['allow'], 'allow'],
    ['write', ['warn'], 'ask'],
    ['write', ['allow', 'warn'], 'warn'],
    ['write', ['allow'], 'allow'],
  ])('of a %s that matches %j: %s', (risk, verdicts, verdict) => {
    expect(judge({ risk, rules: verdicts.map((one) => rule(one)) }).verdict).toBe(verdict);
  });

  it('takes the strictest rule in any order, and the reason of the first such', () => {
    const ladder = ['allow', 'warn', 'ask', 'block'];
    const property = fc.property(fc.array(fc.constantFrom(...ladder), { minLength: 1 }), (verdicts) => {
      const verdict = ladder.findLast((one) => verdicts.includes(one));
      const rules = verdicts.map((one, index) => rule(one, { id: `r${index}`, reason: `r${index}` }));
      expect(judge({ rules })).toMatchObject({ verdict, reason: `r${verdicts.indexOf(verdict)}` });
    });
    fc.assert(property, { seed: 1 });
  });

  it('rules the same in any order, also when conditions fail or the call is an edit', () => {
    const anyRule = fc.record({
      verdict: fc.constantFrom('allow', 'warn', 'ask', 'block'),
      when: fc.constantFrom('args.n > 1', 'args.n <= 1', 'args.n == 3', 'args.n == 0 && args.missing'),
    });
    const orders = fc
      .array(anyRule, { maxLength: 5 })
      .map((rules) =>
        rules.map(({ verdict, when }, n) =>
          rule(verdict, { id: `r${n}`, when, ...(verdict === 'ask' && { expiresIn: `${n + 1}h` }) }),
        ),
      )
      .chain((rules) =>
        fc.tuple(fc.constant(rules), fc.shuffledSubarray(rules, { minLength: rules.length })),
      );
    const risks = fc.constantFrom('read', 'draft', 'write');
    const edits = fc.constantFrom(null, editOf(1, 'a'));
    const property = fc.property(orders, risks, fc.nat(3), edits, (both, risk, n, edit) => {
      const [one, other] = both.map((rules) => {
        const { verdict, code, asks, expiresInMs } = judge({ risk, rules }, { n }, { edit });
        return { verdict, code, expiresInMs, asks: new Set(asks) };
      });
      expect(other).toEqual(one);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('asks only whom the matching rules name, for the shortest of their times', () => {
    const rules = [
      rule('ask', { id: 'a', reviewers: ['legal', ['finance', 'cfo']], expiresIn: '2h' }),
      rule('ask', { id: 'b', reviewers: ['legal'], expiresIn: '1h' }),
    ];
    expect(judge({ risk: 'write', rules })).toMatchObject({
      asks: [{ seats: [['legal'], ['finance', 'cfo']] }, { seats: [['legal']] }],
      expiresInMs: 3_600_000,
      run: { by: 'agent', timeoutMs: 900_000, idempotentMs: null },
    });
  });

  it('blocks when the resource cannot be named', () => {
    expect(judge({ resource: 'args.id' }, { id: [] }).code).toBe('condition_error');
  });

  it('bounds the summary and the reason', () => {
    const long = '😀'.repeat(5000);
    expect(judge({ summary: '{a} for ${b} {c}' }, { a: long, b: 5 }).summary).toMatch(
      /^(😀)+… for \$5 \(none\)$/,
    );
    const { summary, reason } = judge({ args: { additionalProperties: false } }, { [long]: 1 });
    expect(summary.length).toBeLessThanOrEqual(300);
    expect(reason.length).toBeLessThanOrEqual(1000);
  });
});

describe('conditions', () => {
  const args = { amount: 500, text: `${'a'.repeat(5000)}!`, list: [1, 2], constructor: 1 };
  const outcome = (when) =>
    judge({ rules: [rule('warn', { when })] }, args, { context: { confidence: 0.4 } });

  it.each([
    'args.amount == 500 && args.amount != 501 && args.amount in [1, 500]',
    'args.amount * 2 == 1000 && 2 * args.amount - 1 == 999 && args.amount / 8 == 62.5',
    'args.amount % 100 == 0 && double(args.amount) == 500 && 500 == double(args.amount)',
    'cents(args.amount) * 0.5 == cents(250) && cents(-0.05) == -5',
    'args.list.exists(n, n == 2) && args.constructor == 1 && original.amount == args.amount',
    'agent.id == "support-agent" && context.confidence < 0.5 && !has(context.runId)',
    'args.text.matchesRe2("a!") && !args.text.matchesRe2("^(a+)+$")',
  ])('%s', (when) => expect(outcome(when).verdict).toBe('warn'));

  it.each([
    'args.missing > 1',
    'args.text > 1',
    'args.amount',
    'cents(args.text) > 1',
    'args.amount % 0 > 1',
  ])('block on %s', (when) => expect(outcome(when).code).toBe('condition_error'));
});

describe('argument schemas', () => {
  const accepts = (schema, value) =>
    judge({ args: { properties: { a: schema } } }, { a: value }).code === null;

  it('match each pattern, in linear time', () => {
    expect(accepts({ pattern: '^(a+)+$' }, `${'a'.repeat(5000)}!`)).toBe(false);
    expect(accepts({ allOf: [{ pattern: '^a' }, { pattern: 'b$' }] }, 'ab')).toBe(true);
    expect(accepts({ allOf: [{ pattern: '^a' }, { pattern: 'b$' }] }, 'aa')).toBe(false);
  });

  it('check formats, decimal multiples and long unique lists', () => {
    expect(['a@example.com', 'a'].map((value) => accepts({ format: 'email' }, value))).toEqual([true, false]);
    expect([19.99, 19.995].map((value) => accepts({ multipleOf: 0.01 }, value))).toEqual([true, false]);
    const items = Array.from({ length: 50_000 }, (_, n) => ({ n }));
    expect(accepts({ uniqueItems: true }, items)).toBe(true);
    expect(accepts({ uniqueItems: true }, [{ n: 1 }, { n: 1 }])).toBe(false);
  });

  it('add no defaults, and cannot be made asynchronous', () => {
    const args = {};
    judge({ args: { properties: { a: { default: 1 } } } }, args);
    expect(args).toEqual({});
    expect(() => policyWith({ args: { $async: true } })).toThrow('$async');
  });
});
