// Policy never touches a file system, so the hook tells it where the paths in a call really lead.
import { readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Context, JsonObject } from '@secondkey/protocol';

const wordsMax = 1000;
const linksMax = 64;
const hopsMax = 40;
const pathLengthMax = 4096;

/** Whatever could be a path: an argument that is named as one, a file of a patch, or a word of a command. */
function wordsIn(args: JsonObject): string[] {
  return Object.entries(args).flatMap(([name, value]) => {
    const texts = [value].flat().filter((each) => typeof each === 'string');
    if (name !== 'command') return /path|include/.test(name) ? texts : [];
    return texts.flatMap((text) =>
      text.trimStart().startsWith('*** Begin Patch')
        ? (text.match(/(?<=^\s{0,8}\*\*\* (?:\w+ File|Move to): ).+/gm) ?? []).map((path) => path.trim())
        : [...text.split(/[\s"'`;|&<>()=]+/), ...text.split(/["']/)],
    );
  });
}

function attempt(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Like realpath, but a file that is yet to be written has a place too, even behind a link. */
function realOf(path: string, hops = 0): string {
  const real = attempt(() => realpathSync.native(path));
  if (real || dirname(path) === path) return real ?? path;
  const folder = realOf(dirname(path), hops);
  const own = join(folder, basename(path));
  const target = hops < hopsMax && attempt(() => readlinkSync(own));
  return target ? realOf(resolve(folder, target), hops + 1) : own;
}

/** Gives `context.links`. A workspace that is itself behind a link keeps the name by which the host knows it. */
export function linksIn(args: JsonObject, { workspace, cwd = workspace, home }: Context): Context['links'] {
  if (!workspace || !cwd) return undefined;
  const realWorkspace = realOf(workspace);
  const words = new Set(['.', ...wordsIn(args).filter((word) => word && word.length < pathLengthMax / 2)]);
  const links = [...words].slice(0, wordsMax).flatMap((word) => {
    const full = home ? word.replace(/^~(?=\/|$)/, () => home) : word;
    // Not normalised, since `..` after a link leaves the link's target.
    const written = (isAbsolute(full) ? full : cwd + sep + full).replace(/[\\/][^\\/]*[*?].*/s, '');
    const real = realOf(written || sep);
    const inside = relative(realWorkspace, real);
    const target = inside.split(sep)[0] === '..' ? real : resolve(workspace, inside);
    const named = resolve(written || sep);
    return target === named ? [] : [[named, target] as const];
  });
  // In a folder that is itself behind a link, every word would be one.
  const [own] = links.filter(([named]) => named === resolve(cwd));
  const follows = ([named, target]: (typeof links)[number]) =>
    own && named.startsWith(own[0] + sep) && target === own[1] + named.slice(own[0].length);
  const told = links.filter((link) => !follows(link));
  if (told.length > linksMax) throw new Error(`the call names more than ${linksMax} paths behind links`);
  return told.length > 0 ? Object.fromEntries(told) : undefined;
}
