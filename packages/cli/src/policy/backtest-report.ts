import type { Cause, Change, Example, Report } from '@secondkey/backtest';
import { describeObserving } from '@secondkey/console/wording';
import { showHidden } from '@secondkey/protocol';
import { number, quoted, table } from '../terminal/text.ts';

const changesShownMax = 20;

const causes: Record<Cause, string> = {
  erased: 'their content has been erased or withheld',
  fact_not_recorded: 'a fact was not recorded',
  field_not_recorded: 'a picked field was not recorded',
  fact_moved: 'a fact now comes from another URL',
  facts_unavailable: 'their facts were unavailable',
  policy_not_recorded: 'the policy that read their facts is not in the log',
  no_verdict: 'they have no verdict',
};

const signed = (count: number) => count.toLocaleString('en', { signDisplay: 'exceptZero' });

const indented = (rows: string[][]) => table(rows).map((line) => `  ${line}`);
const andMore = (count: number, what = 'more rows in --json') =>
  count > 0 ? [`  … and ${number(count)} ${what}.`] : [];
const ruling = ({ verdict, rule }: Change['to']) => `${verdict} (${rule})`;

export function describeReport(report: Report): string[] {
  return [overruled, lost, changes, load, attention, notEnforced, assumptions, gaps]
    .map((section) => section(report))
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
}

function example({ id, tool, createdAt, args, to }: Example, was: string): string[] {
  return [showHidden(`  ${id}  ${createdAt}  ${tool}: ${was}, now ${ruling(to)}`), ...quoted(args)];
}

function overruled({ overruled: { rejected, edited, repeated, examples }, replayed }: Report): string[] {
  const count = rejected + edited + repeated;
  if (replayed === 0) return ['No action could be replayed, so this says nothing about the policy.'];
  if (count === 0)
    return ['Of the calls replayed, none that a person rejected or edited would now run unreviewed.'];
  return [
    `A person said no, and it would now run unreviewed: ${number(count)} (${number(rejected)} rejected, ${number(edited)} edited, ${number(repeated)} repeated after a rejection).`,
    ...examples.flatMap((each) => example(each, each.objection)),
    ...andMore(count - examples.length, 'more'),
  ];
}

function lost({ lostCounts }: Report): string[] {
  if (!lostCounts) return ['The policy in force cannot be read from the log, so lost counts are not known.'];
  if (lostCounts.length === 0) return [];
  return [
    'Counts that the gate would lose. The figures below do not show this, as the replay counts afresh:',
    ...lostCounts.map(({ rule, message }) => showHidden(`  ${rule}: ${message}`)),
  ];
}

function changes({ actions, replayed, changed, changes: all }: Report): string[] {
  const heading = `Replayed ${number(replayed)} of ${number(actions)} actions. Verdicts that change: ${number(changed)}.`;
  if (changed === 0) return [heading];
  const shown = all.slice(0, changesShownMax);
  const rows = shown.map(({ count, tool, from, to }) => [number(count), tool, ruling(from), ruling(to)]);
  return [
    heading,
    ...indented([['CALLS', 'TOOL', 'FROM', 'TO'], ...rows]),
    ...andMore(all.length - shown.length),
    '',
    'For example:',
    ...shown.flatMap(({ examples, from }) =>
      examples.slice(0, 1).flatMap((each) => example(each, ruling(from))),
    ),
  ];
}

function load({ load: { roles, before, after }, editsNotMade }: Report): string[] {
  const rows = [{ role: '(all)', before, after }, ...roles].map(({ role, before, after }) => [
    role,
    number(before),
    number(after),
    signed(after - before),
  ]);
  return [
    'Requests for review:',
    ...indented([['ROLE', 'BEFORE', 'AFTER', 'CHANGE'], ...rows]),
    ...(editsNotMade > 0
      ? [`  Edits that nobody would have been asked to make: ${number(editsNotMade)}.`]
      : []),
  ];
}

function attention({ load: { rules } }: Report): string[] {
  if (rules.length === 0) return [];
  const rows = rules
    .slice(0, changesShownMax)
    .map(({ tool, rule, before, after, covered, reviewed, rejected, edited }) => [
      tool,
      rule,
      ...[before, after, covered, reviewed, rejected, edited].map(number),
    ]);
  return [
    'By rule, with what people said of the calls that it would ask about and that they saw:',
    ...indented([['TOOL', 'RULE', 'BEFORE', 'AFTER', 'COVERED', 'SEEN', 'REJECTED', 'EDITED'], ...rows]),
    ...andMore(rules.length - rows.length),
    ...(rules.some(({ covered }) => covered > 0)
      ? ['  Reviewers are taken to remember an approval wherever they can.']
      : []),
  ];
}

function notEnforced({ observing, observed }: Report): string[] {
  if (!observing) return [];
  const rows = observed
    .slice(0, changesShownMax)
    .map(({ tool, rule, asked, blocked }) => [tool, rule, number(asked), number(blocked)]);
  return [
    `${describeObserving(observing)} The figures above are of what is enforced.`,
    ...(rows.length > 0 ? indented([['TOOL', 'RULE', 'WOULD ASK', 'WOULD BLOCK'], ...rows]) : []),
    ...andMore(observed.length - rows.length),
  ];
}

function counted(heading: string, counts: [count: number | undefined, what: string][]): string[] {
  const rows = counts.flatMap(([count, what]) => (count ? [[number(count), what]] : []));
  return rows.length > 0 ? [heading, ...indented(rows)] : [];
}

function assumptions({ assumed }: Report): string[] {
  return counted('Outcomes that nobody can know, and what later calls were judged on:', [
    [assumed.ran, 'would now run, and have not: taken to succeed'],
    [assumed.approved, 'would now be reviewed, and were let through: taken to be approved'],
    [assumed.notApproved, 'would now be reviewed, and were blocked: taken not to run'],
  ]);
}

function gaps({ notReplayed, outOfOrder }: Report): string[] {
  return [
    ...counted(
      'Not replayed, and so missing from the figures above and from the history of later calls:',
      Object.entries(causes).map(([cause, text]) => [notReplayed[cause as Cause], text]),
    ),
    ...(outOfOrder > 0
      ? [
          `Steps too far out of order to put back: ${number(outOfOrder)}. Rules about history may be misjudged near them.`,
        ]
      : []),
  ];
}
