import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { buildConsole } from './build-console.js';
import { root } from './install.js';
import { withSharedShapes } from './shapes.js';

const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

const shared = {
  absWorkingDir: root,
  outdir: 'dist',
  tsconfig: 'tsconfig.base.json',
  bundle: true,
  platform: 'node',
  target: 'node20',
  write: false,
};

// A host starts the hook twice for each call, and Node starts quickest on CommonJS.
const forHook = {
  ...shared,
  outExtension: { '.js': '.cjs' },
  format: 'cjs',
  supported: { 'dynamic-import': false },
};
const hook = await build({
  ...forHook,
  entryPoints: { 'hook-code': 'packages/cli/src/hook/main.ts' },
  inject: ['packages/cli/src/hook/clock.ts'],
});
const hookHash = createHash('sha256').update(hook.outputFiles[0].contents).digest('hex');

const bundles = await Promise.all([
  build({
    ...shared,
    entryPoints: {
      secondkey: 'packages/cli/src/main.ts',
      'audit-worker': 'packages/verifier/src/evidence/worker.ts',
    },
    chunkNames: 'chunks/[name]-[hash]',
    splitting: true,
    format: 'esm',
    external: Object.keys(dependencies),
    loader: { '.yaml': 'text' },
  }),
  build({
    ...forHook,
    entryPoints: { 'secondkey-hook': 'packages/cli/src/hook/start.ts' },
    define: { HOOK_HASH: JSON.stringify(hookHash) },
  }),
]);
const outputFiles = [hook, ...bundles]
  .flatMap((bundle) => bundle.outputFiles)
  .map(({ path, text }) => ({ path, text: path.endsWith('.js') ? withSharedShapes(text) : text }));

// Services may be running from `dist`, so a file is replaced whole or not at all, chunks first.
const isChunk = (file) => Number(dirname(file.path).endsWith('chunks'));
const files = [...outputFiles.toSorted((a, b) => isChunk(b) - isChunk(a)), ...(await buildConsole())];
for (const { path, text } of files) {
  if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  renameSync(`${path}.${process.pid}`, path);
}
