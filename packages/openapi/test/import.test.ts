import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { evaluate, parsePolicy, requestFor, warningsOf } from '@secondkey/policy-file';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { payload } from '../../policy-file/test/support.ts';
import { importPolicy, readDescription } from '../src/index.ts';

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const taking = (schema) => ({
  operationId: 't',
  requestBody: { required: true, content: { 'application/json': { schema } } },
});

function imported(paths, more = {}, only = []) {
  const result = importPolicy({ openapi: '3.1.0', info: { title: 'Acme API' }, paths, ...more }, only);
  if (result.tools.length === 0) return result;
  const policy = parsePolicy(result.policy, 'p.yaml');
  expect(warningsOf(policy, 'p.yaml')).toEqual([]);
  const fits = (body) => evaluate(policy, payload('t', { body }), null, {}, 0).code === null;
  return { ...result, written: parse(result.policy), loaded: policy, fits };
}

it('makes only a GET a read, and leaves out no more than it must', () => {
  const { written, leftOut } = imported({
    '/a': { get: {}, post: {}, head: {}, put: taking(ref('Gone')) },
    '/b': { $ref: '#/nowhere' },
  });
  expect(Object.entries(written.tools).map(([name, { risk }]) => `${name} ${risk}`)).toEqual([
    'get_a read',
    'post_a write',
  ]);
  expect(leftOut.map(({ reason }) => reason)).toEqual(
    [/nowhere/, /Gone/, /HEAD/].map((words) => expect.stringMatching(words)),
  );
});

it.each([['pets/*'], ['PETS_LIST'], ['animals'], ['/pets*'], ['GET /pets']])('chooses by %s', (pattern) => {
  const paths = { '/pets': { get: { operationId: 'pets/list', tags: ['Animals'] } }, '/users': { get: {} } };
  expect(imported(paths, {}, [pattern]).tools).toEqual(['pets_list']);
});

it('keeps a schema that holds itself', () => {
  const Node = {
    type: 'object',
    required: ['name'],
    properties: { name: { type: 'string' }, children: { items: ref('Node') } },
  };
  const { fits } = imported({ '/a': { post: taking(ref('Node')) } }, { components: { schemas: { Node } } });
  expect(
    [
      { name: 'a', children: [{ name: 'b' }] },
      { name: 'a', children: [{}] },
    ].map(fits),
  ).toEqual([true, false]);
});

it('tells alternatives apart by their discriminator', () => {
  const schemas = {
    Cat: { properties: { lives: { maximum: 9 } } },
    Dog: { properties: { lives: { maximum: 1 } } },
  };
  const pet = {
    oneOf: [ref('Cat'), ref('Dog')],
    discriminator: { propertyName: 'kind', mapping: { cat: 'Cat', dog: ref('Dog').$ref } },
  };
  const { fits, warnings } = imported({ '/a': { post: taking(pet) } }, { components: { schemas } });
  expect([{ kind: 'cat', lives: 1 }, { kind: 'dog', lives: 9 }, { kind: 'cow' }].map(fits)).toEqual([
    true,
    false,
    false,
  ]);
  expect(warnings).toEqual([]);
});

it('reads a bound that is in quotes', () => {
  expect([5, 6].map(imported({ '/a': { post: taking({ maximum: '5' }) } }).fits)).toEqual([true, false]);
});

it('warns of what it does not check', () => {
  expect(imported({ '/a': { post: taking({ format: 'iban' }) } }).warnings).toEqual([
    't: not checked: the format "iban"',
  ]);
});

it.each([
  [{ type: 'http', scheme: 'Bearer' }, { headers: { Authorization: 'Bearer ${ACME_TOKEN}' } }],
  [
    { type: 'http', scheme: 'basic' },
    { basic: { username: '${ACME_USERNAME}', password: '${ACME_PASSWORD}' } },
  ],
  [{ type: 'apiKey', in: 'query', name: 'key' }, { query: { key: '${ACME_KEY}' } }],
  [{ type: 'mutualTLS' }, { tls: { cert: '${ACME_CERT}', key: '${ACME_CERT_KEY}' } }],
])('turns %j into variables', (own, credentials) => {
  const { written } = imported(
    { '/a': { get: {} } },
    { security: [{ own: [] }], components: { securitySchemes: { own } } },
  );
  expect(written.credentials).toEqual({ own: credentials });
});

it('gives a job to a 201 that names one', () => {
  const responses = { 201: { headers: { 'Azure-AsyncOperation': { schema: { type: 'string' } } } } };
  expect(imported({ '/a': { put: { responses } } }).written.tools.put_a.run.http.job).toEqual({});
});

it('finds the job of a 202 that has only an id', () => {
  const responses = { 202: { content: { 'application/json': { schema: { properties: { jobId: {} } } } } } };
  const { written } = imported({ '/a': { post: { responses } }, '/jobs/{id}': { get: {} } });
  expect(written.tools.post_a.run.http.job).toEqual({
    url: '${ACME_URL}/jobs/{job}',
    with: { job: 'response.body.jobId' },
  });
});

it("sends any parameter under its own name, and reads no variable that the document's text names", () => {
  const names = fc.oneof(
    fc.string({ minLength: 1 }).filter((name) => !name.endsWith('?')),
    fc.constantFrom('in', '$top', 'filter[a]', 'body', '${HOME}'),
  );
  fc.assert(
    fc.property(names, (name) => {
      const get = { operationId: 't', summary: '${HOME}\n#', parameters: [{ name, in: 'query' }] };
      const tool = imported({ '/${HOME}': { get } }).loaded.tool('t');
      const args = Object.fromEntries(Object.keys(tool.args.properties).map((each) => [each, 'v']));
      const url = new URL(
        requestFor(tool.run, payload('t', args), { ACME_URL: 'http://127.0.0.1', HOME: 'secret' }).url,
      );
      expect([url.pathname, ...url.searchParams]).toEqual(['/%24v', [name, 'v']]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

it('follows a reference to another file, fetches no URL, and names a wrong kind of file', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'secondkey-open api-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const read = (text) => (writeFileSync(join(dir, 'api.yaml'), text), readDescription(join(dir, 'api.yaml')));
  writeFileSync(join(dir, 'a.yaml'), 'get: {}');
  const pathsFrom = async ($ref) =>
    importPolicy((await read(`\uFEFFopenapi: 3.0.0\r\npaths: { /a: { $ref: "${$ref}" } }`)).description);
  expect((await pathsFrom('./a.yaml')).tools).toEqual(['get_a']);
  expect((await pathsFrom('http://127.0.0.1:1/a.yaml')).leftOut).toHaveLength(1);
  await expect(read('swagger: "2.0"')).rejects.toThrow('Swagger 2.0');
  await expect(read('a:\u00a01\nb: 2')).rejects.toThrow('no-break space');
  await expect(read('a: [')).rejects.toThrow('cannot be read as JSON or YAML');
});

const requestOf = ({ loaded }, args) => {
  const call = payload('t', args);
  const { code, reason } = evaluate(loaded, call, null, {}, 0);
  return code ? { reason } : requestFor(loaded.tool('t').run, call, { ACME_URL: 'http://127.0.0.1' });
};
const orNull = (schema) => ({ anyOf: [schema, { type: 'null' }] });
const texts = { type: 'array', items: { type: 'string' } };
const point = { type: 'object', properties: { x: {}, y: {} } };
const form = (schema, encoding) => ({
  operationId: 't',
  requestBody: { content: { 'application/x-www-form-urlencoded': { schema, encoding } } },
});

it('sends an optional parameter that is null as it would one that is absent', () => {
  const parameters = [
    { name: 'limit', in: 'query', schema: orNull({ type: 'integer' }) },
    { name: 'tags', in: 'query', explode: false, schema: orNull(texts) },
    { name: 'at', in: 'query', schema: { ...point, type: ['object', 'null'] } },
    { name: 'near', in: 'query', style: 'deepObject', schema: orNull(point) },
    { name: 'trace', in: 'header', schema: orNull({ type: 'string' }) },
  ];
  const api = imported({ '/a': { post: { ...form(orNull(point)), parameters } } });
  const plane = fc.record(
    { x: fc.constantFrom(0, null), y: fc.constantFrom('', null) },
    { requiredKeys: [] },
  );
  const fields = { limit: fc.nat(), tags: fc.constant(['a']), trace: fc.constant('t') };
  const given = Object.entries({ ...fields, at: plane, near: plane, body: plane });
  const calls = fc.record(
    Object.fromEntries(given.map(([name, each]) => [name, fc.option(each, { freq: 2 })])),
  );
  fc.assert(
    fc.property(calls, (args) => {
      const absent = JSON.parse(JSON.stringify(args, (_, value) => value ?? undefined));
      expect(requestOf(api, args)).toEqual({ ...requestOf(api, absent), method: 'POST' });
    }),
    { seed: 1, numRuns: 60 },
  );
});

it.each([
  [undefined, texts, ['a', 'b'], 'f=a&f=b'],
  [{ explode: false }, texts, ['a&', 'b'], 'f=a%26,b'],
  [{ explode: false }, texts, [], ''],
  [{ explode: false }, point, { x: 1, y: 2 }, 'f=x,1,y,2'],
  [{ explode: true }, point, { x: 1, y: 2 }, 'x=1&y=2'],
  [{ style: 'spaceDelimited' }, texts, ['a', 'b'], 'f=a%20b'],
  [{ style: 'pipeDelimited' }, texts, ['a', 'b'], 'f=a%7Cb'],
  [{ style: 'pipeDelimited', explode: true }, texts, ['a', 'b'], 'f=a&f=b'],
  [{ style: 'deepObject' }, texts, ['a'], 'f%5B0%5D=a'],
  [{ contentType: 'application/json' }, texts, ['a'], 'f=%5B%22a%22%5D'],
  [undefined, point, { x: null }, 'f=%7B%22x%22%3Anull%7D'],
])("encodes a form's field by %j, whatever its neighbour's style", (f, schema, value, sent) => {
  const post = form({ properties: { f: schema, g: point } }, { g: { style: 'deepObject' }, ...(f && { f }) });
  expect(requestOf(imported({ '/a': { post } }), { body: { f: value } }).body).toBe(sent);
});

it('blocks a value that the API would read as two, or as another field', () => {
  const post = {
    ...form(
      { properties: { f: texts, g: point, amount: {} } },
      { f: { explode: false }, g: { explode: true } },
    ),
    parameters: [{ name: 'q', in: 'query', explode: false, schema: texts }],
  };
  const api = imported({ '/a': { post } });
  expect(requestOf(api, { q: ['a,b'] }).reason).toContain('args.q.0 must match');
  expect(requestOf(api, { body: { f: ['a,b'] } }).reason).toContain('cannot hold ","');
  expect(requestOf(api, { body: { g: { amount: 9 } } }).reason).toContain('amount');
});

it.each([
  ['a mapping', 'oneOf', { Cat: ref('Cat').$ref, Dog: 'Dog' }],
  ['their names', 'oneOf', undefined],
  ['their names', 'anyOf', undefined],
])('checks alternatives that inherit from their parent, by %s in %s', (_, keyword, mapping) => {
  const schemas = {
    Pet: {
      required: ['kind', 'name'],
      properties: { kind: { type: 'string' }, friend: ref('Pet'), mother: ref('Cat') },
      [keyword]: [ref('Cat'), ref('Dog')],
      discriminator: { propertyName: 'kind', mapping },
    },
    Cat: { allOf: [ref('Pet'), { properties: { lives: { maximum: 9 } } }] },
    Tame: { allOf: [ref('Pet')], required: ['owner'] },
    Dog: { ...ref('Tame'), properties: { lives: { maximum: 1 } } },
  };
  const { fits, warnings } = imported({ '/a': { post: taking(ref('Pet')) } }, { components: { schemas } });
  const cat = { kind: 'Cat', name: 'a', lives: 9 };
  const dog = { kind: 'Dog', name: 'b', owner: 'c' };
  expect([cat, dog, { ...cat, friend: dog, mother: cat }].map(fits)).toEqual([true, true, true]);
  const wrong = [{ kind: 'Cat' }, { ...cat, lives: 10 }, { ...dog, lives: 9 }, { ...cat, kind: 'Cow' }];
  expect([...wrong, { ...cat, friend: wrong[2] }, { ...cat, mother: dog }].filter(fits)).toEqual([]);
  expect(warnings).toEqual([]);
});

it('leaves out an operation whose schema loops in any other way', () => {
  const schemas = { A: { allOf: [ref('B')] }, B: { not: ref('A') } };
  const { leftOut } = imported({ '/a': { post: taking(ref('A')) } }, { components: { schemas } });
  expect(leftOut[0].reason).toContain('leads back to itself');
});

function readFiles(files) {
  const dir = mkdtempSync(join(tmpdir(), 'secondkey-openapi-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text);
  return readDescription(join(dir, 'api.yaml'));
}

it('merges <<, in the document and in the files that it refers to', async () => {
  const base = 'x-base: &base { required: [n], properties: { n: { maximum: 5 } }, example: 2030-01-01 }\n';
  const paths = JSON.stringify({ '/a': { post: taking('HERE') } });
  for (const schema of ['{ <<: *base }', '{ $ref: "more.yml#/Sum" }']) {
    const { description } = await readFiles({
      'api.yaml': `openapi: 3.0.0\n${base}paths: ${paths.replace('"HERE"', schema)}`,
      'more.yml': `${base}Sum:\n  <<: [*base]`,
    });
    expect([{ n: 5 }, { n: 6 }, {}].map(imported(description.paths).fits)).toEqual([true, false, false]);
  }
});

it('refuses anchors that multiply or hold themselves', async () => {
  const doubling = Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
  const bomb = ['openapi: 3.0.0', 'a0: &a0 []', ...doubling].join('\n');
  await expect(readFiles({ 'api.yaml': bomb })).rejects.toThrow('aliases');
  await expect(readFiles({ 'api.yaml': 'openapi: 3.0.0\na: &a [*a]' })).rejects.toThrow('holds itself');
  const { warnings } = await readFiles({ 'api.yaml': 'openapi: 3.0.0\na: { $ref: b.yaml }', 'b.yaml': bomb });
  expect(warnings).toEqual([expect.stringContaining('aliases')]);
});
