import { closeSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ConfigError } from '@secondkey/config';

// Loaded late, because it has no build for musl and `serve` locks nothing. Its 1.6 crashes Node 20.
const tryLock = (file: number): boolean =>
  createRequire(import.meta.url)('fs-native-extensions').tryLock(file);

/**
 * Keeps a second process out of a folder, and returns the release. The system frees the lock when its process
 * dies, and a busy or frozen process cannot lose it to a timeout.
 */
export async function lockFolder(folder: string): Promise<() => void> {
  // The file stays behind, since a process that locked a deleted one would exclude nobody.
  const file = openSync(join(folder, '.lock'), 'a', 0o600);
  try {
    if (!tryLock(file)) throw inUse(folder);
  } catch (error) {
    closeSync(file);
    // EBUSY is how Windows says that the file is locked.
    throw (error as NodeJS.ErrnoException).code === 'EBUSY' ? inUse(folder) : error;
  }
  let isHeld = true;
  return () => {
    if (isHeld) closeSync(file);
    isHeld = false;
  };
}

const inUse = (folder: string) =>
  new ConfigError(`${folder} is in use by another Secondkey process. Stop it, or choose another folder.`);
