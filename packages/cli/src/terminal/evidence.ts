// What the gate has found out about a call: its facts, its parts, its run and its result.
import { describeCount, previewsIn } from '@secondkey/console/preview';
import {
  describeAskingAgain,
  movesBetween,
  whenRechecked,
  whyApprovalStood,
} from '@secondkey/console/readings';
import { describeTable, type ResultTable, tablesIn } from '@secondkey/console/result';
import { describePart, markingCalls, sharesText, sqlOf } from '@secondkey/console/wording';
import { type Action, describeMove, type Moved, shorten, showHidden } from '@secondkey/protocol';
import { quoted, quotedJson, section, table } from './text.ts';

const returnedLengthMax = 2000;
/** Every cell is padded to its column's widest, so a table with a longer one is shown as JSON. */
const cellLengthMax = 200;

export const listMoves = (moves: readonly Moved[]) =>
  moves.map((move) => showHidden(describeMove(move))).join('\n');

/** That a call is asked again comes before all else. */
export function leadOf(action: Action): string[] {
  const { moved, supersedes, supersededBy } = action;
  const [headline, detail = ''] = describeAskingAgain(action) ?? [];
  if (!headline) return [];
  return [
    headline,
    ...quoted(moved ? `${detail}\n${listMoves(moved)}` : detail),
    ...(supersedes ? [`The earlier action: secondkey actions show ${supersedes}`] : []),
    ...(supersededBy ? [`The new action: secondkey actions show ${supersededBy}`] : []),
    '',
  ];
}

export function describeReadings(action: Action): string[] {
  const { facts, recheck } = action;
  const first = section('Facts that policy read', facts);
  const moves = recheck ? movesBetween(facts, recheck.facts) : [];
  if (moves.length === 0) return first;
  return [
    ...first,
    ...section(`Facts ${whenRechecked(action)}`, recheck?.facts),
    ...section('What changed between the two', listMoves(moves)),
    ...[whyApprovalStood(action) ?? []].flat(),
  ];
}

/** The parts that the verdict is about, and every statement of SQL. */
export function describeParts(action: Action): string[] {
  const { analysis, rules, verdict } = action;
  if (!analysis) return [];
  const deciding = rules.filter((rule) => rule.verdict === verdict);
  const sql = sqlOf(action);
  const parts = analysis.parts.flatMap((part, index) => {
    const ids = deciding.filter(({ id }) => part.rules.includes(id)).map(({ id }) => id);
    if (part.sql) {
      // Under a heading of its own, so that no line of a statement can pass for what the gate found.
      const found = describePart(part).map((line) => showHidden(line));
      return [
        ...section('A statement', sharesText(part, analysis.parts[index - 1]) ? null : part.text),
        ...section(
          `What it does${ids.length > 0 ? `, which matches ${ids.join(', ')}` : ''}`,
          found.join('\n'),
        ),
      ];
    }
    if (ids.length === 0) return [];
    const lines = [part.text, ...describePart(part).map((line) => `  ${showHidden(line)}`)];
    return section(`The part that matches ${ids.join(', ')}`, lines.join('\n'));
  });
  return [
    ...section('The SQL, whole', analysis.parts.every(({ text }) => text === sql) ? null : sql),
    ...parts,
    ...(analysis.omitted > 0 ? [`Parts that only the arguments show: ${analysis.omitted}`] : []),
  ];
}

export function describePreviews({ facts }: Action): string[] {
  return previewsIn(facts).flatMap((preview) => {
    const { doubt, tables, leavesOut } = preview;
    const lines = [
      describeCount(preview),
      doubt && `Why: ${doubt}`,
      tables.length > 0 && `Tables: ${tables.join(', ')}`,
      leavesOut.length > 0 && 'What the count leaves out:',
      ...leavesOut.map((sentence) => `  - ${sentence}`),
    ];
    return section(
      'Preview, from the database',
      lines.flatMap((line) => (line ? showHidden(line) : [])).join('\n'),
    );
  });
}

/** `earlier` has those of the calls that were fetched. */
export function describeMarkedBy(action: Action, earlier: readonly Action[]): string[] {
  const calls = markingCalls(action).flatMap(({ id, tool, marks }) => {
    const heading = showHidden(`${id} (${tool}) left the marks ${marks.join(', ')}`);
    const { result = null } = earlier.find((each) => each.id === id) ?? {};
    if (result === null) return ['', heading];
    const text = typeof result === 'string' ? result : JSON.stringify(result, null, 2);
    const cut = text.length > returnedLengthMax ? ', of which this is the start' : '';
    return section(`${heading}, and returned a result${cut}`, shorten(text, returnedLengthMax));
  });
  const hasRun = calls.length > 0 && action.context.runId;
  return [...calls, ...(hasRun ? ['', `The whole run: secondkey actions list-run ${action.id}`] : [])];
}

export function describeResult({ result, receipt }: Action): string[] {
  const heading = `Result, from the tool${receipt?.truncated ? ', cut at the size limit' : ''}`;
  const tables = tablesIn(result);
  return tables ? ['', heading, ...tables.flatMap(describeRows)] : section(heading, result);
}

function describeRows(answer: ResultTable): string[] {
  // Quoted where it could pass for null, for nothing or for two cells.
  const isPlain = (cell: unknown) => typeof cell === 'string' && !/^(null|)$|^["\s]|\s$|\s\s/.test(cell);
  const cells = [answer.columns, ...answer.rows].map((row) =>
    row.map((cell) => (isPlain(cell) ? String(cell) : JSON.stringify(cell))),
  );
  if (cells.flat().some(({ length }) => length > cellLengthMax)) return quotedJson(answer);
  const rows = answer.columns.length > 0 ? table(cells) : [];
  return quoted([...rows, showHidden(describeTable(answer))].join('\n'));
}
