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

/** Replaces a file whole or not at all, and lets only its owner read it. */
export function writePrivate(path: string, text: string): void {
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, text, { mode: 0o600, flush: true });
  renameSync(draft, path);
}
