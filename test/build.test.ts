import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { transformSync } from 'esbuild';
import { expect, it } from 'vitest';
import { withSharedShapes } from '../scripts/shapes.js';
import tsconfig from '../tsconfig.base.json' with { type: 'json' };
import { todaysBundle } from './support/cli.ts';

/** esbuild takes a spread of nothing out of an object, so one that is left is inside a string. */
const hasChangedText = (code) => transformSync(code, { minifySyntax: true }).code.includes('...null');

it('adds its spreads of nothing to objects, and to no text', () => {
  expect(hasChangedText(withSharedShapes('use("{ ...a, b }")'))).toBe(true);
  const folder = dirname(todaysBundle);
  const chunks = readdirSync(join(folder, 'chunks')).map((name) => join('chunks', name));
  const changed = ['secondkey.js', 'audit-worker.js', ...chunks].filter((name) => {
    const code = readFileSync(join(folder, name), 'utf8');
    return code.includes('...null') && hasChangedText(code);
  });
  expect(changed).toEqual([]);
});

// An install from git builds on npm's node_modules, which has no links to the workspace's packages.
it('finds every source that a package exports by its path', () => {
  const root = join(import.meta.dirname, '..');
  const exported = ['packages', 'services']
    .flatMap((parent) => readdirSync(join(root, parent)).map((name) => `${parent}/${name}`))
    .filter((folder) => existsSync(join(root, folder, 'package.json')))
    .flatMap((folder) => {
      const { name, exports = {} } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
      return Object.entries(typeof exports === 'string' ? { '.': exports } : exports)
        .filter(([, file]) => file.startsWith('./src/'))
        .map(([subpath, file]) => [join(name, subpath), [`./${join(folder, file)}`]]);
    });
  expect(exported.length).toBeGreaterThan(30);
  expect(tsconfig.compilerOptions.paths).toMatchObject(Object.fromEntries(exported));
});
