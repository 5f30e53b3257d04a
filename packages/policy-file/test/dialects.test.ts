import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { formatLock, inspectForeignArgs, parsePolicy, pin, warningsOf } from '../src/index.ts';
import { evaluate, judge, payload, policyWith } from './support.ts';

const holding = (schema, more = {}) => ({ type: 'object', properties: { a: schema }, ...more });
const draft = (name) => ({ $schema: `http://json-schema.org/${name}/schema#` });

function pinnedCode(inputSchema, args) {
  const lock = formatLock(new Map([['s', [pin({ name: 't', inputSchema })]]]));
  const policy = parsePolicy(
    'version: 1\nservers: { s: { command: x } }\ntools: { s__t: { risk: read } }',
    'p.yaml',
    lock,
  );
  return evaluate(policy, payload('s__t', args), null, {}).code;
}

describe.each([
  ['written in the policy', (args, value) => judge({ args }, value).code],
  ['pinned', pinnedCode],
])('a schema that is %s', (_, codeOf) => {
  it.each([
    ["zod's email", z.toJSONSchema(z.object({ a: z.email() })), 'a.b@example.com', '.a@example.com'],
    ["zod's own format", z.toJSONSchema(z.object({ a: z.e164() })), '+4930123456', '030'],
    [
      "zod's tuple",
      z.toJSONSchema(z.object({ a: z.tuple([z.string()], z.int()) }), { target: 'draft-7' }),
      ['x', 1],
      ['x', 'y'],
    ],
    [
      "zod's OpenAPI",
      z.toJSONSchema(z.object({ a: z.number().positive().nullable() }), { target: 'openapi-3.0' }),
      null,
      0,
    ],
    ['a backreference', holding({ pattern: '^(.)\\1$' }), 'aa', 'ab'],
    ["Python's anchors", holding({ pattern: '(?i)\\A(?!x)(?P<w>[a-z\\-]+)\\Z' }), 'A-b', 'xa'],
    ['a long repeat', holding({ pattern: '^a{1,2000}$' }), 'aaa', 'b'],
    [
      'a 64-bit bound',
      holding({ type: 'integer', format: 'int64', minimum: 1, maximum: 2 ** 63, example: 3 }),
      2 ** 53 - 1,
      0,
    ],
    ['an unsigned byte', holding({ format: 'uint8', 'x-order': 1 }), 255, 256],
    ['draft 3', holding({ type: 'string', required: true }, draft('draft-03')), 'x', undefined],
    ['draft 4', holding({ maximum: 5, exclusiveMaximum: true }, { ...draft('draft-04'), id: 'thing' }), 4, 5],
    [
      'draft 7',
      holding(
        { $ref: '#name' },
        { ...draft('draft-07'), definitions: { n: { $id: '#name', type: 'string' } } },
      ),
      'x',
      1,
    ],
    [
      'a pointer into a tuple',
      holding({ items: [{ type: 'string' }, { $ref: '#/properties/a/items/0' }] }),
      ['x', 'y'],
      ['x', 1],
    ],
    ['2019-09', holding({ $recursiveRef: '#' }, { $recursiveAnchor: true }), { a: {} }, { a: 1 }],
    ['a nullable reference', holding({ nullable: true, allOf: [{ type: 'string' }] }), null, 1],
    [
      'a field named like a keyword',
      holding({ properties: { example: { type: 'string' } } }),
      { example: 'x' },
      { example: 1 },
    ],
  ])('works with %s', (_name, schema, good, bad) => {
    expect([good, bad].map((a) => codeOf(schema, a === undefined ? {} : { a }))).toEqual([
      null,
      'invalid_args',
    ]);
  });
});

it('stops a pattern that would backtrack for hours', () => {
  const { reason } = judge({ args: holding({ pattern: '^(?=a)(a+)+$' }) }, { a: `${'a'.repeat(60)}!` });
  expect(reason).toContain('took too long');
});

it('says what it does not check, and checks the rest', () => {
  const schema = holding({
    type: 'string',
    format: 'slug',
    pattern: '\\p{javaLetter}',
    minLength: '2',
    vendor: 1,
  });
  expect(inspectForeignArgs(schema).gaps).toEqual(
    [/pattern/, /minLength/, /vendor/].map((words) => expect.stringMatching(words)),
  );
  expect([pinnedCode(schema, { a: '1' }), pinnedCode(schema, { a: 1 })]).toEqual([null, 'invalid_args']);
  expect(inspectForeignArgs(holding({ $ref: '#/gone' }))).toHaveProperty('unusable');
  expect(warningsOf(policyWith({ args: holding({ format: 'postcode' }) }), 'p.yaml')).toMatchObject([
    { problem: expect.stringContaining('"postcode" is not a known format') },
  ]);
});

it("gives a server's tool with a space in its name only an entry of its own", () => {
  const lock = formatLock(new Map([['s', [{ name: 'Send Mail', inputSchema: {} }]]]));
  const toolIn = (key) =>
    parsePolicy(
      `version: 1\nservers: { s: { command: x } }\ntools: { ${key}: { risk: read } }`,
      'p.yaml',
      lock,
    ).tool('s__Send_Mail');
  expect([toolIn('s__*'), toolIn('s__Send_Mail').run.definition.name]).toEqual([undefined, 'Send Mail']);
});
