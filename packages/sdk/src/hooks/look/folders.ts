// A folder changes whenever a name in it does, so one `stat` says whether what was noted of it still holds.
import { type Dirent, readdirSync, type Stats, statSync } from 'node:fs';
import type { TextStore } from '../notes.ts';
import { CannotTell } from './globs.ts';
import type { Secrets } from './secrets.ts';

/** Longer than the coarsest clock of a file system, within one tick of which a change could go unseen. */
const settledMs = 2000;
/** Fewer folders are read more quickly than they are noted. */
const worthNoting = 100;
const notedMax = 200_000;

export const controlNames = ['.git', '.gitignore', '.ignore', '.rgignore'];

/** The names that matter in a folder. Nothing else is kept of it. */
export interface Folder {
  folders: string[];
  links: string[];
  secrets: string[];
  /** Those of `controlNames`. */
  controls: string[];
}

/** What a path that is not there, or that this user cannot open, gives the call too: nothing. */
export function orNothing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (['ENOENT', 'ENOTDIR', 'EACCES', 'ELOOP', 'EISDIR', 'ENAMETOOLONG'].includes(code)) return undefined;
    throw new CannotTell();
  }
}

const quietly = { throwIfNoEntry: false };
export const statOf = (path: string) => orNothing(() => statSync(path, quietly));

export function entriesOf(path: string): Dirent[] {
  const entries = orNothing(() => readdirSync(path, { withFileTypes: true })) ?? [];
  // A name that is not UTF-8 could not be opened again.
  if (entries.some((entry) => !entry.isFile() && entry.name.includes('\uFFFD'))) throw new CannotTell();
  return entries;
}

const split = (names = '') => (names === '' ? [] : names.split('/'));

/** What is noted of the folders under one start, or of git's index, for one list of secrets. */
export class Folders {
  readonly #secrets: Secrets;
  readonly #store: TextStore;
  readonly #name: string;
  /** By path: when it last changed, its inode, and lists of names with `/` between. */
  readonly #noted: Record<string, [changed: number, inode: number, ...lists: string[]]>;
  #news = 0;

  constructor(secrets: Secrets, store: TextStore, name: string) {
    this.#secrets = secrets;
    this.#store = store;
    this.#name = name;
    try {
      this.#noted = JSON.parse(store.read(name) ?? '{}') as never;
    } catch {
      this.#noted = {};
    }
  }

  read(path: string): Folder {
    const stats = statOf(path);
    const [folders, links, secrets, controls] = stats
      ? (this.recall(path, stats) ?? this.#list(path, stats))
      : [];
    return {
      folders: split(folders),
      links: split(links),
      secrets: split(secrets),
      controls: split(controls),
    };
  }

  recall(path: string, { ctimeMs, ino }: Stats): string[] | undefined {
    const noted = this.#noted[path];
    return noted?.[0] === ctimeMs && noted[1] === ino ? (noted.slice(2) as string[]) : undefined;
  }

  /** `stats` must have been taken before the lists were made. `cost` is in folders read. */
  note(path: string, { ctimeMs, ino }: Stats, lists: string[], cost = worthNoting): void {
    if (Date.now() - ctimeMs < settledMs) return;
    this.#noted[path] = [ctimeMs, ino, ...lists];
    this.#news += cost;
  }

  save(): void {
    if (this.#news < worthNoting) return;
    this.#store.remove(this.#name);
    if (Object.keys(this.#noted).length <= notedMax) this.#store.add(this.#name, JSON.stringify(this.#noted));
  }

  #list(path: string, stats: Stats): string[] {
    const entries = entriesOf(path);
    const named = (test: (entry: Dirent) => boolean) => entries.filter(test).map(({ name }) => name);
    const lists = [
      named((entry) => entry.isDirectory()),
      named((entry) => entry.isSymbolicLink()),
      this.#secrets.among(
        path.replace(/\/$/, ''),
        named((entry) => !entry.isDirectory() && !entry.isSymbolicLink()),
      ),
      named((entry) => controlNames.includes(entry.name) && !entry.isSymbolicLink()),
    ].map((names) => names.join('/'));
    while (lists.at(-1) === '') lists.pop();
    this.note(path, stats, lists, 1 + entries.length / 50);
    return lists;
  }
}
