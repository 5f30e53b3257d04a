// The parts of calls that are not shell commands.
import { type Access, Part } from './part.ts';
import { Path, type Site } from './path.ts';
import { workMax } from './scan.ts';
import { everything, type Opening } from './search.ts';
import { namesOfTypes } from './searchers.ts';
import { filtered, literal } from './word.ts';

export const pathAt = (path: string, site: Site, whole = false) =>
  new Path(literal(path), site, site.cwd, whole);

export function accessPart(access: Access, path: string, site: Site): Part {
  const part = new Part(path);
  part[access].push(pathAt(path, site, access === 'deletes'));
  return part;
}

/** Spaces or commas may separate several. */
const filtersIn = (filter: string) =>
  literal(filter)
    .split(/\s+/)
    .flatMap((each) => (each.includes('{') ? each : each.split(',')))
    .filter((each) => each !== '');

/** As Claude Code's Grep runs rg. */
export const asRipgrep = (filter: string, type: string): Opening => ({
  walk: {
    hidden: true,
    links: 'none',
    ignores: 'rg',
    globs: ['!.git', ...filtersIn(filter)],
    types: namesOfTypes(type ? [type] : []),
  },
});

/** What every version of git takes for a regular expression. */
const plainPattern =
  /^(?:\(*(?:\^|(?:[^\\[(){|*+?^]|\\[^\d]|\[\^?(?:[^\\[\]-]|a-z|A-Z|0-9)+-?\])(?:[*+?]|\{\d\d?(?:,\d?\d?)?\})?)(?:\)[*+?]?)*(?:\|(?!$))?)+$/;

/** As Gemini CLI's grep_search runs `git grep --untracked`. Where git refuses the pattern, it runs `grep -r`. */
export function asGitGrep(filter: string, pattern: string): Opening {
  // To git, a `*` goes across folders.
  const [ending] = /(?<=\*)\.(\w+|\{[\w,]+\})$/.exec(filter) ?? [];
  const walk = { hidden: true, links: 'none', ...(ending && { names: [`*${ending}`] }) } as const;
  if (pattern.length > 1024 || !plainPattern.test(pattern)) return { walk };
  return { walk: { ...walk, ignores: 'git' } };
}

/** A look into a folder, at the files that the filter picks. Unless told otherwise, it may open any. */
export function searchPart(
  access: Access,
  folder: string,
  filter: string,
  site: Site,
  opening: Opening = { walk: everything },
): Part {
  const part = new Part(`${folder} ${filter}`.trim());
  const start = literal(folder || '.');
  const filters = filtersIn(filter).filter((each) => !each.startsWith('!'));
  if (filter.length > 4096) part.doubt = 'its filter is too long';
  const words = part.unknown
    ? []
    : filters.flatMap((each) => (/^([/~]|\w:)/.test(each) ? each : filtered(start, each)));
  let work = 0;
  for (const word of [start, ...words]) {
    const path = new Path(word, site);
    if (access === 'reads')
      path.opening = typeof opening === 'string' ? opening : { ...opening, under: start };
    part[access].push(path);
    if ((work += path.cost + word.length) <= workMax) continue;
    part.doubt = 'its filter is too long';
    break;
  }
  return part;
}

export function unknownPart(text: string, doubt: string): Part {
  return Object.assign(new Part(text), { doubt });
}
