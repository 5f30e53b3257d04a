// What is still said of a call whose content must be kept nowhere.
import { type Evaluation, shorten } from '@secondkey/protocol';
import type { Rule } from './policy.ts';

const summaryLengthMax = 300;

/** Only the parts that set off one of the rules stay, and of those only what they touch. */
export function withhold(
  tool: string,
  analysis: Evaluation['analysis'],
  rules: readonly Rule[],
): Pick<Evaluation, 'withheld' | 'summary' | 'analysis'> {
  const all = analysis?.parts ?? [];
  const parts = all
    .filter((part) => rules.some(({ id }) => part.rules.includes(id)))
    .map(({ sql, ...part }) => ({
      ...part,
      ...(sql && { sql: { ...sql, columnsRead: [], columnsWritten: [], functions: [] } }),
      text: tool,
      doubt: null,
    }));
  const paths = new Set(
    parts.flatMap(({ lists, reads, writes, deletes }) => [...writes, ...deletes, ...reads, ...lists]),
  );
  const summary = paths.size > 0 ? `${tool} on ${[...paths].join(', ')}` : tool;
  return {
    withheld: true,
    summary: shorten(summary, summaryLengthMax).toWellFormed(),
    analysis: analysis && { parts, omitted: analysis.omitted + all.length - parts.length },
  };
}
