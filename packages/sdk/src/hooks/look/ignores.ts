// Ignore files, as rg and git read them. In doubt, a file is taken not to be ignored.
import { readFileSync } from 'node:fs';
import { orNothing, statOf } from './folders.ts';
import { CannotTell, generous, matcher, under } from './globs.ts';

const bytesMax = 256 * 1024;

/** The earlier ones win, however deep the later ones lie. */
const ranks = ['.rgignore', '.ignore', '.gitignore', '.git/info/exclude'];
const firstOfGit = 2;

interface Rule {
  glob: string;
  takes: boolean;
  isAnchored: boolean;
  onlyFolders: boolean;
}

export function ruleOf(line: string): Rule {
  const takes = line.startsWith('!');
  const written = line.slice(Number(takes));
  const bare = written.replace(/\/$/, '');
  const isAnchored = bare.includes('/') && !/^\*\*\/[^/]+$/.test(bare);
  const glob = isAnchored ? bare.replace(/^\//, '') : bare.replace(/^\*\*\//, '');
  return { glob, takes, isAnchored, onlyFolders: bare !== written };
}

/** Whether the last rule that fits takes the entry in, or undefined if none fits. */
export type Ruling = (path: string, name: string, isFolder: boolean) => boolean | undefined;

/** `path` is relative to where the rules apply. */
export function rulingOf(rules: Rule[]): Ruling {
  // Neighbours with the same effect are tried as one.
  const runs: Rule[][] = [];
  for (const rule of rules) {
    if (runs[0]?.[0]?.takes === rule.takes) runs[0].push(rule);
    else runs.unshift([rule]);
  }
  const tests = runs.map((run) => {
    const takes = run[0]?.takes === true;
    function testOf(isFolder: boolean) {
      const applying = run.filter((rule) => isFolder || !rule.onlyFolders);
      const [names, paths] = [false, true].map((isAnchored) =>
        (takes ? generous : matcher)(
          applying.flatMap((rule) => (rule.isAnchored === isAnchored ? rule.glob : [])),
        ),
      );
      return (path: string, name: string) => names?.test(name) || paths?.test(path);
    }
    return { takes, file: testOf(false), folder: testOf(true) };
  });
  return (path, name, isFolder) =>
    tests.find(({ file, folder }) => (isFolder ? folder : file)(path, name))?.takes;
}

function isReadable({ glob }: Rule): boolean {
  try {
    return !glob.includes('{') && (!glob.includes('[') || Boolean(matcher([glob])));
  } catch {
    return false;
  }
}

type IgnoreFile = { rank: number; start: number; ruling: Ruling };

/** The ignore files that hold in one folder. */
export class Ignores {
  readonly #whose: 'rg' | 'git';
  readonly #files: IgnoreFile[];
  readonly isInRepository: boolean;

  constructor(whose: 'rg' | 'git', isInRepository = false, files: IgnoreFile[] = []) {
    this.#whose = whose;
    this.isInRepository = isInRepository;
    this.#files = files;
  }

  /** Those of a folder inside this one, which has these of `controlNames`. */
  within(folder: string, controls: string[], trustsAnchors = true): Ignores {
    if (controls.length === 0) return this;
    const isTop = controls.includes('.git');
    const isInRepository = isTop || this.isInRepository;
    const own = ranks.flatMap((name, rank) => {
      const applies = rank < firstOfGit ? this.#whose === 'rg' : isInRepository;
      if (!applies || !controls.includes(name.replace(/\/.*/, ''))) return [];
      const rules = rulesIn(under(folder, name)).filter(
        (rule) => rule.takes || (isReadable(rule) && (trustsAnchors || !rule.isAnchored)),
      );
      return rules.length > 0 ? { rank, start: under(folder, '').length, ruling: rulingOf(rules) } : [];
    });
    const inherited = this.#files.filter(({ rank }) => !isTop || rank < firstOfGit);
    const files = [...own, ...inherited].toSorted((a, b) => a.rank - b.rank);
    return new Ignores(this.#whose, isInRepository, files);
  }

  takes(path: string, name: string, isFolder: boolean): boolean | undefined {
    for (const { start, ruling } of this.#files) {
      const takes = ruling(path.slice(start), name, isFolder);
      if (takes !== undefined) return takes;
    }
    return undefined;
  }
}

function rulesIn(path: string): Rule[] {
  const stats = statOf(path);
  if (!stats?.isFile()) return [];
  if (stats.size > bytesMax) throw new CannotTell();
  const lines = (orNothing(() => readFileSync(path, 'utf8')) ?? '').split(/\r?\n/);
  // rg stops reading at a line that is not UTF-8, and only git skips a byte order mark.
  const broken = lines.findIndex((line) => line.includes('\uFFFD'));
  return lines
    .filter((line, index) => broken < 0 || index < broken || line.startsWith('!'))
    .map((line) => line.replace(/^\uFEFF(?=!)/, '').replace(/(?<![\\ ]) +$/, ''))
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map(ruleOf);
}
