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

export function filtersOf(walk: Walk, root: string) {
  const { names = [], skips = [], skipsPaths = [], types = [], globs = [], operand = '/' } = walk;
  const byName = names.map((glob) =>
    glob.startsWith('!')
      ? { takes: false, pattern: matcher([glob.slice(1)]) }
      : { takes: true, pattern: generous([lastName(glob)]) },
  );
  const skippedFolders = matcher(skips.map((glob) => glob.replace(/\/+$/, '')));
  // To find, a `*` goes across folders. Only where it stands for whole names is that followed.
  const skippedPaths = matcher(skipsPaths.map((glob) => glob.replace(/^\*(?=\/)|(?<=\/)\*$/g, '**')));
  const ofType = generous(types);

  // rg matches a glob with a slash from the folder that it runs in, which only a plain operand gives away.
  const isPlain = /^(\.|(\.\/)?[^./~*?][^*?]*)\/?$/.test(operand) && !/\/[./]/.test(operand);
  /** What rg puts before a path under its operand to match it against a glob. */
  const prefix = isPlain ? `${operand}/`.replace(/^\.\/+/, '').replace(/\/+$/, '/') : `${root}/`;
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
  const ruling = rulingOf(rules);
  const needsGlob = rules.some(({ takes }) => takes);

  /** As grep has it: the last filter that fits decides, and otherwise the opposite of the first. */
  const takesName = (name: string) =>
    byName.findLast(({ pattern }) => pattern.test(name))?.takes ?? !byName[0]?.takes;
  const skipsFolder = (name: string) => skippedFolders.test(name);
  /** Whether find leaves out this path under its operand. */
  const skipsPath = (inner: string) => skippedPaths.test(`${operand.replace(/\/$/, '')}/${inner}`);

  /** In rg's order: a glob decides alone, and an ignore file or a type can let a hidden name in. */
  function takes(path: string, inner: string, name: string, isFolder: boolean, ignores?: Ignores): boolean {
    if (isFolder ? skipsFolder(name) : !takesName(name) || skipsPath(inner)) return false;
    const byGlob = ruling(prefix + inner, name, isFolder);
    if (byGlob !== undefined) return byGlob;
    if (needsGlob && !isFolder) return false;
    const byFile = ignores?.takes(path, name, isFolder);
    if (byFile === false) return false;
    if (types.length > 0 && !isFolder) return ofType.test(name);
    return walk.hidden || byFile === true || !name.startsWith('.');
  }

  return { takesName, skipsFolder, takes };
}
