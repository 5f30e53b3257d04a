import { accessPart, unknownPart } from './files.ts';
import type { Part } from './part.ts';
import type { Site } from './path.ts';
import { workMax } from './scan.ts';

const filesMax = 1000;

const header = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/s;
const marker = /^\*\*\* (Begin Patch|End Patch|End of File)$/;

/** Codex trims a line by Unicode's white space, which has one character more than JavaScript's. */
const trimmed = (line: string) => line.replaceAll('\u0085', ' ').trim();

/** The text of each new file. */
function addedBy(patch: string): Map<string, string> {
  const added = new Map<string, string>();
  for (const file of patch.split(/^\*\*\* Add File: /m).slice(1)) {
    const [path = '', ...lines] = file.split('\n');
    const end = lines.findIndex((line) => !line.startsWith('+'));
    const own = lines.slice(0, end).map((line) => `${line.slice(1)}\n`);
    added.set(trimmed(path), own.join(''));
  }
  return added;
}

/** What a patch in the form of Codex's `apply_patch` does. Any line that could be a header is taken for one. */
export function patchParts(patch: string, site: Site): Part[] {
  const lines = patch
    .split('\n')
    .map(trimmed)
    .filter((line) => line.startsWith('***') && !marker.test(line));
  if (lines.length === 0) return [unknownPart(patch, 'it names no file')];
  if (lines.length > filesMax) return [unknownPart(patch, `it names more than ${filesMax} files`)];

  const added = addedBy(patch);
  const parts = lines.flatMap((line, index) => {
    const [, verb, path] = header.exec(line) ?? [];
    if (path === undefined) return unknownPart(line, 'it is no line of a patch');
    const isMoved = lines[index + 1]?.startsWith('*** Move to: ');
    const access = verb === 'Delete File' || isMoved ? 'deletes' : 'writes';
    const content = verb === 'Add File' ? added.get(path) : undefined;
    return [...new Set([path, path.trim()])].map((name) =>
      Object.assign(accessPart(access, name, site), { content }),
    );
  });
  const work = parts.flatMap(({ paths }) => paths).reduce((sum, { cost }) => sum + cost, 0);
  return work > workMax ? [unknownPart(patch, 'its paths are too long to follow')] : parts;
}
