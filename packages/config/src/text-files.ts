import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ConfigError, utf8Text } from './variables.ts';

/** Reads UTF-8 from a file that the user named. `-` is standard input. */
export function readText(path: string): string {
  try {
    return utf8Text(readFileSync(path === '-' ? 0 : path)).replace(/^\uFEFF/, '');
  } catch (error) {
    throw new ConfigError(`Cannot read ${path}: ${(error as Error).message}`);
  }
}

/** Makes a file's content, or the names in a folder, outlast a power cut. */
export function syncToDisk(path: string): void {
  const isFolder = statSync(path).isDirectory();
  // Windows syncs only a file, and only one that is open for writing.
  if (isFolder && process.platform === 'win32') return;
  const file = openSync(path, isFolder ? 'r' : 'r+');
  try {
    fsyncSync(file);
  } catch (error) {
    // Some network and shared file systems cannot sync a folder. Postgres lets that pass too.
    if (!isFolder || (error as NodeJS.ErrnoException).code !== 'EINVAL') throw error;
  } finally {
    closeSync(file);
  }
}

/** Makes a folder and those above it, so that they outlast a power cut. */
export function makeFolder(path: string, mode = 0o777): void {
  const folder = resolve(path);
  if (folder !== dirname(folder) && !existsSync(dirname(folder))) makeFolder(dirname(folder), mode);
  if (mkdirSync(folder, { recursive: true, mode })) syncToDisk(dirname(folder));
}

/** Replaces a file whole or not at all, and for good once this returns. */
export function replaceFile(path: string, text: string, mode = 0o666): void {
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, text, { mode, flush: true });
  renameSync(draft, path);
  syncToDisk(dirname(path));
}

/** The same, for a file that only its owner may read. */
export const writePrivate = (path: string, text: string) => replaceFile(path, text, 0o600);
