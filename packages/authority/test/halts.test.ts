import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isHaltedBy, matchesPattern } from '../src/grant.ts';

const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });

it('a pattern matches what the same regular expression does', () => {
  const agrees = fc.property(textOf('a', 'b', '.', '*'), textOf('a', 'b', '.'), (pattern, name) => {
    const expression = new RegExp(`^${pattern.replaceAll('.', '\\.').replaceAll('*', '.*')}$`);
    expect(matchesPattern(pattern, name)).toBe(expression.test(name));
  });
  fc.assert(agrees, { seed: 1, numRuns: 5000 });
});

it.each([
  [{ tool: 'files__*' }, true],
  [{ tool: 'files__' }, false],
  [{ tool: 'Files__*' }, false],
  [{ agent: 'SUPPORT-*' }, true],
  [{ tool: '*', agent: 'billing-*' }, false],
  [{ tenant: 'other' }, false],
])('a halt on %o covers the call: %s', (scope, isCovered) => {
  const call = { tenant: 'shop', tool: 'files__write', agent: 'Support-bot' };
  expect(isHaltedBy({ tenant: 'shop', tool: null, agent: null, ...scope }, call)).toBe(isCovered);
});

it('a halt on some tools does not cover a call whose tool is erased', () => {
  const call = { tenant: 'shop', tool: undefined, agent: 'bot' };
  expect(['files__*', null].map((tool) => isHaltedBy({ tenant: 'shop', tool, agent: null }, call))).toEqual([
    false,
    true,
  ]);
});
