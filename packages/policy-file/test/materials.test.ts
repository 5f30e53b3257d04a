import { expect, it } from 'vitest';
import { uriProblem } from '../src/materials.ts';

it.each(['file:///notes/../keys', 'file:///notes/%2E%2e/keys', 'doc:../keys', 'doc://read?path=../keys'])(
  'refuses %s, which a server could resolve to another resource',
  (uri) => expect(uriProblem(uri, new Set())).toContain('no . or .. segment'),
);

it.each(['file:///notes/.plan', 'doc:..more', 'git://log?range=a..b'])('takes %s', (uri) =>
  expect(uriProblem(uri, new Set())).toBeUndefined(),
);
