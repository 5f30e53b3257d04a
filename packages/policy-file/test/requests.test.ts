import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parsePolicy, pollFor, requestFor } from '../src/index.ts';
import { judge, payload, policyWith } from './support.ts';

const args = { properties: { a: {}, etag: {}, to: { properties: { name: {} } } } };
const tool = (http, more = {}) => ({
  args,
  run: { http: { method: 'POST', url: 'http://127.0.0.1/x?v=1', ...http } },
  ...more,
});
const runOf = (http) => policyWith(tool(http)).tool('t').run;
const request = (http, given) => requestFor(runOf(http), payload('t', given), {});

it('carries any list of texts in a query, and adds no other parameter', () => {
  const run = runOf({ query: { 'a?': 'args.a' } });
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'grapheme' })), (a) => {
      const { searchParams, hash } = new URL(requestFor(run, payload('t', { a }), {}).url);
      expect([[...searchParams], hash]).toEqual([[['v', '1'], ...a.map((item) => ['a', item])], '']);
    }),
    { seed: 1 },
  );
});

it('leaves out only what is marked as optional', () => {
  const http = { query: { 'a?': 'args.a' }, headers: { 'If-Match?': '{etag}' }, 'body?': 'args.to' };
  expect(request(http, {})).toEqual({
    method: 'POST',
    url: 'http://127.0.0.1/x?v=1',
    headers: {},
    body: undefined,
  });
  expect(request(http, { a: { b: [1] }, etag: 'W/"1"', to: { name: 'x' } })).toMatchObject({
    url: 'http://127.0.0.1/x?v=1&a%5Bb%5D%5B0%5D=1',
    headers: { 'if-match': 'W/"1"' },
    body: '{"name":"x"}',
  });
  for (const needed of [{ query: { a: 'args.a' } }, { headers: { 'If-Match': '{etag}' } }])
    expect(judge(tool(needed), {}).code).toBe('invalid_args');
});

it('shows a nested field in a summary', () => {
  expect(judge(tool({}, { summary: 'To {to.name}' }), { to: { name: 'Ann' } }).summary).toBe('To Ann');
  expect(() => policyWith(tool({}, { summary: '{to.nmae}' }))).toThrow('args.to has no field "nmae"');
});

it.each([
  [{ headers: { Authorization: 'Bearer {TOKEN}' } }, {}, 'for one that args lists'],
  [{ credentials: 'bank' }, {}, 'no such credentials'],
  [{ idempotencyHeader: 'Host' }, {}, 'already set'],
  [{ job: { doneWen: 'true' } }, {}, 'doneWhen'],
  [{ job: { url: 'http://127.0.0.1/{id}' } }, {}, '{id} is no argument'],
  [{}, { risk: 'write', check: { tool: 't', foundWhen: 'true' } }, 'must be a read'],
])('refuses %j %j', (http, more, words) => expect(() => policyWith(tool(http, more))).toThrow(words));

it('gives a tool another hash when its credentials change', () => {
  const hashWith = (username) =>
    parsePolicy(
      JSON.stringify({
        version: 1,
        credentials: { c: { basic: { username } } },
        tools: { t: { risk: 'read', ...tool({ credentials: 'c' }) } },
      }),
      'p',
    ).tool('t').hash;
  expect(hashWith('one')).not.toBe(hashWith('other'));
});

it.each([
  ['/jobs/1', 'http://127.0.0.1/jobs/1'],
  ['http://127.0.0.1:80/jobs?id=1#top', 'http://127.0.0.1/jobs?id=1'],
  ['//127.0.0.1:81/jobs/1', undefined],
  ['/\\127.0.0.2/jobs', undefined],
  ['https://127.0.0.1/jobs/1', undefined],
  ['http://127.0.0.1@127.0.0.2/', undefined],
])('looks for the job at %s at %s', (link, url) =>
  expect(pollFor(runOf({}), payload('t', {}), link, {})?.url).toBe(url),
);
