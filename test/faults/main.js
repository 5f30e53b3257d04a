// `npm run faults`. Node 20 cannot import TypeScript, so the command is bundled first.
import { install, root } from '../../scripts/install.js';

install();
await import('../../scripts/build.js');
const { build } = await import('esbuild');
await build({
  absWorkingDir: root,
  entryPoints: ['test/faults/command.ts'],
  outfile: 'node_modules/.cache/secondkey/faults.mjs',
  tsconfig: 'tsconfig.base.json',
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
});
process.chdir(root);
await import('../../node_modules/.cache/secondkey/faults.mjs');
