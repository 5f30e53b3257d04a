import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './install.js';

const inputs = [
  'pnpm-lock.yaml',
  'scripts/build-console.js',
  'packages/protocol/src',
  ...['src', 'index.html', 'tsconfig.json', 'vite.config.js'].map((name) => `packages/console/${name}`),
];

function filesIn(path) {
  if (!statSync(join(root, path)).isDirectory()) return [path];
  return readdirSync(join(root, path))
    .sort()
    .flatMap((name) => filesIn(`${path}/${name}`));
}

function hashInputs() {
  const hash = createHash('sha256');
  for (const path of inputs.flatMap(filesIn)) hash.update(`${path}\0`).update(readFileSync(join(root, path)));
  return hash.digest('hex');
}

/** The console's files in the order to write them, or none if `dist` holds a build of these inputs. */
export async function buildConsole() {
  const page = join(root, 'dist/console/index.html');
  const stamp = `<!-- ${hashInputs()} -->\n`;
  if (existsSync(page) && readFileSync(page, 'utf8').endsWith(stamp)) return [];

  // Vite sets NODE_ENV, and the CLI goes on to run in this process.
  const { NODE_ENV } = process.env;
  const { build } = await import('vite');
  const { output } = await build({
    root: join(root, 'packages/console'),
    configLoader: 'native',
    logLevel: 'error',
    build: { write: false },
  });
  if (NODE_ENV === undefined) delete process.env.NODE_ENV;

  const files = output.map(({ fileName, code, source }) => ({
    path: join(root, 'dist/console', fileName),
    text: Buffer.from(code ?? source).toString(),
  }));
  const { text } = files.find(({ path }) => path === page);
  return [...files.filter(({ path }) => path !== page), { path: page, text: text + stamp }];
}
