import { expect, it } from 'vitest';
import { parsePolicy, pin } from '../src/index.ts';
import { judge, policyWith } from './support.ts';

const self = { $ref: '#' };

it.each([
  self,
  { allOf: [self] },
  { anyOf: [{ required: ['a'] }, self] },
  { if: { required: ['a'] }, else: { not: self } },
  { dependentSchemas: { a: self } },
  { dependencies: { a: self, b: ['a'] } },
  { allOf: [{ $recursiveRef: '#' }] },
  { $dynamicAnchor: 'a', oneOf: [{ $dynamicRef: '#a' }] },
  { properties: { a: { $anchor: 'a', allOf: [{ $ref: '#a' }] } } },
  { properties: { 'a/ b': { allOf: [{ $ref: '#/properties/a~1%20b' }] } } },
  { $id: 'https://a.example/a', $ref: 'b', $defs: { b: { $id: 'b', allOf: [{ $ref: 'a' }] } } },
  { items: { $ref: '#/$defs/a' }, $defs: { a: { $ref: '#/$defs/b' }, b: { $ref: '#/$defs/a' } } },
])('refuses %j at load, in a policy and in a lock file', (args) => {
  const cause = 'leads back to itself';
  expect(() => policyWith({ args })).toThrow(new RegExp(`policy.yaml:1: tools.t.args.*${cause}`));
  const definition = { name: 't', inputSchema: args };
  const lock = JSON.stringify({ version: 1, servers: { s: [definition] } });
  const policy = 'version: 1\nservers: { s: { command: s } }\ntools: {}';
  expect(() => parsePolicy(policy, 'p.yaml', lock)).toThrow(new RegExp(`p.lock.json: .*"t".*${cause}`));
  expect(() => pin(definition)).toThrow(cause);
});

it.each([
  { properties: { a: self } },
  { additionalProperties: { anyOf: [{ type: 'number' }, self] } },
  { allOf: [{ $ref: '#/$defs/a' }, { $ref: '#/$defs/a' }], $defs: { a: { type: 'object' } } },
  { $defs: { unused: { allOf: [{ $ref: '#/$defs/unused' }] } } },
])('takes %j, whose check ends', (args) => {
  expect(judge({ args }, { a: { a: {} } }).code).toBeNull();
});
