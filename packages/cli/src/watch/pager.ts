import type { Keyboard } from './keyboard.ts';

/** For the question beneath, and for a heading that wraps. */
const spareRows = 4;

/**
 * Prints a screenful at a time, so that no part of a call scrolls away unseen. Gives whatever was typed in place of
 * reading on: nothing if all was shown, and `s` if the question was overtaken.
 */
export async function showWhole(
  keyboard: Pick<Keyboard, 'ask'>,
  lines: readonly string[],
  ways: string,
  overtaken: AbortSignal,
): Promise<string> {
  const screenful = Math.max(1, (process.stdout.rows || Infinity) - spareRows);
  for (let shown = 0; ; ) {
    console.log(lines.slice(shown, (shown += screenful)).join('\n'));
    if (shown >= lines.length) return '';
    const answer = await keyboard.ask(
      `${lines.length - shown} more lines. Enter shows them, ${ways}: `,
      overtaken,
    );
    const key = answer?.trim().toLowerCase() ?? 's';
    if (key === 'n' || key === 's') return key;
  }
}
