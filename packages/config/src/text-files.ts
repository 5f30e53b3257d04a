import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { ConfigError, utf8Text } from './variables.ts';

/** Reads UTF-8 from a file that the user named. `-` is standard input. */
export function readText(path: string): string {
  try {
    return utf8Text(readFileSync(path === '-' ? 0 : path)).replace(/^\uFEFF/, '');
  } catch (error) {
    throw new ConfigError(`Cannot read ${path}: ${(error as Error).message}`);
  }
}

/** Replaces a file whole or not at all. */
export function replaceFile(path: string, text: string, mode = 0o666): void {
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, text, { mode, flush: true });
  renameSync(draft, path);
}

/** The same, for a file that only its owner may read. */
export const writePrivate = (path: string, text: string) => replaceFile(path, text, 0o600);
