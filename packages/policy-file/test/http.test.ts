import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { planFacts, requestFor } from '../src/index.ts';
import { evaluate, payload, policyWith, refunds } from './support.ts';

const env = { SHOP_URL: 'https://shop.example/api/', SHOP_TOKEN: 'secret\n' };
const factRequests = (...call) => planFacts(...call).map(({ requests }) => requests({}));
const request = (policy, tool, args, variables = env) =>
  requestFor(policy.tool(tool).run, payload(tool, args), variables);

describe('an argument in a URL', () => {
  it.each([
    ['a/b', 'a%2Fb'],
    ['a?x=1', 'a%3Fx%3D1'],
    ['%2e%2e', '%252e%252e'],
    ['${SHOP_TOKEN}', '%24%7BSHOP_TOKEN%7D'],
  ])('keeps %s to one segment', (orderId, segment) => {
    const url = `https://shop.example/api/orders/${segment}`;
    expect(request(refunds, 'get_order', { orderId }).url).toBe(url);
    expect(factRequests(refunds, payload('issue_refund', { orderId, amount: 1 }), env)).toMatchObject([
      { url },
    ]);
  });

  it.each(['.', '..', 'a'.repeat(2001)])('blocks the call, and reads no facts, on %.9s', (orderId) => {
    const call = payload('issue_refund', { orderId, amount: 1 });
    expect(evaluate(refunds, call, null, {}).code).toBe('invalid_args');
    expect(factRequests(refunds, call, env)).toEqual([]);
    expect(() => request(refunds, 'get_order', { orderId })).toThrow('goes into a URL');
  });

  it('arrives unchanged in its own place, or blocks the call', () => {
    const policy = policyWith({ run: { http: { method: 'GET', url: '${SHOP_URL}/{a}/x/.{b}?q={c}&z=1' } } });
    const syntax = fc.constantFrom(...'./\\?#&=%@:;+ \t\n{}'.split(''), '%2e', '..', '{a}');
    const value = fc.oneof(fc.string({ unit: syntax, maxLength: 4 }), fc.string({ unit: 'grapheme' }));
    const property = fc.property(fc.record({ a: value, b: value, c: value }), (args) => {
      const blocked = evaluate(policy, payload('t', args), null, {}).verdict === 'block';
      expect(blocked).toBe(Object.values(args).some((one) => /^\.{0,2}$/.test(one)));
      if (blocked) return;
      const { origin, pathname, searchParams, hash } = new URL(request(policy, 't', args).url);
      expect([origin, hash]).toEqual(['https://shop.example', '']);
      expect(pathname.split('/').map(decodeURIComponent)).toEqual(['', 'api', args.a, 'x', `.${args.b}`]);
      expect([...searchParams].flat()).toEqual(['q', args.c, 'z', '1']);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe('a request', () => {
  it('carries the arguments as they were hashed, and the variables', () => {
    expect(request(refunds, 'issue_refund', { orderId: 'o1', amount: 10.5 })).toEqual({
      method: 'POST',
      url: 'https://shop.example/api/refunds',
      headers: { 'content-type': 'application/json', authorization: 'Bearer secret' },
      body: '{"amount":10.5,"orderId":"o1"}',
    });
    expect(request(refunds, 'get_order', { orderId: 'o1' }).body).toBeUndefined();
  });

  it('is not made without its variables', () => {
    expect(() => request(refunds, 'issue_refund', {}, { ...env, SHOP_TOKEN: ' ' })).toThrow(
      'SHOP_TOKEN is not set',
    );
  });
});
