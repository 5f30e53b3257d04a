import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { makeFolder, replaceFile } from '@secondkey/config/text-files';
import { type AnchorStore, anchorName, isAnchorName, noteBytesMax } from './store.ts';

/** For development. Whoever can write to the folder can rewrite its anchors. */
export function folderStore(folder: string): AnchorStore {
  const create = async () => makeFolder(folder);
  const stored = (name: string, note: string) => ({ name, note, hidden: false, lock: null });

  async function read(name: string) {
    const path = join(folder, name);
    return stored(name, (await stat(path)).size > noteBytesMax ? '' : await readFile(path, 'utf8'));
  }

  return {
    writeOnce: false,
    create,
    check: create,

    async list(after = '') {
      const names = (await readdir(folder)).filter((name) => isAnchorName(name) && name > after);
      return names.sort().map((name) => ({ name, read: () => read(name) }));
    },

    async put(checkpoint, note) {
      replaceFile(join(folder, anchorName(checkpoint)), note);
      return stored(anchorName(checkpoint), note);
    },
  };
}
