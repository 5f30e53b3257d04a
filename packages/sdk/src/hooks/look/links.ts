// Where the paths of a call really lead.
import { readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import type { Context } from '@secondkey/protocol';

const linksMax = 64;
const hopsMax = 40;

function attempt(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const withSlashes = (path: string) => (sep === '/' ? path : path.replaceAll(sep, '/'));

/** Like realpath, but a file that is yet to be written has a place too, even behind a link. */
export function realOf(path: string, hops = 0): string {
  const real = attempt(() => realpathSync.native(path));
  if (real || dirname(path) === path) return withSlashes(real ?? path);
  const folder = realOf(dirname(path), hops);
  const own = join(folder, basename(path));
  const target = hops < hopsMax && attempt(() => readlinkSync(own));
  return target ? realOf(resolve(folder, target), hops + 1) : withSlashes(own);
}

/** Gives the path with one folder at its start replaced by another. */
export const moved = (path: string, from: string, to: string) =>
  path === from || path.startsWith(`${from}/`) ? to + path.slice(from.length) : path;

/** Gives `context.links`. `known` gives a real path the name by which the host knows it. */
export function linksAmong(paths: string[], known: (real: string) => string): Context['links'] {
  const told: [named: string, target: string][] = [];
  // The shorter first, since a folder behind a link stands for all that is under it.
  for (const path of paths.toSorted((a, b) => a.length - b.length)) {
    const [named, target] = [withSlashes(resolve(path)), known(realOf(path))];
    if (target === named || told.some(([from, to]) => moved(named, from, to) === target)) continue;
    if (told.some(([from]) => from === named))
      throw new Error(`the call spells ${named} in two ways that lead to different files`);
    if (told.push([named, target]) > linksMax)
      throw new Error(`the call names more than ${linksMax} paths behind links`);
  }
  return told.length > 0 ? Object.fromEntries(told) : undefined;
}
