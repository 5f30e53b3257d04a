import { randomInt } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** One word, so that a text index has it too, and with no letter of a hash. */
export const newMarker = () =>
  Array.from({ length: 16 }, () => 'ghijklmnopqrstuvwxyz'[randomInt(20)]).join('');

/** The files that hold a piece of a marker. Compression can break up the whole of it. */
export function filesHolding(folder: string, marker: string): string[] {
  const pieces = Array.from({ length: marker.length - 7 }, (_, at) => marker.slice(at, at + 8));
  const anyPiece = new RegExp(pieces.join('|'));
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => {
    const path = join(folder, name);
    try {
      return statSync(path).isFile() && anyPiece.test(readFileSync(path, 'latin1'));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return false;
      throw error;
    }
  });
}
