// What only the disk can say of a part: which files a wildcard or a folder stands for.
import { type GitRead, type Search, sha256, type Walk } from '@secondkey/protocol';
import type { Access, Part } from './part.ts';
import { Path } from './path.ts';
import { hasMarks, isDeep, mark, shown } from './word.ts';

/**
 * How a program opens a path, starting from the word `under` if that is not the path itself.
 * `quiet` shows only names or counts, `presence` depends on whether it exists, and `obscure` is beyond a look.
 */
export type Opening = { walk?: Walk; git?: GitRead; under?: string } | 'quiet' | 'presence' | 'obscure';

export const everything: Walk = { hidden: true, links: 'all' };

/** To a file system, `[` and `{` in a word that the shell has expanded are only themselves. */
const asGlob = (name: string) => shown(name.replace(/[*?[{\\]/g, '\\$&'));

/** Undefined where there is nothing to look into, and null where no look could tell. */
export function searchOf(path: Path, access: Access): Search | undefined | null {
  const { opening, spelling } = path;
  if (opening === 'obscure') return null;
  if (opening === 'quiet' || (access === 'lists' && !opening)) return undefined;
  if (opening === 'presence') {
    if (!spelling || path.isWild) return null;
    return named(path, { path: joined(spelling), wild: [], dots: false, writes: false, exists: true });
  }
  const isRead = access === 'reads' || access === 'lists';
  let walk = opening ? opening.walk : isRead && path.whole ? everything : undefined;
  if (!spelling) return isRead && (opening || path.whole) ? null : undefined;

  let names = [...(opening?.under === undefined ? spelling : path.spell(opening.under))];
  const deep = names.findIndex(isDeep);
  if (deep >= 0) {
    const rest = names.slice(deep);
    if (rest.includes('..')) return null;
    const last = rest.at(-1) ?? '';
    const hidden = walk !== undefined || rest.some((name) => /^[.\uFDD2\uFDD4]/.test(name));
    walk = { hidden, links: 'all', ...(!walk && !isDeep(last) && { names: [asGlob(last)] }) };
    names = names.slice(0, deep);
  }
  const first = names.findIndex(hasMarks);
  if (first < 0 && !walk && !opening?.git) return undefined;
  const wild = first < 0 ? [] : names.splice(first);
  return named(path, {
    path: joined(names),
    wild: wild.map(asGlob),
    dots: wild.some((name) => name.startsWith(mark.anyHidden)),
    writes: access === 'writes',
    ...(walk && { walk }),
    ...(opening?.git && { git: opening.git }),
  });
}

/** A look for other secrets than today's says nothing. */
const named = ({ site }: Path, search: Omit<Search, 'id'>): Search => ({
  id: sha256(JSON.stringify([site.sought, search])).slice(0, 16),
  ...search,
});

/** Has the agent look for it, and says whether it found nothing there. */
export function isAbsent(path: Path): boolean {
  path.opening = 'presence';
  const search = searchOf(path, 'lists');
  return Boolean(search && path.site.found.get(search.id)?.length === 0);
}

export const joined = (names: readonly string[]) => (names.length > 1 ? names.join('/') : `${names[0]}/`);

/** Takes in what the agent says that it found. */
export function takeFinds(part: Part, access: Access): void {
  const behindLinks: Path[] = [];
  const taken = new Set<string>();
  for (const path of part[access]) {
    if (path.opening === 'presence') continue;
    const { site } = path;
    const search = searchOf(path, access);
    const found = search && site.found.get(search.id);
    path.seen = Boolean(found) || (path.opening === 'quiet' && path.isWild);
    if (access !== 'lists' && site.isBlind) part.unseen = true;
    // A wildcard that only changes files shows no content.
    if (search !== undefined && !found && (access === 'reads' || access === 'lists')) part.unseen = true;
    // A search's filters all stand for the one search.
    if (!search || !found || taken.has(search.id)) continue;
    taken.add(search.id);
    const paths = found.map((names) => new Path('.', site, names));
    (access === 'writes' || access === 'deletes' ? behindLinks : part.finds).push(...paths);
  }
  for (const path of behindLinks) part[access].push(path);
}
