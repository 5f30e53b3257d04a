import { everyTool } from './rules.ts';

export const isPattern = (key: string) => key.includes('*');

/** Gives the function that finds the entries which apply to a name, in the file's order. */
export function matcherOf<Keyed extends { key: string }>(
  entries: readonly Keyed[],
): (name: string) => Keyed[] {
  // Each is filed under its longest fixed text, so that a name meets only those that it could match.
  const filed = new Map<string, { entry: Keyed; index: number; pieces: string[] }[]>();
  const lengths = new Set<number>();
  for (const [index, entry] of entries.entries()) {
    const pieces = (entry.key === everyTool ? '*' : entry.key).split('*');
    const clue = pieces.reduce((one, other) => (other.length > one.length ? other : one));
    if (pieces.length > 1) lengths.add(clue.length);
    if (!filed.has(clue)) filed.set(clue, []);
    filed.get(clue)?.push({ entry, index, pieces });
  }
  return (name) => {
    const clues = new Set([name]);
    for (const length of lengths)
      for (let at = 0; at + length <= name.length; at++) clues.add(name.slice(at, at + length));
    return [...clues]
      .flatMap((clue) => filed.get(clue) ?? [])
      .filter(({ pieces }) => fits(name, pieces))
      .toSorted((a, b) => a.index - b.index)
      .map(({ entry }) => entry);
  };
}

/** Whether a name is these pieces, with any text between them. */
function fits(name: string, pieces: string[]): boolean {
  const [first, last] = [pieces[0] ?? '', pieces.at(-1) ?? ''];
  if (pieces.length === 1) return name === first;
  if (!name.startsWith(first) || !name.endsWith(last)) return false;
  let at = first.length;
  for (const piece of pieces.slice(1, -1)) {
    const found = name.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return at <= name.length - last.length;
}
