import { describe, expect, it } from 'vitest';
import { parsePolicy, planFacts } from '../src/index.ts';
import { evaluate, judge, payload, policyWith } from './support.ts';

const url = 'http://shop.test/{id}';
const order = { url: 'http://shop.test/order', pick: ['customer', 'parcels'] };
const facts = {
  customer: { with: { id: 'facts.order.customer' }, url },
  parcels: { each: 'facts.order.parcels', with: { id: 'item.id' }, url },
  order,
};
const linked = policyWith({ facts });

describe('facts that follow facts', () => {
  const urlsOf = (known) =>
    Object.fromEntries(
      planFacts(linked, payload('t', {}), {}).map(({ name, requests }) => [name, requests(known)]),
    );

  it('are planned after what they need, with each value kept to its place in the URL', () => {
    const planned = urlsOf({ order: { customer: 'a/b', parcels: [{ id: 1 }, { id: null }] } });
    expect(Object.keys(planned)).toEqual(['order', 'customer', 'parcels']);
    expect(planned).toMatchObject({
      customer: { url: 'http://shop.test/a%2Fb' },
      parcels: [{ url: 'http://shop.test/1' }, null],
    });
  });

  it.each([
    [null, 'the fact customer could not be looked up: order was not found'],
    [{ parcels: [] }, 'the fact customer could not be looked up: {id} has no value (No such key: customer)'],
    [{ customer: '..' }, '{id} goes into a URL, so it cannot be empty'],
    [{ customer: null, parcels: [{ id: 1 }, {}] }, '{id} of item 2 has no value'],
    [{ customer: null, parcels: Array(101).fill({ id: 1 }) }, 'its list has 101 items, and the limit is 100'],
  ])('say which link is missing, case %#', (found, reason) => {
    const known = { order: found, ...(found?.customer === null && { customer: null }) };
    expect(evaluate(linked, payload('t', {}), null, known)).toMatchObject({
      code: 'condition_error',
      reason: expect.stringContaining(reason),
    });
  });

  it.each([
    [{ a: { with: { id: 'facts.b.id' }, url }, b: { with: { id: 'facts.a.id' }, url } }, 'a needs b needs a'],
    [{ order, a: { with: { id: 'facts.order.custmer' }, url } }, 'has no field "custmer"'],
    [{ order, a: { with: { id: 'facts[args.name]' }, url } }, 'must name each fact'],
    [{ a: { with: { id: 'item' }, url } }, 'item cannot be read here'],
    [{ a: { with: { id: 'now.getFullYear()' }, url } }, 'now cannot be read here'],
    [{ a: { with: { id: '1', other: '2' }, url } }, 'the URL has no {other}'],
    [{ a: { each: '"text"', with: { id: 'item' }, url } }, 'is not a list'],
    [{ a: { each: '[1]', url } }, 'needs with'],
  ])('are checked at load, case %#', (written, cause) =>
    expect(() => policyWith({ facts: written })).toThrow(cause),
  );
});

it('now is the time that was given, and is recorded', () => {
  const rules = [
    { id: 'new-year', when: 'now == timestamp("2030-01-01T00:00:00Z")', verdict: 'warn', reason: 'now' },
  ];
  expect(judge({ rules })).toMatchObject({ verdict: 'warn', evaluatedAt: '2030-01-01T00:00:00.000Z' });
});

it('a released policy may still name its own variables item, now or parts', () => {
  const when = 'args.a.all(item, item > 0) && cel.bind(now, 1, now == 1) && args.a.exists(parts, parts == 1)';
  expect(judge({ rules: [{ id: 'own', when, verdict: 'warn', reason: 'own' }] }, { a: [1] }).verdict).toBe(
    'warn',
  );
});

it.each([
  [{ parts: 'args.command' }, 'is not a list of parts'],
  [{ parts: 'shell(1)' }, 'shell() takes text'],
  [{ rules: [{ id: 'a', when: 'parts.exists(p, p.netwrk)', verdict: 'ask', reason: 'a' }] }, 'netwrk'],
  [
    { rules: [{ id: 'a', when: 'constants.absent == 1', verdict: 'ask', reason: 'a' }] },
    'has no field "absent"',
  ],
  [
    { run: { http: { method: 'POST', url: 'http://a.test', body: { a: 'path("a").text' } } } },
    'path() cannot be used here',
  ],
])('paths and parts are checked at load, case %#', (tool, cause) =>
  expect(() => policyWith(tool)).toThrow(cause),
);

describe('remember', () => {
  const rule = { id: 'a', verdict: 'ask', reason: 'a', remember: { for: '1h', by: 'context.runId', max: 2 } };
  const load = (file) =>
    parsePolicy(JSON.stringify({ version: 1, defaults: { reviewers: ['support'] }, ...file }), 'policy.yaml');
  const tool = { risk: 'write', run: 'agent' };

  it.each([
    [{ rules: [{ ...rule, stepUp: 'passkey' }] }, 'cannot go with stepUp'],
    [{ rules: [{ ...rule, reviewers: ['a', 'b'] }] }, 'cannot go with several seats'],
    [{ rules: [{ ...rule, verdict: 'warn' }] }, 'applies only with verdict: ask'],
    [{ rules: [rule], irreversible: 'gone' }, 'which is irreversible'],
  ])('is refused at load, case %#', (written, cause) => expect(() => policyWith(written)).toThrow(cause));

  it('has another key for another tenant, agent, session, rule or table of programs', () => {
    const keyOf = (call = {}, changes = {}, file = {}) =>
      evaluate(
        load({ tools: { t: { ...tool, rules: [{ ...rule, ...changes }] } }, ...file }),
        { ...payload('t', {}, { runId: 'r' }), ...call },
        null,
        {},
      ).asks[0].remember.key;
    const keys = [
      keyOf(),
      keyOf({ tenant: 'x' }),
      keyOf({ agent: 'x' }),
      keyOf({ context: { runId: 'x' } }),
      keyOf({}, { when: 'true' }),
      keyOf({}, {}, { programs: { x: {} } }),
    ];
    expect(new Set(keys).size).toBe(keys.length);
    expect(keyOf({ args: { other: 1 } })).toBe(keys[0]);
  });

  it("on a rule for every tool never lifts a write's own review, nor reaches what is irreversible by a pattern", () => {
    const call = payload('ab', {}, { runId: 'r' });
    const common = evaluate(load({ tools: { ab: tool }, rules: [rule] }), call, null, {});
    expect(common.asks.map(({ rule, remember }) => [rule, Boolean(remember)])).toEqual([
      ['a', true],
      ['default', false],
    ]);
    const merged = load({ tools: { 'a*': { ...tool, rules: [rule] }, '*b': { irreversible: 'gone' } } });
    expect(evaluate(merged, call, null, {}).asks).toEqual([{ rule: 'a', seats: [['support']] }]);
  });
});
