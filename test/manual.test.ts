import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { runCli } from './support/index.ts';

const root = join(import.meta.dirname, '..');
const pages = [
  'README.md',
  ...readdirSync(join(root, 'docs'), { recursive: true, encoding: 'utf8' }).map((name) => `docs/${name}`),
]
  .filter((name) => name.endsWith('.md'))
  .map((name) => ({ name, text: readFileSync(join(root, name), 'utf8') }));

/** As GitHub makes them. */
const anchorsOf = (text) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

it('links only to files and headings that are there', () => {
  const broken = pages.flatMap(({ name, text }) =>
    [...text.matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(name), path) : name;
      const page = pages.find((each) => each.name === target);
      const isThere = existsSync(join(root, target)) && (!anchor || anchorsOf(page.text).includes(anchor));
      return isThere ? [] : `${name} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

it('shows only commands and options that the CLI has', async () => {
  const lines = pages.flatMap(({ text }) => [
    ...text.matchAll(/^(?:\$ |npx )?secondkey (?:--dotenv \S+ )?([a-z]+(?: [a-z][a-z-]+(?!\S))?)([^#\n]*)/gm),
  ]);
  expect(lines.length).toBeGreaterThan(30);
  const helps = new Map();
  for (const [line, command, rest] of lines) {
    if (!helps.has(command))
      helps.set(command, (await runCli([...command.split(' '), '--help'], {}, root)).stdout);
    for (const word of [`Usage: secondkey ${command}`, ...(rest.match(/--[a-z-]+/g) ?? [])])
      expect(helps.get(command), line).toContain(word);
  }
});
