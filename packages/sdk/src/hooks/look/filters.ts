// A program's own filters. Where versions differ, a file that any of them would open is taken in.
import { readFileSync } from 'node:fs';
import type { Walk } from '@secondkey/protocol';
import { orNothing } from './folders.ts';
import { choicesOf, generous, lastName, matcher } from './globs.ts';
import { type Ignores, ruleOf, rulingOf } from './ignores.ts';

/** What rg's own settings can make it open is not worked out, so it is taken to open all. */
export function withSettings(walk: Walk): Walk {
  const file = walk.globs && process.env.RIPGREP_CONFIG_PATH;
  const settings = (file && orNothing(() => readFileSync(file, 'utf8'))) || '';
  const widens = /^\s*(--(hidden|no-ignore|unrestricted|follow|i?glob(?!=!)|type|ignore-file)|-\w*[.uLgt])/m;
  return widens.test(settings) ? { hidden: true, links: 'all' } : walk;
}

export class Filters {
  readonly #walk: Walk;
  readonly #names: { takes: boolean; pattern: RegExp }[];
  readonly #skips: RegExp;
  readonly #skipsPaths: RegExp[];
  readonly #types: RegExp | undefined;
  readonly #globs: ReturnType<typeof rulingOf> | undefined;
  readonly #needsGlob: boolean;
  /** What rg puts before a path under its operand to match it against a glob. */
  readonly #prefix: string;

  constructor(walk: Walk, root: string) {
    const { names = [], skips = [], skipsPaths = [], types = [], globs = [], operand = '/' } = walk;
    this.#walk = walk;
    this.#names = names.map((glob) =>
      glob.startsWith('!')
        ? { takes: false, pattern: matcher([glob.slice(1)]) }
        : { takes: true, pattern: generous([lastName(glob)]) },
    );
    this.#skips = matcher(skips.map((glob) => glob.replace(/\/+$/, '')));
    // To find, a `*` goes across folders. Only where it stands for whole names is that followed.
    this.#skipsPaths = skipsPaths.map((glob) => matcher([glob.replace(/^\*(?=\/)|(?<=\/)\*$/g, '**')]));
    this.#types = types.length > 0 ? generous(types) : undefined;

    // rg matches a glob with a slash from the folder that it runs in, which only a plain operand gives away.
    const isPlain = /^(\.|(\.\/)?[^./~*?][^*?]*)\/?$/.test(operand) && !/\/[./]/.test(operand);
    this.#prefix = isPlain ? `${operand}/`.replace(/^\.\/+/, '').replace(/\/+$/, '/') : `${root}/`;
    const rules = globs.flatMap((glob) => {
      const { takes: leaves, ...rule } = ruleOf(glob);
      if (!leaves)
        return { ...rule, takes: true, glob: rule.isAnchored && !isPlain ? `**/${rule.glob}` : rule.glob };
      // From the root of the disk, such a glob could match a folder above the search.
      if (
        rule.isAnchored &&
        !isPlain &&
        !(rule.glob.startsWith('**/') && !matcher([rule.glob]).test(`${root}/\0`))
      )
        return [];
      return choicesOf(rule.glob).map((each) => ({ ...rule, takes: false, glob: each }));
    });
    this.#globs = rules.length > 0 ? rulingOf(rules) : undefined;
    this.#needsGlob = rules.some(({ takes }) => takes);
  }

  /** As grep has it: the last filter that fits decides, and otherwise the opposite of the first. */
  takesName(name: string): boolean {
    return this.#names.findLast(({ pattern }) => pattern.test(name))?.takes ?? !this.#names[0]?.takes;
  }

  skipsFolder(name: string): boolean {
    return this.#skips.test(name);
  }

  /** Whether find leaves out this path under its operand. */
  skipsPath(inner: string): boolean {
    const { operand = '' } = this.#walk;
    return this.#skipsPaths.some((pattern) => pattern.test(`${operand.replace(/\/$/, '')}/${inner}`));
  }

  /** In rg's order: a glob decides alone, and an ignore file or a type can let a hidden name in. */
  takes(path: string, inner: string, name: string, isFolder: boolean, ignores: Ignores | undefined): boolean {
    if (isFolder ? this.skipsFolder(name) : !this.takesName(name) || this.skipsPath(inner)) return false;
    const byGlob = this.#globs?.(this.#prefix + inner, name, isFolder);
    if (byGlob !== undefined) return byGlob;
    if (this.#needsGlob && !isFolder) return false;
    const byFile = ignores?.takes(path, name, isFolder);
    if (byFile === false) return false;
    if (this.#types && !isFolder) return this.#types.test(name);
    return this.#walk.hidden || byFile === true || !name.startsWith('.');
  }
}
