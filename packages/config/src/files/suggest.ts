import leven from 'leven';

const lengthMax = 128;

/** The end of a message about a word that is not one of `known`. Empty if none is close. */
export function didYouMean(word: string, known: Iterable<string>, editsAtMost = Infinity): string {
  if (word.length > lengthMax) return '';
  // Two swapped letters are two edits.
  const editsMax = Math.min(editsAtMost, word.length - 1, Math.max(2, word.length / 3));
  const [closest] = [...known]
    .map((name) => ({
      name,
      edits: leven(word.toLowerCase(), name.toLowerCase(), { maxDistance: Math.floor(editsMax) + 1 }),
    }))
    .filter(({ edits }) => edits <= editsMax)
    .toSorted((a, b) => a.edits - b.edits);
  return closest && closest.name !== word ? `. Did you mean "${closest.name}"?` : '';
}
