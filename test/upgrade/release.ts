import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';

const root = join(import.meta.dirname, '../..');
const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'secondkey/releases');

/** Each release, built. They are outside the checkout, so that they cannot find today's dependencies. */
export const releases = {
  first: join(cache, '80dcd154815864ebd5494a9a749c8d544f3b651d'),
  second: join(cache, 'f133756cbaeb37eac76a0a9288b6238bf641a10d'),
};

export const bundleOf = (release: string) => join(release, 'dist/secondkey.js');

export function setup(): void {
  for (const release of Object.values(releases)) build(release);
}

/** Builds a release from git with its own lockfile, unless an earlier run has. */
export function build(release: string): void {
  const commit = basename(release);
  if (existsSync(release)) return;
  if (spawnSync('git', ['cat-file', '-e', `${commit}^{commit}`], { cwd: root }).status !== 0) {
    throw new Error(
      `The upgrade test builds commit ${commit} from git, and this copy does not have it. ` +
        'Use a full clone, or run `git fetch --unshallow` in a shallow one.',
    );
  }

  mkdirSync(cache, { recursive: true });
  const draft = mkdtempSync(join(cache, 'draft-'));
  const run = (cwd: string, program: string, ...args: string[]) =>
    execFileSync(program, args, { cwd, stdio: 'inherit' });
  try {
    run(root, 'git', 'archive', `--output=${join(draft, 'source.tar')}`, commit);
    run(draft, 'tar', '-xf', 'source.tar');
    run(draft, process.execPath, '--eval', "import('./scripts/install.js').then(({ install }) => install())");
    run(draft, process.execPath, 'scripts/build-package.js');
    if (!existsSync(release)) renameSync(draft, release);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
