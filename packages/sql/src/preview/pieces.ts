import { tokensOf } from '../parse.ts';

/** A token, or all that is between two parentheses. Its place is in bytes, as in the tree. */
export interface Piece {
  start: number;
  end: number;
  /** A keyword in lowercase, or nothing. */
  word: string;
  inner?: Piece[];
}

/** For a text that parses. Comments and semicolons are left out. */
export function piecesOf(text: string): Piece[] {
  const top: Piece[] = [];
  const open: Piece[] = [];
  let previous = '';
  for (const { start, end, text: token, tokenName, keywordKind } of tokensOf(text)) {
    if (tokenName.endsWith('_COMMENT') || token === ';') continue;
    // After a dot or AS, any keyword is a name.
    const word = keywordKind > 0 && previous !== '.' && previous !== 'as' ? token.toLowerCase() : '';
    previous = word || (token === '.' ? token : '');
    const closed = token === ')' && open.pop();
    if (closed) {
      closed.end = end;
      continue;
    }
    const piece: Piece = { start, end, word, ...(token === '(' && { inner: [] }) };
    (open.at(-1)?.inner ?? top).push(piece);
    if (piece.inner) open.push(piece);
  }
  return top;
}
