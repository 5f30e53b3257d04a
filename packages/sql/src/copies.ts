// The tree has a copy of the source of `SET (a, b) = source` for each column. Nested, 600 bytes would fill a gigabyte.
import type { ScanToken } from 'libpg-query';

/** A long string costs less than as many bytes of syntax. */
const bytesPerToken = 64;

/** What stands between two brackets. */
interface Group {
  /** How often the tree has each of its tokens, outside an assignment. */
  copies: number;
  items: number;
  mayBeTargets: boolean;
}

/** How many tokens the tree can stand for, at most. A comparison of rows may be taken for an assignment. */
export function tokensWithCopies(tokens: readonly ScanToken[]): number {
  const outer: { group: Group; copies: number }[] = [];
  let group: Group = { copies: 1, items: 1, mayBeTargets: false };
  let closed: Group | undefined;
  let copies = 1;
  let last = '';
  let size = 0;
  for (const { text, tokenName } of tokens) {
    if (tokenName.endsWith('_COMMENT')) continue;
    size += copies * Math.ceil(text.length / bytesPerToken);
    if (text === '(' || text === '[') {
      outer.push({ group, copies });
      group = { copies, items: 1, mayBeTargets: /^(set|,)$/i.test(last) };
    } else if (text === ')' || text === ']') {
      closed = group;
      ({ group, copies } = outer.pop() ?? { group, copies });
    } else if (text === ',' || text === ';') {
      group.items++;
      copies = group.copies;
    } else if (text === '=' && last === ')' && closed?.mayBeTargets) {
      copies = Math.max(copies, group.copies * closed.items);
    }
    last = text;
  }
  return size;
}
