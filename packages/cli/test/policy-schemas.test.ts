import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml } from '@secondkey/config/files';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { editorSchemas } from '../src/policy/schemas.ts';
import { root } from './cli.ts';

const read = (path) => readFileSync(join(root, path), 'utf8');
const ajv = new Ajv({ validateFormats: false });

function faultsOf(path, text = read(path)) {
  const validate = ajv.compile(
    editorSchemas[path.endsWith('.test.yaml') ? 'policy-tests.json' : 'policy.json'],
  );
  return validate(parseYaml(text, path).value) ? [] : validate.errors;
}

test.each(Object.keys(editorSchemas))('schemas/%s is what `npm run schemas` writes', (name) => {
  expect(JSON.parse(read(`schemas/${name}`))).toEqual(editorSchemas[name]);
});

const examples = readdirSync(join(root, 'examples'))
  .map((name) => `examples/${name}`)
  .filter((path) => path.endsWith('.yaml') && /^(tools|cases):/m.test(read(path)));

test.each([...examples, 'packages/cli/src/init/starter.yaml'])('an editor accepts %s', (path) => {
  expect(faultsOf(path)).toEqual([]);
});

test.each([
  ['refunds.yaml', 'defaults'],
  ['refunds.yaml', 'summary'],
  ['refunds.yaml', 'when'],
  ['refunds.yaml', 'pick'],
  ['refunds.yaml', 'timeout'],
  ['refunds.test.yaml', 'facts'],
  ['refunds.test.yaml', 'reviewers'],
])('an editor marks, in %s, a misspelt %s', (name, key) => {
  const path = `examples/${name}`;
  expect(faultsOf(path, read(path).replace(`${key}:`, `${key}x:`))).toContainEqual(
    expect.objectContaining({ params: { additionalProperty: `${key}x` } }),
  );
});
