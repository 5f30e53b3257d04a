import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { expectCheaperThan, expectLinear, unhurried } from '../../../test/support/cost.ts';
import { matcherOf, parsePolicy } from '../src/index.ts';
import { evaluate, payload, policyWith } from './support.ts';

const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n');

it.each([
  ['keys', 16_000, 'tools: {}\nconstants:', (n) => `  k${n}: 1`],
  ['aliases', 4000, 'tools: {}\nconstants:\n  a:', (n) => `  - &a${n} [1]\n  - &b${n} [*a${n}]\n  - *b${n}`],
  ['patterns', 2400, 'tools:', (n) => `  t${n}: { risk: read, run: agent }\n  "*p${n}*": {}`],
])('loads thousands of %s in linear time', (_, count, head, line) =>
  expectLinear(count, (size) => {
    const text = `version: 1\n${head}\n${lines(size, line)}`;
    return () => parsePolicy(text, 'p.yaml');
  }),
);

it('refuses a schema that would take too long to compile', () => {
  const properties = Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`p${n}`, {}]));
  expect(() => policyWith({ args: { properties } })).toThrow('over 5000 schemas');
});

it('finds the entries that a regular expression would, in their order', () => {
  const text = (...units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 5 });
  const property = fc.property(fc.array(text('a', 'b', '*')), text('a', 'b'), (keys, name) => {
    const entries = keys.map((key) => ({ key }));
    const expected = entries.filter(({ key }) => new RegExp(`^${key.replaceAll('*', '.*')}$`).test(name));
    expect(matcherOf(entries)(name)).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

const coding = parsePolicy(
  readFileSync(new URL('../../../examples/coding-agents.yaml', import.meta.url), 'utf8'),
  'p.yaml',
);
const judged = (command) =>
  evaluate(coding, payload('Bash', { command }, { workspace: '/w', runId: 'r' }), null, {});
const words = (count, word) => lines(count, word).replaceAll('\n', ' ');

it('finds the one secret among 4,000 rows of a here-document, quickly', async () => {
  const rows = lines(4000, (n) => `("user${n}@example.com", "1.50"),`);
  const command = (last) => `python3 - <<'EOF'\n${rows}\nopen("${last}")\nEOF`;
  expect(unhurried(() => judged(command('.env'))).verdict).toBe('block');
  await expectCheaperThan(1000, () => judged(command('a.txt')));
});

it.each([
  ['wildcards', `cat ${words(4000, (n) => `*${n}*/${'*a'.repeat(100)}*`)}`],
  ['operands', `sed -i s/a/b/ ${words(4000, () => 'a')}`],
  ['filters', `find ${words(1000, () => 'a')} -name a ${words(600, (n) => `-o -name ${n}`)}`],
  ['placeholders', `find ${'a'.repeat(4000)} -exec cat ${'{}'.repeat(5000)} +`],
  ['digits', `${'1'.repeat(16_000)}x`],
  ['substitutions', `echo ${'`a`'.repeat(600_000)}`],
])('judges a command with very many %s quickly', (_, command) =>
  expectCheaperThan(2000, () => expect(judged(command).verdict).toBe('ask')),
);

it('counts the paths behind links as work', async () => {
  const links = Object.fromEntries(Array.from({ length: 64 }, (_, n) => [`/w${'/.'.repeat(n)}`, `/x${n}`]));
  const call = payload('Bash', { command: `cat ${words(4000, (n) => `a${n}`)}` }, { workspace: '/w', links });
  await expectCheaperThan(1000, () => evaluate(coding, call, null, {}));
});
