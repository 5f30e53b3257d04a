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
  await expect(read('a: [')).rejects.toThrow('neither JSON nor YAML');
});
