import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { build } from 'esbuild';
import { root } from './install.js';

const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));
const { exports, dependencies, peerDependencies } = readJson('packages/sdk/package.json');
const { paths } = readJson('tsconfig.base.json').compilerOptions;
const entries = Object.values(exports).map((file) => `packages/sdk/src/${basename(file, '.js')}.ts`);

/** Writes each of the SDK's entries to `outdir`, as JavaScript and declarations. */
export async function buildSdk(outdir) {
  rmSync(outdir, { recursive: true, force: true });
  await build({
    absWorkingDir: root,
    entryPoints: entries,
    outdir,
    chunkNames: 'chunks/[name]-[hash]',
    tsconfig: 'tsconfig.base.json',
    bundle: true,
    // One copy of each class, so that `instanceof` holds across entries.
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: Object.keys({ ...dependencies, ...peerDependencies }),
  });

  // Inside the checkout, where tsc can find the installed types.
  const emitted = mkdtempSync(join(root, 'node_modules', '.secondkey-types-'));
  try {
    emitDeclarations(emitted);
    copyDeclarations(emitted, join(outdir, 'types'));
  } finally {
    rmSync(emitted, { recursive: true });
  }
  for (const entry of entries) {
    const text = `export * from './types/${entry.replace(/ts$/, 'js')}';\n`;
    writeFileSync(join(outdir, `${basename(entry, '.ts')}.d.ts`), text);
  }
}

function emitDeclarations(outDir) {
  const project = {
    extends: join(root, 'tsconfig.base.json'),
    files: entries.map((entry) => join(root, entry)),
    // No check: an install from git has no lockfile, and a dependency's newer types must not stop it.
    compilerOptions: {
      noCheck: true,
      noEmit: false,
      declaration: true,
      emitDeclarationOnly: true,
      rootDir: root,
      outDir,
    },
  };
  writeFileSync(join(outDir, 'tsconfig.json'), JSON.stringify(project));
  // Standard output belongs to `npm pack`, which prints the tarball's name there.
  execFileSync(process.execPath, [join(root, 'node_modules/typescript/bin/tsc'), '-p', outDir], {
    stdio: ['ignore', process.stderr, process.stderr],
  });
}

const specifier = /(?<=(?:from |import[ (])["'])(?:\.\.?\/|@secondkey\/)[^"']+/g;

/** Copies what the entries refer to. The workspace's packages are not installed, so their names become paths. */
function copyDeclarations(from, to) {
  const sources = new Set(entries);
  for (const source of sources) {
    const folder = posix.dirname(source);
    const file = source.replace(/ts$/, 'd.ts');
    const text = readFileSync(join(from, file), 'utf8').replace(specifier, (name) => {
      const target = name in paths ? posix.normalize(paths[name][0]) : posix.join(folder, name);
      sources.add(target);
      return `./${posix.relative(folder, target).replace(/ts$/, 'js')}`;
    });
    mkdirSync(dirname(join(to, file)), { recursive: true });
    writeFileSync(join(to, file), text);
  }
}
