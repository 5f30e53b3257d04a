import { describeObserving } from '@secondkey/console/wording';
import { describeSwitchedOff, type PolicyChange, PolicyHistory, showHidden } from '@secondkey/protocol';
import { apiFromEnv } from '../api.ts';
import { type Format, print, quoted } from '../terminal/text.ts';

export async function runHistory(format: Format): Promise<void> {
  const api = apiFromEnv();
  const changes: PolicyChange[] = [];
  for (let cursor: string | null = ''; cursor !== null; ) {
    const page: PolicyHistory = await api.get('/v1/policy/history', PolicyHistory, { query: { cursor } });
    changes.push(...page.items);
    cursor = page.nextCursor;
  }
  print(format, changes, (all) => (all.length > 0 ? all.flatMap(describe) : ['The log has no policy yet.']));
}

function describe({ version, since, entry, observing, switchedOff, diff }: PolicyChange, index: number) {
  return [
    ...(index > 0 ? [''] : []),
    `${since}  ${version.slice(0, 12)}  entry ${entry}${index === 0 ? ', in force' : ''}`,
    ...(switchedOff
      ? [showHidden(`Enforcement was switched off for ${describeSwitchedOff(switchedOff)}.`)]
      : []),
    ...(observing ? [showHidden(describeObserving(observing))] : []),
    ...(diff === null ? ['The log lacks the text to compare.'] : quoted(diff.trimEnd())),
  ];
}
