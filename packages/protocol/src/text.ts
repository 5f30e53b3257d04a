// Controls, format characters (zero width, bidirectional), separators other than the space, and the
// letters and marks that draw nothing.
const hidden = /(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** Writes every character that a reader could not see as an escape, so that text cannot hide or act. */
export function showHidden(text: string, { keepLines = false } = {}): string {
  return text.replace(hidden, (character) => {
    if (character === '\n') return keepLines ? character : '\\n';
    const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return hex.length > 4 ? `\\u{${hex}}` : `\\u${hex.padStart(4, '0')}`;
  });
}

/** Cuts text to `lengthMax` code units, never inside a character, and marks the cut. */
export function shorten(text: string, lengthMax: number): string {
  if (text.length <= lengthMax) return text;
  return `${text.slice(0, lengthMax - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}
