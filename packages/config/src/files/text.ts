import { readFileSync, statSync } from 'node:fs';
import { utf8Text } from '../variables.ts';
import { FileError } from './place.ts';

/** Keeps a byte order mark, so that the text's hash is the file's. */
export function readText(file: string, what: string, mibMax: number): string {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > mibMax * 2 ** 20) throw new Error(`it is larger than ${mibMax} MiB`);
    return utf8Text(readFileSync(file));
  } catch (error) {
    throw new FileError(file, null, `cannot read ${what}: ${(error as Error).message}`);
  }
}
