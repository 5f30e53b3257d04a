// Runs a TypeScript program of the checkout: `node scripts/run-source.js FILE [ARGS]`. Node 20 cannot import
// one, so it is bundled first, to a folder as deep as test/support, whose paths are relative.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { install, root } from './install.js';

install();
await import('./build.js');
const { build } = await import('esbuild');
const [entry] = process.argv.splice(2, 1);
const outfile = join(root, 'node_modules/.cache', `${entry.replaceAll('/', '-')}.mjs`);
await build({
  absWorkingDir: root,
  entryPoints: [entry],
  outfile,
  tsconfig: 'tsconfig.base.json',
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
});
process.chdir(root);
await import(pathToFileURL(outfile).href);
