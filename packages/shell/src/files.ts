// The parts of calls that are not shell commands.
import { type Access, Part } from './part.ts';
import { Path, type Site } from './path.ts';
import { workMax } from './scan.ts';
import { filtered, literal } from './word.ts';

export const pathAt = (path: string, site: Site, whole = false) =>
  new Path(literal(path), site, site.cwd, whole);

export function accessPart(access: Access, path: string, site: Site): Part {
  const part = new Part(path);
  part[access].push(pathAt(path, site, access === 'deletes'));
  return part;
}

/** A look into a folder, at the files that the filter picks. Spaces or commas may separate several filters. */
export function searchPart(access: Access, folder: string, filter: string, site: Site): Part {
  const part = new Part(`${folder} ${filter}`.trim());
  const start = literal(folder || '.');
  const filters = literal(filter)
    .split(/\s+/)
    .flatMap((each) => (each.includes('{') ? each : each.split(',')))
    .filter((each) => each !== '' && !each.startsWith('!'));
  if (filter.length > 4096) part.doubt = 'its filter is too long';
  const words = part.unknown
    ? []
    : filters.flatMap((each) => (/^([/~]|\w:)/.test(each) ? each : filtered(start, each)));
  let work = 0;
  for (const word of [start, ...words]) {
    const path = new Path(word, site);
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
