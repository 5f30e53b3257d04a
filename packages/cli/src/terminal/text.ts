import { escapeUnit, showHidden } from '@secondkey/protocol';

const gutter = '  │ ';
const wrappedGutter = '  ┆ ';

/**
 * Sets off text that somebody else wrote. Every line gets a gutter, and none is left for the terminal to
 * wrap, so the text can never start a line and pose as ours.
 */
export function quoted(text: string, columns = terminalColumns()): string[] {
  return showHidden(text, { keepLines: true })
    .split('\n')
    .flatMap((line) =>
      wrap(line, columns - gutter.length).map((part, at) => (at ? wrappedGutter : gutter) + part),
    );
}

function terminalColumns(): number {
  return process.stdout.columns || Number(process.env.COLUMNS) || Infinity;
}

function wrap(line: string, columns: number): string[] {
  const parts: string[] = [];
  let part = '';
  let used = 0;
  for (const character of line) {
    // Terminals disagree on widths, so anything outside ASCII is taken to be wide.
    const width = character <= '~' ? 1 : 2;
    if (part && used + width > columns) {
      parts.push(part);
      [part, used] = ['', 0];
    }
    part += character;
    used += width;
  }
  return [...parts, part];
}

/** As JSON, so that `"20"` differs from `20` and an escape from its spelling. A string breaks after each `\n`. */
export function quotedJson(value: unknown, columns?: number): string[] {
  const json = JSON.stringify(value, null, 2).replace(/\\./g, (escape) =>
    escape === '\\n' ? '\\n\n    ' : escape,
  );
  return quoted(json, columns);
}

/** Somebody's text or JSON under a heading of ours, if there is any. */
export function section(heading: string, content: unknown): string[] {
  if (content === null || content === undefined || JSON.stringify(content) === '{}') return [];
  return ['', heading, ...(typeof content === 'string' ? quoted(content) : quotedJson(content))];
}

/** JSON that parses to the same value, and in which nothing can hide or act on a terminal. */
export function safeJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(/[^\n -~]/gu, (character) =>
    showHidden(character) === character ? character : character.replace(/[^]/g, escapeUnit),
  );
}

export function table(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map((cell) => showHidden(cell)));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0),
  );
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

export const number = (count: number) => count.toLocaleString('en');

export interface Format {
  json?: boolean;
}

export function print<Value>({ json }: Format, value: Value, describe: (value: Value) => string[]): void {
  console.log(json ? safeJson(value) : describe(value).join('\n'));
}
