import type { Context } from '@secondkey/protocol';
import { matches, mayMatch, mayMatchName } from './glob.ts';
import type { Opening } from './search.ts';
import { expandBraces, hasMarks, isDeep, literal, mark, shown } from './word.ts';

/** Longer than any file system takes. */
const pathLengthMax = 4096;
const nameLengthMax = 255;

/** A root, such as the empty name, `C:` or `~`, and then the names under it. */
export type Names = readonly string[];

/** Stands for a folder that is not known. */
export const anywhere: Names = [mark.deepHidden];

/** Where a call is made, by its agent's word. */
export interface Site {
  workspace: Names;
  cwd: Names;
  home: Names;
  /** Paths that lead elsewhere, by a symbolic link. */
  links: (readonly [from: Names, to: Names])[];
  /** By program, the context or profile that is current. */
  targets: Partial<Record<string, string>>;
  /** The scripts that the agent wrote whole. */
  wrote: string[];
  /** By search, the secrets that it would reach and the places outside to which its links lead. */
  found: ReadonlyMap<string, Names[]>;
  /** Stands for the secrets that a search must have been made for. */
  sought: string;
  /** The agent could not see its own disk, so any path may be a link. */
  isBlind: boolean;
}

export function siteOf(context: Context, sought = ''): Site {
  const {
    workspace,
    cwd = workspace,
    home,
    links = {},
    targets = {},
    found = {},
    wrote = [],
    blind = false,
  } = context;
  const nowhere = { home: ['~'] };
  const folder = (text?: string) => (text ? resolve(literal(text), anywhere, nowhere) : anywhere);
  return {
    workspace: folder(workspace),
    cwd: folder(cwd),
    home: home ? folder(home) : nowhere.home,
    links: Object.entries(links).map(([from, to]) => [folder(from), folder(to)]),
    targets,
    wrote: wrote.map((path) => folder(path).join('/')),
    found: new Map(Object.entries(found).map(([id, paths]) => [id, paths.map(folder)])),
    sought,
    isBlind: blind,
  };
}

const temporary = /^((\/private)?\/(tmp|var\/tmp|var\/folders\/[^/]+\/[^/]+\/T))(?=\/|$)/;

const isWindows = ([root = '']: Names) => /^([a-z]:|\/\/.+)$/i.test(root);
const folded = (names: Names) => names.map((name) => name.toLowerCase());

/** Gives the folder that a word starts from, and the rest of it. */
function rootOf(word: string, base: Names, { home }: Pick<Site, 'home'>): [Names, string] {
  const onWindows = isWindows(base) || /^([a-z]:[\\/]|\\\\|~\\)/i.test(word);
  const text = onWindows ? word.replaceAll('\\', '/').replace(/^\/\/[?.]\/(?=[a-z]:)/i, '') : word;
  const open = Math.max(text.lastIndexOf(mark.unknown), text.lastIndexOf(mark.loose));
  if (open >= 0) return [anywhere, mark.anyHidden + text.slice(open + 1)];
  if (text.startsWith('~')) return [/^~(\/|$)/.test(text) ? home : anywhere, text.replace(/^[^/]*/, '')];
  if (!onWindows) return [text.startsWith('/') ? [''] : base, text];

  // Git Bash spells a drive as /c.
  const [drive, letter] = /^([a-z]):/i.exec(text) ?? /^\/([a-z])(?=\/|$)/i.exec(text) ?? [];
  if (drive) return [/^.:[^/]/.test(text) ? anywhere : [`${letter?.toUpperCase()}:`], text.slice(2)];
  const [server] = /^\/\/[^/]+/.exec(text) ?? [];
  if (server) return [[server], text.slice(server.length)];
  return [text.startsWith('/') ? base.slice(0, 1) : base, text];
}

/** Windows opens `.env` by `.env.` and `.env:stream` too, and any name by a short one such as `ENV~1`. */
function asWindowsReads(name: string): string {
  if (/^[^.~]{1,6}~\d/.test(name)) return mark.anyHidden;
  return name === '..' ? name : name.replace(/:.*/s, '').replace(/(?<![. ])[. ]+$/, '');
}

const plain = (word: string) => word.replaceAll(mark.digits, mark.any).replaceAll(mark.listed, '');

export function resolve(word: string, base: Names, site: Pick<Site, 'home'>): Names {
  if (word.length > pathLengthMax) return anywhere;
  const [root, rest] = rootOf(plain(word), base, site);
  const onWindows = isWindows(root);
  let names = [...root];
  for (const written of rest.split('/')) {
    if (written.length > nameLengthMax) return anywhere;
    const name = onWindows ? asWindowsReads(written) : written;
    if (name === '' || name === '.') continue;
    if (name !== '..') names.push(name);
    else if (['~', mark.deep, mark.deepHidden].includes(names.at(-1) ?? '')) names = [...anywhere];
    else if (names.length > 1) names.pop();
  }
  return names.length > pathLengthMax / 2 ? anywhere : names;
}

/** The globs of a policy are few, and are asked about on every call. */
const globWords = new Map<string, string[]>();
const globsKept = 1000;

function wordsOf(glob: string): string[] {
  const known = globWords.get(glob);
  if (known) return known;
  const words = expandBraces(literal(glob))?.map((each) =>
    each
      .replace(/(?<=^|\/)\*\*(?=\/|$)/g, mark.deepHidden)
      .replace(/\*+/g, mark.anyHidden)
      .replaceAll('?', mark.one),
  );
  if (!words) throw new RangeError('a glob has too many choices in braces');
  if (globWords.size < globsKept) globWords.set(glob, words);
  return words;
}

const locate = (word: string, site: Site): Names =>
  word.startsWith(mark.deepHidden) ? word.split('/') : resolve(word, site.workspace, site);

/** One choice of a glob, at the site of a call. */
interface Located {
  names: Names;
  lower: Names;
  /** In lowercase, text that every matching path holds. Looking for it first spares most paths the matching. */
  clue: string;
  /** Under a workspace that is not known, nothing is certain. */
  isCertain: boolean;
}

const locatedAt = new WeakMap<Site, Map<string, Located[]>>();

/** A call can name thousands of paths, and each meets the same globs. */
function choicesOf(glob: string, site: Site): Located[] {
  const known = locatedAt.get(site) ?? new Map<string, Located[]>();
  let choices = known.get(glob);
  if (choices) return choices;
  choices = wordsOf(glob).map((word) => {
    const names = locate(word, site);
    const lower = folded(names);
    const clue =
      lower
        .join('/')
        .match(/[ -.0-~]+/g)
        ?.at(-1) ?? '';
    return { names, lower, clue, isCertain: names[0] !== anywhere[0] || word.startsWith(mark.deepHidden) };
  });
  locatedAt.set(site, known.set(glob, choices));
  return choices;
}

/** The globs without braces, each absolute or starting with `**`. */
export const globsAt = (globs: readonly string[], site: Site): string[] =>
  globs.flatMap((glob) => choicesOf(glob, site)).map(({ names }) => shown(names.join('/')));

/** A file or folder that a call names. It may hold wildcards, and nothing here asks a file system about it. */
export class Path {
  /** Whether all that a folder holds is meant too, hidden files among it. */
  readonly whole: boolean;
  readonly site: Site;
  /** As the call gave it. */
  readonly word: string;
  /** How it is opened, where that is not simply as a file or as all that a folder holds. */
  opening?: Opening;
  /** Whether it is known what content it stands for, so that its wildcards need no guessing. */
  seen = false;
  readonly #names: Names;
  readonly #base: Names;
  #lowered?: { names: Names; text: string; isPlain: boolean };

  constructor(word: string, site: Site, base = site.cwd, whole = false) {
    const names = resolve(word, base, site);
    const last = names.length > 1 ? names.at(-1) : undefined;
    this.#names = isDeep(last) ? names.slice(0, -1) : names;
    this.whole = whole || last === mark.deepHidden;
    this.word = word;
    this.#base = base;
    this.site = site;
  }

  get isWild(): boolean {
    return !this.#lower.isPlain;
  }

  /** Its names with each `..` left in, since after a link that leaves the link's target. Undefined if it may be anywhere. */
  get spelling(): Names | undefined {
    if (this.#names[0] === anywhere[0] || this.#names[0] === '~') return undefined;
    return this.spell(this.word);
  }

  /** The same for another word of the same command. */
  spell(word: string): Names {
    if (isWindows(this.#names)) return resolve(word, this.#base, this.site);
    const [root, rest] = rootOf(plain(word), this.#base, this.site);
    return [...root, ...rest.split('/').filter((name) => name !== '' && name !== '.')];
  }

  get text(): string {
    const [root, ...names] = this.#names;
    if (root === mark.deepHidden) return shown(['…', ...names].join('/'));
    return shown(`${root}/${names.join('/')}`);
  }

  get name(): string {
    return shown(this.#names.at(-1) ?? '');
  }

  /** Where it leads, if the agent has said that it lies behind a link. */
  get targets(): Path[] {
    return this.site.links
      .filter(([from]) => from.every((name, index) => name === this.#names[index]))
      .map(([from, to]) => new Path('.', this.site, [...to, ...this.#names.slice(from.length)], this.whole))
      .map((target) => Object.assign(target, { seen: this.seen }));
  }

  get inWorkspace(): boolean {
    return this.#isUnder(this.site.workspace);
  }

  /** Whether it is certainly in the temporary folder, and takes in neither home, the workspace nor all that is there. */
  get scratch(): boolean {
    const { home, workspace } = this.site;
    const [root] = temporary.exec(this.#names.join('/')) ?? [];
    if (root === undefined || !this.#isUnder(root.split('/'))) return false;
    const name = this.#names[root.split('/').length];
    if (name === undefined) return !this.whole;
    const meets = (folder: Names) =>
      mayMatch([...this.#lower.names, mark.deepHidden], [...folded(folder), mark.deepHidden]);
    return !hasMarks(name.slice(0, 1)) && !meets(home) && !meets(workspace);
  }

  /**
   * The folder beside the workspace, or beside one of its parents under home, that it certainly lies in. Empty if there
   * is none, and for a folder of settings, for home and for what lies directly under the root.
   */
  get neighbour(): string {
    const { workspace, home } = this.site;
    const depth = workspace.findIndex((name, index) => name !== this.#names[index]);
    const folder = this.#names.slice(0, depth + 1);
    const isNear = depth === workspace.length - 1 || (depth >= home.length && this.#isUnder(home));
    const holdsHome = folder.every((name, index) => name.toLowerCase() === home[index]?.toLowerCase());
    const isPlain =
      depth > 1 && !/^(\.|(Library|AppData|snap)?$)/i.test(folder[depth] ?? '') && this.#isUnder(folder);
    return isNear && isPlain && !holdsHome ? folder.join('/') : '';
  }

  /** Whether it is certainly this folder or lies under it. */
  within(folder: string): boolean {
    return this.#isUnder(locate(literal(folder), this.site));
  }

  /** Whether it certainly matches one of the globs. */
  matchesGlob(globs: readonly string[]): boolean {
    const onWindows = isWindows(this.#names);
    return this.#meets(
      globs,
      ({ names, lower, isCertain }) =>
        isCertain && (onWindows ? matches(this.#lower.names, lower) : matches(this.#names, names)),
    );
  }

  /** Whether it could, by a wildcard or on a file system that ignores case. */
  mayMatch(globs: readonly string[]): boolean {
    return this.#meets(globs, ({ lower }) => mayMatch(this.#lower.names, lower));
  }

  mayBe(path: string): boolean {
    return mayMatch(this.#lower.names, folded(locate(literal(path), this.site)));
  }

  /** Whether it is a folder, taken whole, that could hold this path. */
  holds(path: string): boolean {
    return (
      this.whole &&
      mayMatch([...this.#lower.names, mark.deepHidden], folded(locate(literal(path), this.site)))
    );
  }

  /** The work of judging it under each of its names, in characters. */
  get cost(): number {
    return this.targets.reduce((sum, target) => sum + target.#ownCost, this.#ownCost);
  }

  /** A wildcard is matched against each glob in full. */
  get #ownCost(): number {
    const text = this.#names.join('/');
    return 1024 + 128 * this.#names.length + (hasMarks(text) ? 8192 + 128 * text.length : 8 * text.length);
  }

  get #lower() {
    if (this.#lowered) return this.#lowered;
    const names = folded(this.#names);
    const text = names.join('/');
    return (this.#lowered = { names, text, isPlain: !hasMarks(text) });
  }

  #meets(globs: readonly string[], fits: (choice: Located) => boolean): boolean {
    const { text, isPlain } = this.#lower;
    return globs
      .map((glob) => choicesOf(glob, this.site))
      .some((choices) => choices.some((choice) => (!isPlain || text.includes(choice.clue)) && fits(choice)));
  }

  #isUnder(folder: Names): boolean {
    const fold = isWindows(folder) ? folded : (names: Names) => names;
    const own = fold(this.#names);
    return (
      fold(folder).every((name, index) => !hasMarks(name) && name === own[index]) &&
      // Before bash 5.2, `.*` stood for `..` too.
      !own.some((name) => name.startsWith('.') && mayMatchName(name, '..'))
    );
  }
}
