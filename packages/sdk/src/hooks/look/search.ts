// Finds the secrets that one wildcard or search would reach, without opening any of them.
import { lstatSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { Search, Walk } from '@secondkey/protocol';
import { filtersOf, withSettings } from './filters.ts';
import { controlNames, entriesOf, orNothing, statOf } from './folders.ts';
import { type Reader, shownByGit } from './git.ts';
import { CannotTell, lastName, matcher, under } from './globs.ts';
import { Ignores } from './ignores.ts';
import { realOf } from './links.ts';

/** Enough for a reviewer to see why they are asked. Twice this is the most that the gate takes. */
const findsMax = 8;
/** In a gate, other requests must not wait for a walk. */
const turnMs = 20;

const everything: Walk = { hidden: true, links: 'all' };

export class Searcher {
  readonly #reader: Reader;
  readonly #search: Search;
  readonly #secrets = new Set<string>();
  /** Where its links lead, if that is for policy to judge. */
  readonly #targets = new Set<string>();
  readonly #followed = new Set<string>();
  #turnEnds = performance.now() + turnMs;

  constructor(reader: Reader, search: Search) {
    this.#reader = reader;
    this.#search = search;
  }

  /** Gives real paths, or throws `CannotTell`. */
  async run(): Promise<string[]> {
    const { path, wild, walk, git } = this.#search;
    const start = realOf(path);
    for (const operand of await this.#expand(start)) {
      const real = operand === start ? start : this.#follow(operand);
      if (git) {
        for (const each of await shownByGit(this.#reader, real, git)) this.#file(this.#follow(each));
      }
      if (!statOf(real)?.isDirectory()) {
        // grep holds even the files that it is given against its filters.
        const name = lastName(wild.length > 0 ? operand : path);
        const isTaken = !git && (!walk?.skips || filtersOf(walk, real).takesName(name));
        if (isTaken && (wild.length > 0 || statOf(real))) this.#file(real);
      } else if (walk && !(wild.length > 0 && filtersOf(walk, real).skipsFolder(lastName(operand)))) {
        await this.#walk(real, withSettings(walk));
      }
    }
    if (this.#targets.size > findsMax && this.#secrets.size === 0) throw new CannotTell();
    return [this.#secrets, this.#targets].flatMap((paths) => [...paths].slice(0, findsMax).toSorted());
  }

  async #rest(): Promise<void> {
    if (this.#reader.timeLeft() <= 0) throw new CannotTell();
    await yieldTurn();
    this.#turnEnds = performance.now() + turnMs;
  }

  /** Leaves out plain files that are no secrets, of which a folder may hold very many. */
  async #expand(start: string): Promise<string[]> {
    const { wild, dots } = this.#search;
    let paths = [start];
    for (const glob of wild) {
      const pattern = matcher([glob], 'i');
      const next: string[] = [];
      for (const folder of paths.map((path) => (path === start ? path : this.#follow(path, false)))) {
        if (performance.now() > this.#turnEnds) await this.#rest();
        if (glob === '..') {
          next.push(dirname(folder));
          continue;
        }
        const entries = entriesOf(folder).filter(
          ({ name }) => pattern.test(name) && (dots || glob.startsWith('.') || !name.startsWith('.')),
        );
        const files = entries.filter((entry) => entry.isFile()).map(({ name }) => name);
        const others = entries.filter((entry) => !entry.isFile()).map(({ name }) => name);
        for (const name of [...others, ...this.#reader.secrets.among(folder, files)])
          next.push(under(folder, name));
        if (files.length > 0 && this.#viaLink.has(folder)) this.#leads(folder);
      }
      paths = next;
    }
    return paths;
  }

  /** Folders that a wildcard has passed through by a link. They count once a file in them is reached. */
  readonly #viaLink = new Set<string>();

  #follow(path: string, isReached = true): string {
    const real = realOf(path);
    const isBehindLink = real !== path || this.#viaLink.has(dirname(path));
    if (!isBehindLink) return real;
    if (isReached) {
      this.#file(path);
      this.#leads(real);
    } else this.#viaLink.add(real);
    return real;
  }

  #leads(real: string): void {
    if (this.#search.writes || !under(real, '').startsWith(under(this.#reader.workspace, '')))
      this.#targets.add(real);
  }

  #file(path: string): void {
    if (this.#reader.secrets.has(path)) this.#secrets.add(path);
  }

  async #walk(root: string, walk: Walk): Promise<void> {
    const filters = filtersOf(walk, root);
    if (walk.takesFolders && filters.takesName(lastName(walk.operand ?? root)))
      return this.#walkOnce(root, everything);
    const first = walk.ignores && ignoresAbove(root, walk);
    const start = under(root, '').length;
    const noted = this.#reader.notedFor(this.#search.path);
    const queue = [{ folder: root, depth: 1, above: first }];
    for (const { folder, depth, above } of queue) {
      if (this.#secrets.size >= findsMax) return;
      if (performance.now() > this.#turnEnds) {
        // One is enough to know the answer.
        if (this.#secrets.size > 0) return;
        await this.#rest();
      }
      if (depth > (walk.depth ?? Infinity)) break;
      const { folders, links, secrets, controls } = noted.read(folder);
      const ignores = above?.within(folder, controls);
      const takes = (name: string, isFolder: boolean) => {
        const path = under(folder, name);
        return filters.takes(path, path.slice(start), name, isFolder, ignores);
      };
      for (const name of secrets) if (takes(name, false)) this.#secrets.add(under(folder, name));
      for (const name of walk.links === 'none' ? [] : links) {
        const path = under(folder, name);
        const isFolder = statOf(path)?.isDirectory();
        if (isFolder === undefined || !takes(name, isFolder && walk.links === 'all')) continue;
        const real = this.#follow(path);
        // Globs and ignore files would meet a folder's files by the link's name, and are left aside.
        const names = walk.links === 'all' ? walk.names : undefined;
        if (isFolder) await this.#walkOnce(real, { ...everything, names });
        else this.#file(real);
      }
      for (const name of folders) {
        if (walk.takesFolders && takes(name, false)) await this.#walkOnce(under(folder, name), everything);
        else if (takes(name, true) && !(name === '.git' && walk.ignores === 'git' && ignores?.isInRepository))
          queue.push({ folder: under(folder, name), depth: depth + 1, above: ignores });
      }
    }
    // A file that git tracks is not ignored.
    if (walk.ignores !== 'git') return;
    for (const path of await shownByGit(this.#reader, root, { verb: 'grep', options: [], operands: [] }))
      if (filters.takesName(lastName(path))) this.#secrets.add(path);
  }

  async #walkOnce(root: string, walk: Walk): Promise<void> {
    if (this.#followed.has(root)) return;
    this.#followed.add(root);
    await this.#walk(root, walk);
  }
}

function ignoresAbove(root: string, { ignores: whose = 'git', operand = '/' }: Walk): Ignores {
  const parents: string[] = [];
  for (let folder = root; dirname(folder) !== folder; ) parents.unshift((folder = dirname(folder)));
  // Given a relative path, rg misreads a rule with a slash in an ignore file above it.
  const trustsAnchors = whose === 'git' || /^(\.\/?$|\/)/.test(operand);
  const isThere = (path: string) =>
    orNothing(() => lstatSync(path, { throwIfNoEntry: false }))?.isSymbolicLink() === false;
  let ignores = new Ignores(whose);
  for (const folder of parents) {
    const controls = controlNames.filter((name) => isThere(under(folder, name)));
    ignores = ignores.within(folder, controls, trustsAnchors);
  }
  return ignores;
}
