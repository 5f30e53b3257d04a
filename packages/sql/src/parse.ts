import type { Node, ParseResult, ScanResult } from 'libpg-query';
import { tokensWithCopies } from './copies.ts';
import { askParser } from './thread.ts';

export const limits = {
  bytes: 256 * 1024,
  /** Words and signs, which decide how long a text holds the thread. */
  words: 30_000,
  /** Levels of the tree. Each `+`, `||`, `JOIN` or `UNION` of a chain is one. */
  depth: 500,
  /** Each column is tried against each table that it could belong to. */
  steps: 150_000,
};

/** A text that cannot be judged, by its own fault. The message is for the agent. */
export class InvalidSql extends Error {}

export const tooDeep = () => new InvalidSql(`the SQL is nested more than ${limits.depth} levels deep`);

/** No fewer than its tokens, as those in strings and comments count too. Scanning it would cost more than parsing it. */
const wordsIn = (text: string) => text.match(/[a-z_\x80-\uffff][\w\x80-\uffff]*|\d+|\S/gi)?.length ?? 0;

function read<Result>(method: 'parseSync' | 'scanSync', text: string): Result {
  if (Buffer.byteLength(text) > limits.bytes)
    throw new InvalidSql(`the SQL is longer than ${limits.bytes / 1024} KiB`);
  if (wordsIn(text) > limits.words)
    throw new InvalidSql(`the SQL has more than ${limits.words.toLocaleString('en')} words and signs`);
  if (text.includes('\0')) throw new InvalidSql('the SQL holds a NUL character');
  // The library refuses an empty text, though not a blank one.
  const answer = askParser(method, text.trim() ? text : ';');
  if ('json' in answer) return JSON.parse(answer.json);
  const { message, position } = answer;
  if (/^(stack depth limit exceeded|memory exhausted|Maximum call stack)/.test(message)) throw tooDeep();
  if (position === undefined) throw new Error(`the SQL parser failed: ${message}`);
  throw new InvalidSql(`the SQL does not parse at character ${position + 1}: ${message}`);
}

/** The statements of a text, of which there is at least one. */
export function parseSql(text: string): { text: string; tree: Node }[] {
  const mayAssignRow = /\bset\b/i.test(text) && /\)\s*(=|--|\/\*)/.test(text);
  if (mayAssignRow && tokensWithCopies(tokensOf(text)) > 2 * limits.words)
    throw new InvalidSql('the SQL assigns too much at once: set its columns one by one');
  const bytes = Buffer.from(text);
  const statements = (read<ParseResult>('parseSync', text).stmts ?? []).flatMap(
    ({ stmt: tree, stmt_location: start = 0, stmt_len: length }) =>
      tree ? { text: bytes.toString('utf8', start, length && start + length).trim(), tree } : [],
  );
  if (statements.length === 0) throw new InvalidSql('the SQL holds no statement');
  return statements;
}

/** Offsets count UTF-8 bytes, as the tree's do. */
export const tokensOf = (text: string) => read<ScanResult>('scanSync', text).tokens;
