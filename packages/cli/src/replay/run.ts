import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadPolicy } from '@secondkey/policy-file';
import { type Action, shorten } from '@secondkey/protocol';
import { stopSignal } from '@secondkey/runtime';
import codingPolicy from '../../../../examples/coding-agents.yaml';
import { startEmbeddedGate } from '../dev/embedded-gate.ts';
import { CliError } from '../errors.ts';
import { type Format, print, table } from '../terminal/text.ts';
import { type Line, readSessions } from './commands.ts';
import { createPlayer } from './player.ts';

const sessionsAtOnce = 32;

type Outcome = 'allowed' | 'listed' | 'covered' | 'asked' | 'blocked';

interface Report extends Record<Outcome, number> {
  commands: number;
  sessions: number;
  /** Each command that was asked about or blocked. */
  held: { line: number; outcome: Outcome; rules: string[]; part: string }[];
}

export async function runReplay(
  file: string,
  options: Format & { policy?: string; workspace: string },
): Promise<void> {
  const sessions = readSessions(file);
  if (options.policy && loadPolicy(options.policy).tool('Bash')?.terms.by !== 'agent')
    throw new CliError(
      `${options.policy} has no tool named Bash with run: agent. A replay must not run anything.`,
    );
  const counts = { allowed: 0, listed: 0, covered: 0, asked: 0, blocked: 0 };
  const report: Report = { commands: sessions.flat().length, sessions: sessions.length, ...counts, held: [] };

  const interrupted = stopSignal().then(() => Promise.reject(new CliError('The replay was interrupted.')));
  const dir = await mkdtemp(join(tmpdir(), 'secondkey-replay-'));
  try {
    const policyFile = options.policy ?? join(dir, 'policy.yaml');
    if (!options.policy) await writeFile(policyFile, codingPolicy);
    const gate = await startEmbeddedGate({ dir, port: 0, policyFile, variables: {}, prepare: createPlayer });
    const waiting = sessions.values();
    async function lane(): Promise<void> {
      for (const session of waiting) {
        for (const each of session) {
          const { run: runId, command, workspace = options.workspace, cwd = workspace } = each;
          count(
            report,
            each,
            await gate.prepared(command, { runId, workspace, cwd }).catch((error: Error) => {
              throw new CliError(`${file}:${each.line}: ${error.message}`);
            }),
          );
        }
      }
    }
    await Promise.race([interrupted, Promise.all(Array.from({ length: sessionsAtOnce }, lane))]).finally(() =>
      gate.stop(),
    );
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
  report.held.sort((one, other) => one.line - other.line);
  print(options, report, describe);
}

function count(
  report: Report,
  { line, command }: Line,
  { verdict, coveredBy, rules, code, asks, analysis }: Action,
): void {
  const outcomes = {
    allow: 'allowed',
    warn: 'listed',
    ask: coveredBy ? 'covered' : 'asked',
    block: 'blocked',
  } as const;
  if (!verdict) throw new CliError(`The command on line ${line} got no verdict in time.`);
  const outcome = outcomes[verdict];
  report[outcome]++;
  if (outcome !== 'asked' && outcome !== 'blocked') return;
  const blocking = rules.filter((rule) => rule.verdict === 'block').map(({ id }) => id);
  const ids =
    outcome === 'asked' ? asks.map(({ rule }) => rule) : blocking.length > 0 ? blocking : [code ?? ''];
  const part = analysis?.parts.find((each) => each.rules.some((id) => ids.includes(id)))?.text ?? command;
  report.held.push({ line, outcome, rules: ids, part: shorten(part, 300) });
}

function describe({ commands, sessions, held, ...counts }: Report): string[] {
  const share = (number: number) => [
    number.toLocaleString('en'),
    `${((100 * number) / commands).toFixed(1)}%`,
  ];
  const byRule = [...new Set(held.flatMap(({ rules }) => rules))].map((rule) => ({
    rule,
    own: held.filter(({ rules }) => rules.includes(rule)),
  }));
  const rows = byRule
    .sort((one, other) => other.own.length - one.own.length)
    .map(({ rule, own }) => [
      rule,
      `${own.length}`,
      `line ${own[0]?.line}: ${shorten(own[0]?.part ?? '', 70)}`,
    ]);
  return [
    `Commands: ${commands.toLocaleString('en')}. Sessions: ${sessions.toLocaleString('en')}.`,
    ...table([
      ['  Allowed', ...share(counts.allowed)],
      ['  Allowed, and listed', ...share(counts.listed)],
      ['  Covered by a remembered approval', ...share(counts.covered)],
      ['  Asked about', ...share(counts.asked)],
      ['  Blocked', ...share(counts.blocked)],
    ]),
    ...(rows.length > 0 ? ['', ...table([['RULE', 'TIMES', 'FIRST'], ...rows])] : []),
  ];
}
