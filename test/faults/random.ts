import { createHash } from 'node:crypto';

/** Draws whole numbers below a bound. The same name gives the same series. */
export function seeded(...name: (string | number)[]): (below: number) => number {
  let drawn = 0;
  return (below) => createHash('sha256').update(`${name.join()} ${drawn++}`).digest().readUInt32BE() % below;
}
