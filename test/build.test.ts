import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { transformSync } from 'esbuild';
import { expect, it } from 'vitest';
import { withSharedShapes } from '../scripts/shapes.js';
import { todaysBundle } from './support/cli.ts';

/** esbuild takes a spread of nothing out of an object, so one that is left is inside a string. */
const hasChangedText = (code) => transformSync(code, { minifySyntax: true }).code.includes('...null');

it('adds its spreads of nothing to objects, and to no text', () => {
  expect(hasChangedText(withSharedShapes('use("{ ...a, b }")'))).toBe(true);
  const folder = join(dirname(todaysBundle), 'chunks');
  const changed = readdirSync(folder).filter((name) => {
    const code = readFileSync(join(folder, name), 'utf8');
    return code.includes('...null') && hasChangedText(code);
  });
  expect(changed).toEqual([]);
});
