import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '..');

const pnpm = 'pnpm@12.30.1';

/** Installs the workspace unless this lockfile is already installed. Needs nothing but Node. */
export function install() {
  const stampFile = join(root, 'node_modules', '.secondkey-lockfile');
  const stamp = createHash('sha256')
    .update(readFileSync(join(root, 'pnpm-lock.yaml')))
    .digest('hex');
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return;

  console.error('Installing dependencies…');
  const { status } = spawnSync(`npx --yes ${pnpm} install --frozen-lockfile --ignore-scripts`, {
    cwd: root,
    shell: true,
    // Standard output belongs to the command that follows, which may be piped.
    stdio: ['ignore', process.stderr, process.stderr],
  });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stampFile, stamp);
}
