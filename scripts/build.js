import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { buildConsole } from './build-console.js';
import { root } from './install.js';

const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

const { outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: { secondkey: 'packages/cli/src/main.ts', 'audit-worker': 'packages/evidence/src/worker.ts' },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  tsconfig: 'tsconfig.base.json',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: Object.keys(dependencies),
  loader: { '.yaml': 'text' },
  write: false,
});

// Services may be running from `dist`, so a file is replaced whole or not at all, chunks first.
const isChunk = (file) => Number(dirname(file.path).endsWith('chunks'));
const files = [...outputFiles.toSorted((a, b) => isChunk(b) - isChunk(a)), ...(await buildConsole())];
for (const { path, text } of files) {
  if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  renameSync(`${path}.${process.pid}`, path);
}
