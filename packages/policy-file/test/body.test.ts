import { createServer } from 'node:http';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import Stripe from 'stripe';
import { describe, expect, it, onTestFinished } from 'vitest';
import { requestFor } from '../src/index.ts';
import { judge, payload, policyWith } from './support.ts';

const tool = (http, more = {}) => ({
  run: { http: { method: 'POST', url: 'http://127.0.0.1/x', ...http } },
  ...more,
});
const request = (http, args, context) =>
  requestFor(policyWith(tool(http)).tool('t').run, payload('t', args, context), {});
const sent = (body, args, context) => JSON.parse(request({ body }, args, context).body);

describe('a body', () => {
  it('is built from what is sealed', () => {
    const body = {
      amount: 'cents(args.amount)',
      about: { id: 'action.id', by: ['agent.id', 'tool.name', 'context.runId'] },
      fixed: ["'usd'", 2, true, 'null'],
    };
    expect(sent(body, { amount: 19.99, unused: 1 }, { runId: 'r1' })).toEqual({
      amount: 1999,
      about: { id: payload().id, by: ['support-agent', 't', 'r1'] },
      fixed: ['usd', 2, true, null],
    });
  });

  it('leaves out a field with ? only when what it names is absent', () => {
    const body = { 'amount?': 'cents(args.amount)', 'city?': "args['to'].city", 'run?': 'context.runId' };
    expect(sent(body, {})).toEqual({});
    expect(sent(body, { to: {} }, { runId: 'r1' })).toEqual({ run: 'r1' });
    expect(sent(body, { amount: 0, to: { city: null } })).toEqual({ amount: 0, city: null });
    for (const args of [{ amount: 0.001 }, { amount: null }, { to: 'Oslo' }, { to: [] }]) {
      expect(judge(tool({ body }), args).verdict).toBe('block');
    }
  });

  it.each([
    [{ body: { a: { b: 'cents(args.n)' } } }, { n: 1.005 }, 'a.b: 1.005 has a fraction of a cent'],
    [{ body: { a: 'args.n' } }, {}, 'a: No such key: n'],
    [{ body: { a: 'cents(args.n)' } }, { n: 2 ** 53 - 1 }, 'a: '],
    [{ body: { a: 'args.n / 0.0' } }, { n: 1 }, ''],
    [{ body: { a: 'args.s', b: 'args.s' } }, { s: 'x'.repeat(1_100_000) }, 'it is over 2 MiB'],
    [{ encoding: 'form' }, { 'metadata[id]': 'x' }, 'a field name in a form cannot'],
    [{ encoding: 'form' }, { a: { '': 'x' } }, 'a field name in a form cannot'],
    [{ encoding: 'form' }, { ['k'.repeat(100_000)]: Array(100_000).fill(0) }, 'its field names are over'],
  ])('that cannot be made blocks before anyone is asked: %#', (http, args, cause) => {
    expect(judge(tool(http, { risk: 'write' }), args)).toMatchObject({
      verdict: 'block',
      code: 'condition_error',
      asks: [],
      reason: expect.stringContaining(`the request's body could not be made: ${cause}`),
    });
  });

  it('has the same bytes whatever the order of keys in the file or the call', () => {
    const [keys, all] = ['args.m.map(key, key)', 'args.m'];
    const one = request({ encoding: 'form', body: { keys, all } }, { m: { a: 1, b: 2 } });
    expect(request({ encoding: 'form', body: { all, keys } }, { m: { b: 2, a: 1 } })).toEqual(one);
    expect(decodeURIComponent(one.body)).toBe('all[a]=1&all[b]=2&keys[0]=a&keys[1]=b');
  });

  it("is part of the tool's hash, as are its encoding and failedWhen", () => {
    const changes = [
      {},
      { body: { a: '1' } },
      { body: { a: '2' } },
      { encoding: 'form' },
      { failedWhen: 'true' },
    ];
    expect(new Set(changes.map((http) => policyWith(tool(http)).tool('t').hash)).size).toBe(changes.length);
  });
});

it.each([
  [{ body: { a: 'facts.charge' } }, 'body.a: facts cannot be read here'],
  [{ body: { a: ['original.n'] } }, 'body.a.0: original cannot be read here'],
  [{ body: { a: 'response.status' } }, 'response cannot be read here'],
  [{ body: { a: 'action.salt' } }, 'action has no field "salt"'],
  [{ body: { a: 'usd' } }, 'usd'],
  [{ body: { a: null } }, 'has no value'],
  [{ body: { 'a?': 'agent.id' } }, 'names a field of args or context'],
  [{ body: { a: '1', 'a?': 'args.n' } }, 'duplicate field'],
  [{ body: 5 }, 'expected an expression'],
  [{ method: 'GET', body: {} }, 'GET sends no body'],
  [{ method: 'DELETE', encoding: 'form' }, 'DELETE sends no body'],
  [{ failedWhen: 'args.n == 1' }, 'args cannot be read here'],
  [{ failedWhen: "response.status == 'failed'" }, 'compares number with string'],
])('refuses %j', (http, cause) => {
  expect(() => policyWith(tool(http))).toThrow(cause);
});

it("a form decodes to the same fields as that of Stripe's own client", async () => {
  const server = createServer((incoming, response) => {
    const type = incoming.headers['content-type'];
    void text(incoming).then((form) => response.end(JSON.stringify({ form, type })));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const { port } = server.address();
  const stripe = new Stripe('sk_test_none', { host: '127.0.0.1', port, protocol: 'http', telemetry: false });

  const anyText = fc.oneof(fc.string(), fc.string({ unit: 'grapheme' }), fc.constant('a=1&b[c]=+ %41\r\n'));
  const name = fc
    .oneof(anyText, fc.constantFrom('0', '10', 'constructor', 'toString', '__proto__', 'a.b'))
    .filter((each) => /^[^[\]]+$/.test(each));
  const { map } = fc.letrec((tie) => ({
    map: fc.dictionary(name, tie('value'), { maxKeys: 4, noNullPrototype: true }),
    value: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(anyText, fc.integer(), fc.double({ min: -1e15, max: 1e15, noNaN: true }), fc.boolean()),
      fc.constant(null),
      fc.array(tie('value'), { maxLength: 12, size: 'small' }),
      tie('map'),
    ),
  }));
  const fieldsOf = (form) => [...new URLSearchParams(form)].map((pair) => JSON.stringify(pair)).toSorted();
  const runs = [{}, { body: { metadata: 'args.metadata' } }].map(
    (http) => policyWith(tool({ encoding: 'form', ...http })).tool('t').run,
  );

  await fc.assert(
    fc.asyncProperty(map, async (metadata) => {
      const theirs = await stripe.refunds.create({ metadata });
      for (const run of runs) {
        const ours = requestFor(run, payload('t', { metadata }), {});
        expect(fieldsOf(ours.body)).toEqual(fieldsOf(theirs.form));
        expect(ours.headers['content-type']).toBe(theirs.type);
      }
    }),
    { seed: 7, numRuns: 300 },
  );
});
