import {
  type Evidence,
  type PassedOver,
  suggest,
  type Suggestion,
  type Suggestions,
} from '@secondkey/backtest';
import { ConfigError } from '@secondkey/config';
import { loadPolicy } from '@secondkey/policy-file';
import { asciiJson } from '@secondkey/protocol';
import { readExport } from '@secondkey/verifier/evidence';
import { liveSource } from '../audit/live.ts';
import { type Format, number, print } from '../terminal/text.ts';

export async function runSuggest(
  options: Format & { log?: string; policy?: string; min: string },
): Promise<void> {
  const { log, policy } = options;
  const min = Number(options.min);
  if (!Number.isInteger(min) || min < 2) throw new ConfigError('--min takes a whole number, from 2 up.');
  const read = () => (log === undefined ? liveSource().batches : readExport(log));
  const found = await suggest(read, min, policy === undefined ? undefined : loadPolicy(policy));
  print(options, found, (each) => describeSuggestions(each, min));
}

/** All of it is YAML, in which whatever is not to be pasted is a comment. */
export function describeSuggestions(
  { version, suggestions, passedOver }: Suggestions,
  min: number,
): string[] {
  const causes: Record<PassedOver, string> = {
    guarded: 'irreversible, or asked with a passkey, of several seats, or by a rule on facts or history',
    refused: 'a like call was rejected, edited, flagged or rolled back',
    unbounded: 'no narrow condition describes them',
    shared:
      'the change would reach other rules through a YAML anchor, so write the rule that asks out in full',
    few: `fewer than ${min} were alike`,
    later: 'they come after the suggestions above, so run this again',
  };
  return [
    `# ${suggestions.length > 0 ? 'Suggestions' : 'No suggestions'} for policy ${version.slice(0, 12)}. Nothing was changed.`,
    ...(suggestions.length > 0
      ? ['# Where a tool or the file has no `rules:` line, write one above the rule that you add.']
      : []),
    ...suggestions.flatMap(describe),
    ...(Object.keys(passedOver).length > 0 ? ['', '# Approvals that were passed over:'] : []),
    ...Object.entries(passedOver).map(([why, count]) => `#   ${number(count)}: ${causes[why as PassedOver]}`),
  ];
}

function describeEvidence({ tool, approvals, reviewers, from, to, examples, open }: Evidence): string[] {
  return [
    `# ${number(approvals)} calls of ${asciiJson(tool)} were approved from ${from.slice(0, 10)} to ${to.slice(0, 10)}, and none like them was refused.`,
    `#   By ${asciiJson(reviewers)}, as in ${examples.join(', ')}.`,
    ...open.map((path) => `#   Any id passes as ${path}.`),
  ];
}

function describe({ evidence, backtest, add, change }: Suggestion, index: number): string[] {
  const rulesOf = (under: string | null) =>
    under === null ? "the file's own rules" : `the rules of ${asciiJson(under)}`;
  const indented = (under: string | null, lines: string[]) =>
    lines.map((line) => ' '.repeat(under === null ? 2 : 6) + line);
  const whenOf = (when: string) => ['  when: |-', ...when.split(/\r\n?|\n/).map((line) => `    ${line}`)];
  return [
    '',
    `# Suggestion ${index + 1}`,
    ...evidence.flatMap(describeEvidence),
    `# Backtest of ${number(backtest.replayed)} calls: reviews go from ${number(backtest.before)} to ${number(backtest.after)}, and no more that people refused would run.`,
    ...add.flatMap(({ under, rule: { id, when, verdict, reason } }) => [
      `# Add to ${rulesOf(under)}:`,
      ...indented(under, [`- id: ${id}`, ...whenOf(when), `  verdict: ${verdict}`, `  reason: ${reason}`]),
    ]),
    ...change.flatMap(({ under, id, when, isInBraces }) => [
      `# In ${rulesOf(under)}, make this the \`when\` of ${asciiJson(id)}, which would still ask:`,
      ...indented(under, isInBraces ? [`  when: ${asciiJson(when)}`] : whenOf(when)),
    ]),
  ];
}
