import { resolve } from 'node:path';
import { describeObserving } from '@secondkey/console/wording';
import { enforcing, loadPolicy, parsePolicy } from '@secondkey/policy-file';
import codingPolicy from '../../../../examples/coding-agents.yaml';
import { CliError } from '../errors.ts';
import { type Format, print } from '../terminal/text.ts';
import { readCommands } from './commands.ts';
import { createJudge } from './judge.ts';
import { describeReport, reportOn } from './report.ts';
import { holdsTranscripts, readTranscripts } from './transcripts.ts';

export async function runReplay(
  path: string,
  options: Format & { policy?: string; workspace: string; confined?: boolean },
): Promise<void> {
  const policy = options.policy
    ? loadPolicy(options.policy)
    : parsePolicy(codingPolicy, 'coding-agents.yaml');
  if (policy.tool('Bash')?.terms.by !== 'agent')
    throw new CliError(
      `${options.policy} has no tool named Bash with run: agent, so it is no policy for a coding agent.`,
    );
  const isTranscript = await holdsTranscripts(path);
  const recording = await (isTranscript ? readTranscripts : readCommands)(path, resolve(options.workspace));

  const { observing } = policy;
  const report = await reportOn(recording, createJudge(enforcing(policy), options), !isTranscript);
  print(options, { ...report, observing }, () => [
    ...describeReport(report),
    ...(observing
      ? ['', `${describeObserving(observing)} These figures are as if it were all enforced.`]
      : []),
  ]);
}
