import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applySettings } from '../src/client/json-input.ts';
import { readEnvFile, writeEnvFile } from '../src/env-file.ts';
import { shellLine } from '../src/invocation.ts';
import { quoted, quotedJson, safeJson } from '../src/terminal/text.ts';
import { tempDir } from './cli.ts';

const seeded = { seed: 1 };
const awkward = fc.constantFrom(
  '\n',
  '\r',
  '\\',
  'n',
  ' ',
  '\u001B',
  '\u200B',
  '\u202E',
  '\u2028',
  '\u{E0041}',
);
const text = fc.string({
  unit: fc.oneof(awkward, fc.string({ unit: 'binary', maxLength: 1 })),
  size: 'medium',
});

test('quoted text never starts a line, overflows one or hides a character', () => {
  fc.assert(
    fc.property(text, fc.integer({ min: 10, max: 80 }), (value, columns) => {
      for (const line of [...quoted(value, columns), ...quotedJson({ [value]: value }, columns)]) {
        expect(line).toMatch(/^ {2}[│┆] [^\p{C}\p{Zl}\p{Zp}]*$/u);
        expect(line.length).toBeLessThanOrEqual(columns);
      }
    }),
    seeded,
  );
});

test('a character and the spelling of its escape look different', () => {
  expect(quotedJson('\u200B')).not.toEqual(quotedJson('\\u200B'));
  expect(quotedJson('a\\nb')).toHaveLength(1);
});

test('JSON output hides nothing and parses to the same value', () => {
  fc.assert(
    fc.property(text, (value) => {
      expect(JSON.parse(safeJson(value))).toBe(value);
      expect(safeJson(value)).not.toMatch(/\p{C}/u);
    }),
    seeded,
  );
});

test('--set keeps text as text, and refuses what it would have to guess', () => {
  const args = { orderId: 'A-1', amount: 42 };
  expect(applySettings(args, ['orderId=1001', 'amount=19.99'])).toEqual({ orderId: '1001', amount: 19.99 });
  expect(() => applySettings(args, ['amount=19,99'])).toThrow('--set amount');
  expect(() => applySettings(args, ['amuont=1'])).toThrow('no such argument');
});

test.each(['a+b/c=', '/a b/#c', "/the shop's", '$HOME `id` "x" \\n', ''])(
  '%j means the same in an env file, in a shell and in a printed command',
  (value) => {
    const file = join(tempDir(), 'env');
    const sh = (line) => execFileSync('sh', ['-c', line], { encoding: 'utf8' });
    writeEnvFile(file, { VALUE: value, NEXT: 'x' });
    expect(readEnvFile(file)).toEqual({ VALUE: value, NEXT: 'x' });
    expect(sh(`. ${file}; printf %s "$VALUE"`)).toBe(value);
    expect(sh(shellLine('printf', '%s', value))).toBe(value);
  },
);
