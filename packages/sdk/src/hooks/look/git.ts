// Asks git which files a command would show. It must run nothing that a repository's settings name, since
// nobody has approved the call yet. So it is never made to compare a file of the working tree.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { GitRead } from '@secondkey/protocol';
import { type Folders, orNothing, statOf } from './folders.ts';
import { CannotTell, under } from './globs.ts';
import type { Secrets } from './secrets.ts';

const outputBytesMax = 256 * 1024 * 1024;
const fileBytesMax = 16 * 1024 * 1024;
const linkMode = '120000';

const settings = ['core.fsmonitor=false', 'log.showSignature=false', 'diff.relative=false'];
const namesOnly = [
  '--name-only',
  '-z',
  '--no-renames',
  '--no-ext-diff',
  '--no-textconv',
  '--ignore-submodules',
];

export interface Reader {
  /** The real one. */
  workspace: string;
  secrets: Secrets;
  /** Each place where a search starts has notes of its own, so that a small search loads little. */
  notedFor(start: string): Folders;
  timeLeft(): number;
}

interface Tracked {
  path: string;
  isLink: boolean;
  hash: string;
}

/** Gives undefined if git refuses the words. */
async function git(reader: Reader, cwd: string, args: string[], env = {}): Promise<string | undefined> {
  const { execFile } = await import('node:child_process');
  const options = {
    cwd,
    env: { ...process.env, GIT_ALLOW_PROTOCOL: '', GIT_OPTIONAL_LOCKS: '0', ...env },
    timeout: Math.max(1, Math.ceil(reader.timeLeft())),
    maxBuffer: outputBytesMax,
  };
  return new Promise((done, fail) => {
    execFile('git', [...settings.flatMap((each) => ['-c', each]), ...args], options, (error, output) => {
      if (error && typeof error.code !== 'number') fail(new CannotTell());
      else done(error ? undefined : output);
    }).stdin?.end();
  });
}

function required(output: string | undefined): string {
  if (output === undefined) throw new CannotTell();
  return output;
}

function topOf(folder: string): string | undefined {
  if (statOf(under(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : topOf(dirname(folder));
}

function indexOf(top: string): string {
  const path = under(top, '.git');
  const pointer = statOf(path)?.isFile() ? orNothing(() => readFileSync(path, 'utf8')) : undefined;
  return resolve(top, pointer?.replace(/^gitdir: /, '').trim() ?? '.git', 'index');
}

/** The secrets and the links that git tracks. Most repositories have none, and that is known from one `stat`. */
async function trackedIn(reader: Reader, top: string): Promise<Tracked[]> {
  const index = indexOf(top);
  const stats = statOf(index);
  if (!stats) return [];
  const noted = reader.notedFor(index);
  let lines = noted.recall(index, stats);
  if (!lines) {
    const listed = required(await git(reader, top, ['ls-files', '--stage', '-z'])).split('\0');
    lines = listed.filter(
      (line) =>
        line.startsWith(linkMode) ||
        (line && reader.secrets.has(under(top, line.slice(line.indexOf('\t') + 1)))),
    );
    noted.note(index, stats, lines);
  }
  return lines.map((line) => {
    const [mode, hash = ''] = line.split(' ');
    return { path: under(top, line.slice(line.indexOf('\t') + 1)), isLink: mode === linkMode, hash };
  });
}

function hasChanged({ path, hash }: Tracked): boolean {
  const stats = statOf(path);
  if (!stats?.isFile() || stats.size > fileBytesMax) return true;
  const content = orNothing(() => readFileSync(path)) ?? Buffer.alloc(0);
  const digest = createHash(hash.length === 40 ? 'sha1' : 'sha256').update(`blob ${content.length}\0`);
  return digest.update(content).digest('hex') !== hash;
}

/** Tells the operands that may name commits from those that name paths. */
function partOperands(folder: string, operands: string[]) {
  const dashes = operands.indexOf('--');
  if (dashes >= 0) return { commits: operands.slice(0, dashes), paths: operands.slice(dashes + 1) };
  const isPath = (word: string) => /^:|[*?]/.test(word) || statOf(resolve(folder, word)) !== undefined;
  return { commits: operands.filter((word) => !isPath(word)), paths: operands.filter(isPath) };
}

/** The secrets whose content it would show and, for `ls-files`, the links that it would name. */
export async function shownByGit(reader: Reader, folder: string, read: GitRead): Promise<string[]> {
  const { verb, options, operands } = read;
  if (!statOf(folder)) return [];
  const top = topOf(folder);
  // It may be a bare repository, and outside any `git diff` compares two folders.
  if (!top) {
    if (
      statOf(under(folder, 'HEAD')) ||
      process.env.GIT_DIR ||
      (verb === 'diff' && operands.length > 1 && operands.every((word) => statOf(resolve(folder, word))))
    )
      throw new CannotTell();
    return [];
  }
  const { commits, paths } = partOperands(folder, operands);
  const leaves = (word: string) => !`${resolve(folder, word)}/`.startsWith(under(top, ''));
  if (
    commits.some((word) => word.startsWith('-')) ||
    options.some((word) => word.startsWith('--out')) ||
    (verb === 'diff' && paths.some(leaves))
  )
    throw new CannotTell();

  const secretsIn = (output = '') =>
    output
      .split(/[\0\n]/)
      .flatMap((name) => (name && reader.secrets.has(under(top, name)) ? under(top, name) : []));

  async function tracked(keep: (each: Tracked) => boolean, pathspecs: string[]): Promise<string[]> {
    const kept = (await trackedIn(reader, top as string)).filter(keep).map(({ path }) => path);
    if (kept.length === 0) return [];
    const listed = required(await git(reader, folder, ['ls-files', '-z', '--full-name', '--', ...pathspecs]));
    const picked = new Set(listed.split('\0').map((name) => under(top as string, name)));
    return kept.filter((path) => picked.has(path));
  }

  if (verb === 'ls-files') return tracked(() => true, paths);
  if (verb === 'grep') {
    if (commits.length === 0) return tracked(({ isLink }) => !isLink, paths);
    const found = [];
    // What is neither a path nor a commit is refused by git itself.
    for (const commit of commits) {
      const names = await git(reader, folder, ['ls-tree', '-rz', '--name-only', '--full-name', commit]);
      found.push(...secretsIn(names));
    }
    return found;
  }

  if (verb === 'cat-file' || (verb === 'show' && commits.length > 1))
    await refuseBlobs(reader, folder, commits);
  if (verb === 'cat-file') return [];

  async function named(command: string[], env?: object): Promise<string[]> {
    const output = await git(reader, folder, [...command, ...namesOnly, ...options, ...operands], env);
    // The call shows nothing only if git would refuse its own words too.
    if (output === undefined && (await git(reader, folder, ['rev-parse', ...operands])) !== undefined)
      throw new CannotTell();
    if (output && !output.endsWith('\0')) await refuseBlobs(reader, folder, commits);
    return secretsIn(output);
  }

  if (verb !== 'diff') return named([verb, '--format=']);
  // With an empty index, nothing in the working tree is compared.
  if (commits.length > 1 || commits[0]?.match(/\.\.|\^[!@-]/))
    return named(['diff'], { GIT_INDEX_FILE: under(top, '.git-no-index') });
  const isStaged = options.some((word) => /^--(cached|staged)$/.test(word));
  return [
    ...(isStaged || commits.length > 0 ? await named(['diff', '--cached']) : []),
    ...(isStaged
      ? []
      : await tracked((each) => !each.isLink && hasChanged(each), paths.length > 0 ? paths : [':/'])),
  ];
}

/** A file that is named by its hash is printed whole, and has no name to go by. */
async function refuseBlobs(reader: Reader, folder: string, objects: string[]): Promise<void> {
  for (const word of objects.filter((each) => !each.includes(':')))
    if ((await git(reader, folder, ['cat-file', '-t', `${word}^{}`]))?.trim() === 'blob')
      throw new CannotTell();
}
