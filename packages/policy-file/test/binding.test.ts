import { Evaluation, hashFacts } from '@secondkey/protocol';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bindFacts, parsePolicy, planFacts } from '../src/index.ts';
import { evaluate, payload, policyWith, refunds } from './support.ts';

const url = 'http://shop.test/order';
const call = payload('t', { key: 'a' });
const asking = (when) => ({ rules: [{ id: 'rule', when, verdict: 'ask', reason: 'why' }] });
const toolWith = (more) => policyWith({ risk: 'write', facts: { order: { url } }, ...more });

function compare(policy, seen, now, of = call) {
  const evaluation = Evaluation.parse(bindFacts(policy, of, evaluate(policy, of, null, now), seen));
  expect(evaluation.standsFor).toBe(hashFacts(of, evaluation.moved ? now : seen));
  return evaluation;
}
const movedIn = (...given) => compare(...given).moved?.map(({ fact }) => fact) ?? [];

describe('a value binds an approval where the file names it', () => {
  const seen = { order: { a: 1, b: 1, at: 1, items: [{ price: 1, at: 1 }] } };
  const now = { order: { a: 2, b: 1, at: 2, items: [{ price: 2, at: 2 }] } };
  const everything = ['order.a', 'order.at', 'order.items[0].price', 'order.items[0].at'];

  it.each([
    [{}, []],
    [{ facts: { order: { url, pick: ['a', 'b'] } } }, ['order.a']],
    [{ summary: '{facts.order.a} of {facts.order.items.0.price}' }, ['order.a', 'order.items[0].price']],
    [{ resource: 'facts.order.a' }, ['order.a']],
    [{ editorMayApprove: 'facts.order.a > 0' }, ['order.a']],
    [{ mayChange: 'seen.order.a > 5' }, ['order.a']],
    [{ rules: [{ id: 'new', firstSeen: 'facts.order.a', verdict: 'ask', reason: 'new' }] }, ['order.a']],
    [asking('facts.order != null && facts.order.b > 0'), []],
    [asking('true || facts["order"]["a"] > 0'), ['order.a']],
    [asking('facts.order.items.exists(item, item.price > 0)'), ['order.items[0].price']],
    [asking('facts.order.items.filter(item, true).size() > 0'), everything.slice(2)],
    [asking('facts.order[args.key] > 0'), everything],
    [asking('cel.bind(order, facts.order, order.b > 0)'), everything],
    [asking('size(facts) > 0'), everything],
  ])('%j', (tool, moved) => expect(movedIn(toolWith(tool), seen, now)).toEqual(moved));

  it('and so does whether it is there, and how long a list is', () => {
    expect(
      compare(toolWith(asking('facts.order == null')), { order: null }, { order: { a: 1 } }).moved,
    ).toEqual([{ fact: 'order', seen: null, now: { a: 1 } }]);
    expect(compare(toolWith(asking('has(facts.order.c)')), seen, { order: { c: 1 } }).moved).toEqual([
      { fact: 'order.c', now: 1 },
    ]);
    const anyItem = toolWith(asking('facts.order.items.all(item, true)'));
    expect(movedIn(anyItem, seen, { order: { items: [] } })).toEqual(['order.items']);
  });
});

it('finds a move in a fact that is named whole exactly when its JSON differs', () => {
  const policy = toolWith({ summary: '{facts.order}' });
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(null, 0, '0', false),
      fc.array(tie('json'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('0', 'length', 'constructor'), tie('json'), { maxKeys: 2 }),
    ),
  }));
  fc.assert(
    fc.property(json, json, (one, other) => {
      const [seen, now] = [{ order: one }, { order: other }];
      expect(movedIn(policy, seen, now).length > 0).toBe(hashFacts(call, seen) !== hashFacts(call, now));
      expect(movedIn(policy, seen, structuredClone(seen))).toEqual([]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('lists a bounded number of moves, each cut short', () => {
  const reading = (letter) => ({ order: Array.from({ length: 100 }, () => letter.repeat(1000)) });
  const { moved } = compare(toolWith({ summary: '{facts.order}' }), reading('a'), reading('b'));
  expect(moved).toHaveLength(20);
  expect(JSON.stringify(moved).length).toBeLessThan(10_000);
});

describe('mayChange', () => {
  const mayChange = 'facts.order.rows <= seen.order.rows';
  const rows = (count) => ({ order: { rows: count } });

  it('lets an approval stand only while it holds, and not when it gives an error', () => {
    const policy = toolWith({ mayChange });
    expect(movedIn(policy, rows(100), rows(99))).toEqual([]);
    expect(compare(policy, rows(100), rows(1000)).moved).toEqual([
      { fact: 'order.rows', seen: 100, now: 1000 },
    ]);
    expect(compare(policy, rows(100), rows(null))).toMatchObject({
      moved: [{ fact: 'order.rows' }],
      faults: [expect.stringContaining('mayChange')],
    });
  });

  it("speaks only for its own entry's facts", () => {
    const tools = {
      '*': { facts: { agent: { url, pick: ['trust'] } } },
      t: { risk: 'write', run: 'agent', facts: { order: { url } }, mayChange },
    };
    const policy = parsePolicy(
      JSON.stringify({ version: 1, tools, defaults: { reviewers: ['a'] } }),
      'p.yaml',
    );
    const reading = (count) => ({ ...rows(count), agent: { trust: count } });
    expect(movedIn(policy, reading(2), reading(1))).toEqual(['agent.trust']);
  });

  it('is checked with the file', () => {
    expect(() => policyWith({ mayChange: 'true' })).toThrow('applies only beside facts');
    expect(() => toolWith({ mayChange: 'seen.ordre == null' })).toThrow('seen has no field "ordre"');
    expect(() => toolWith(asking('seen.order == null'))).toThrow('seen cannot be read here');
  });

  it('lets another refund come first in the example, and no change to what was paid', () => {
    const refund = payload('issue_refund', { orderId: '1', amount: 42 });
    const order = (paid, refunded) => ({ order: { paid, refunded } });
    expect(movedIn(refunds, order(200, 0), order(200, 50), refund)).toEqual([]);
    expect(movedIn(refunds, order(200, 0), order(100, 0), refund)).toEqual(['order.paid']);
  });
});

describe('a summary', () => {
  it('names facts, which no argument can stand in for', () => {
    const forged = payload('t', { facts: { order: { rows: 1 } }, 'facts.order.rows': 1 });
    const policy = toolWith({ summary: 'Delete {facts.order.rows} rows' });
    expect(evaluate(policy, forged, null, { order: { rows: 100 } }).summary).toBe('Delete 100 rows');
  });

  it('cannot name a fact or a field that is not read', () => {
    expect(() => toolWith({ summary: '{facts.ordre}' })).toThrow('facts has no field "ordre"');
    expect(() => toolWith({ facts: { order: { url, pick: ['a'] } }, summary: '{facts.order.b}' })).toThrow(
      'facts.order has no field "b"',
    );
  });
});

describe('a fact that is a POST', () => {
  const posting = (more) => toolWith({ facts: { order: { url, method: 'POST', ...more } } });
  const requestOf = (more) => planFacts(posting(more), call, {})[0].requests({});

  it('sends the arguments, or a body of its own', () => {
    expect(requestOf({})).toMatchObject({ method: 'POST', body: '{"key":"a"}' });
    expect(requestOf({ encoding: 'form', body: { id: 'args.key', dryRun: true } })).toMatchObject({
      body: 'dryRun=true&id=a',
      headers: { 'content-type': 'application/x-www-form-urlencoded' },
    });
  });

  it('blocks a call of which no body can be made, and a GET has none', () => {
    expect(evaluate(posting({ body: { id: 'args.absent' } }), call, null, {})).toMatchObject({
      code: 'invalid_args',
      reason: expect.stringContaining('the body for the fact order'),
    });
    expect(() => posting({ method: 'GET', body: 'args' })).toThrow('this GET sends no body');
  });
});

it('asks again when the file has dropped a fact that reviewers saw', () => {
  const { moved } = compare(policyWith({ risk: 'write' }), { order: { paid: 5 } }, {});
  expect(moved).toEqual([{ fact: 'order', seen: { paid: 5 } }]);
});
