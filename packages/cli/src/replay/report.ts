import { existsSync } from 'node:fs';
import { shorten, showHidden } from '@secondkey/protocol';
import { number, table } from '../terminal/text.ts';
import { gistOf } from './gist.ts';
import type { Judged, Objection, Outcome } from './judge.ts';
import type { Recorded, Recording } from './recorded.ts';

const gistsShownMax = 5;
const skippedShownMax = 5;

type Counts = Record<Outcome, number>;

interface Reason extends Pick<Objection, 'rule' | 'reason'> {
  outcome: Outcome;
  times: number;
  /** How many of those times a reviewer could remember the approval. */
  offered: number;
  what: { text: string; times: number }[];
}

/** Its own counts are of commands. */
export interface Report extends Counts {
  commands: number;
  sessions: number;
  /** Of every tool, commands included. */
  calls: Counts & { total: number };
  /** The most frequent first. */
  reasons: Reason[];
  /** Each call that was asked about or blocked. */
  held: { file?: string; line: number; tool?: string; outcome: Outcome; rules: string[]; part: string }[];
  /** How many calls were made in a workspace that is not on this machine. */
  elsewhere: number;
  skipped: Recording['skipped'];
}

const noCounts = (): Counts => ({ allowed: 0, listed: 0, covered: 0, asked: 0, blocked: 0 });
const byTimes = (one: { times: number }, other: { times: number }) => other.times - one.times;

/** With `quotes`, which is for one file of commands, `held` gives each part as it was written. */
export async function reportOn(
  { calls, skipped }: Recording,
  judge: (call: Recorded) => Promise<Judged>,
  quotes: boolean,
): Promise<Report> {
  const [ofCommands, ofCalls] = [noCounts(), noCounts()];
  const rows = new Map<string, Omit<Reason, 'what'> & { gists: Map<string, number> }>();
  const held: Report['held'] = [];
  for (const call of calls) {
    const { file, line, tool, args } = call;
    const { outcome, objections } = await judge(call);
    const command = tool === 'Bash' ? String(args.command) : undefined;
    ofCalls[outcome]++;
    if (command !== undefined) ofCommands[outcome]++;
    if (outcome !== 'asked' && outcome !== 'blocked') continue;

    const gist = (part = command) => (command !== undefined && gistOf(part ?? '')) || shorten(tool, 80);
    for (const { rule, reason, part, isOffered } of objections.filter(({ isMet }) => !isMet)) {
      const key = JSON.stringify([outcome, rule, reason]);
      const row = rows.get(key) ?? {
        outcome,
        rule,
        reason,
        times: 0,
        offered: 0,
        gists: new Map<string, number>(),
      };
      rows.set(key, row);
      row.times++;
      if (isOffered) row.offered++;
      row.gists.set(gist(part), (row.gists.get(gist(part)) ?? 0) + 1);
    }
    const { part } = objections.find((each) => each.part && !each.isMet) ?? {};
    const shown = quotes ? { part: shorten(part ?? command ?? tool, 300) } : { part: gist(part), file, tool };
    held.push({ line, outcome, rules: objections.map(({ rule }) => rule), ...shown });
  }

  const reasons = [...rows.values()].map(({ gists, ...reason }) => ({
    ...reason,
    what: [...gists].map(([text, times]) => ({ text, times })).sort(byTimes),
  }));
  return {
    commands: calls.filter(({ tool }) => tool === 'Bash').length,
    sessions: new Set(calls.map(({ session }) => session)).size,
    ...ofCommands,
    calls: { total: calls.length, ...ofCalls },
    reasons: reasons.sort(byTimes),
    held,
    elsewhere: calls.filter(({ workspace }) => !existsSync(workspace)).length,
    skipped,
  };
}

const share = (count: number, total: number) => [
  number(count),
  total > 0 ? `${((100 * count) / total).toFixed(1)}%` : '',
];

const labels = {
  allowed: 'Allowed',
  listed: 'Allowed, and listed',
  covered: 'Covered by a remembered approval',
  asked: 'Asked about',
  blocked: 'Blocked',
};

export function describeReport(report: Report): string[] {
  const { commands, sessions, calls, reasons, elsewhere, skipped } = report;
  const shares = (Object.keys(labels) as Outcome[]).map((outcome) => [
    `  ${labels[outcome]}`,
    ...share(report[outcome], commands),
    ...share(calls[outcome], calls.total),
  ]);
  const more = skipped.length - skippedShownMax;
  const notes = [
    ...(elsewhere > 0
      ? [
          `The workspace of ${number(elsewhere)} of the calls is not on this machine, so no secret or link was found in it.`,
        ]
      : []),
    ...skipped
      .slice(0, skippedShownMax)
      .map(({ file, line, cause }) => showHidden(`Skipped ${file}${line ? `:${line}` : ''}: ${cause}.`)),
    ...(more > 0 ? [`Skipped ${number(more)} more, which --json lists.`] : []),
  ];
  return [
    `Commands: ${number(commands)}. All calls: ${number(calls.total)}. Sessions: ${number(sessions)}.`,
    '',
    ...table([['', 'COMMANDS', '', 'ALL CALLS', ''], ...shares]),
    ...describeReasons('asked', reasons),
    ...describeReasons('blocked', reasons),
    ...(notes.length > 0 ? ['', ...notes] : []),
  ];
}

function describeReasons(outcome: 'asked' | 'blocked', all: Reason[]): string[] {
  const reasons = all.filter((each) => each.outcome === outcome);
  const rows = reasons.flatMap(({ rule, reason, times, offered, what }) => {
    const gists = what.slice(0, gistsShownMax).map(({ text, times }) => `${text} (${number(times)})`);
    if (what.length > gistsShownMax) gists.push(`and ${number(what.length - gistsShownMax)} more`);
    const remembered = offered > 0 ? ` (${number(offered)} then remembered)` : '';
    return [
      [`  ${number(times)}`, `${rule}: ${reason}${remembered}`],
      ['', `  ${gists.join(', ')}`],
    ];
  });
  return rows.length > 0 ? ['', `Why it would have ${outcome}:`, ...table(rows)] : [];
}
