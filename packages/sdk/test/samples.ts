import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';

const root = join(import.meta.dirname, '../../..');
const { dependencies, devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** The code blocks, in order, of a page or of one of its sections, such as `docs/integrations/typescript.md#LangChain`. */
export function samples(place, language = 'ts') {
  const [page, heading] = place.split('#');
  const whole = readFileSync(join(root, page), 'utf8');
  const text = heading ? whole.split(/^##+ /m).find((part) => part.startsWith(`${heading}\n`)) : whole;
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code);
}

/** Makes TypeScript into one file that Node runs, with `secondkey/sdk...` taken from the source. */
export async function compile(code, { resolveDir = import.meta.dirname, alias = {} } = {}) {
  // Under node_modules, so that the file finds the installed packages.
  const cache = join(root, 'node_modules/.cache');
  mkdirSync(cache, { recursive: true });
  const outfile = join(mkdtempSync(join(cache, 'sample-')), 'sample.mjs');
  const toSource = ({ path }) => ({
    path: join(root, 'packages/sdk/src', `${path.split('/')[2] ?? 'index'}.ts`),
  });
  await build({
    stdin: { contents: code, loader: 'ts', resolveDir },
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    alias,
    external: Object.keys({ ...dependencies, ...devDependencies }),
    plugins: [{ name: 'sdk', setup: (plugin) => plugin.onResolve({ filter: /^secondkey\/sdk/ }, toSource) }],
  });
  return { file: outfile, remove: () => rmSync(dirname(outfile), { recursive: true }) };
}

/** Runs code in a process of its own, which has only `env`, and gives what it printed. */
export async function runSample(code, env, options = {}) {
  const { file, remove } = await compile(code, options);
  try {
    return (await promisify(execFile)(process.execPath, [file], { env, timeout: 60_000 })).stdout;
  } finally {
    remove();
  }
}
