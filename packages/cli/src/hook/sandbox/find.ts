import { type Dirent, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const installed = new Set(['node_modules', 'site-packages', '.git', '.cache']);

/** A folder that is gone or closed holds nothing that a command could read. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The files and whole folders that match, nearest first. It stops going deeper after `entriesMax` names. */
export function findBelow(root: string, pattern: RegExp, entriesMax: number): string[] {
  const found: string[] = [];
  const folders = [''];
  let seen = 0;
  for (const folder of folders) {
    if (seen > entriesMax) break;
    for (const entry of entriesOf(join(root, folder))) {
      seen++;
      const path = folder + entry.name;
      const holdsFiles = entry.isDirectory() || (entry.isSymbolicLink() && isFolder(join(root, path)));
      if (pattern.test(holdsFiles ? `${path}/` : path)) found.push(join(root, path));
      else if (entry.isDirectory() && !installed.has(entry.name)) folders.push(`${path}/`);
    }
  }
  return found;
}
