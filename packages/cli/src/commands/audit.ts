import { type Command, Option } from 'commander';
import { reporting } from '../options.ts';

export function register(program: Command): void {
  const audit = program.command('audit').description('anchor, export, report on and verify the log');

  reporting(audit, 'anchor', 'anchor the log now, as an auditor').action(async (options) =>
    (await import('../audit/live.ts')).anchor(options),
  );

  audit
    .command('export')
    .description('print the log as JSON Lines, as an auditor')
    .option('--whole', 'print each body in full, even what earlier lines have said')
    .action(async (options: { whole?: boolean }) => (await import('../audit/live.ts')).exportLog(options));

  audit
    .command('proof <id>')
    .description('print evidence for one action and its edits, as an auditor or admin')
    .action(async (id) => (await import('../audit/live.ts')).printProof(id));

  reporting(
    audit,
    'verify [file]',
    'check an export, a proof or the live log against the anchors. Exits 0 valid, 1 tampered or not witnessed, 2 could not check',
  )
    .option('--until <time>', 'leave out anchors made after this time, to check an older export')
    .option('--witnesses <file>', 'demand cosignatures from the quorum of witnesses in this file')
    .action(async (file, options) => (await import('../audit/verify.ts')).runVerify(file, options));

  audit
    .command('report')
    .description('print one flat row for each action, from the log, as an auditor or admin')
    .option('--from <time>', 'only what was proposed since this date or time')
    .option('--to <time>', 'only what was proposed up to this date or time')
    .addOption(
      new Option('--format <format>', 'default: csv, or jsonl with --follow').choices(['csv', 'jsonl']),
    )
    .addOption(
      new Option('--follow', 'print a row whenever an action settles, until stopped').conflicts('to'),
    )
    .addOption(
      new Option('--cursor-file <file>', 'follow, keep the place in this file, and resume from it')
        .implies({ follow: true })
        .conflicts('to'),
    )
    .action(async (options) => (await import('../audit/report.ts')).report(options));

  reporting(audit, 'erase [id]', 'erase the content of an ended action and its edits, for good, as an admin')
    .option('--on-behalf-of <person>', 'every ended action that was on behalf of this person')
    .option('--before <date>', 'every action that ended before this UTC date or time')
    .option('--dry-run', 'with --before: count them, and erase nothing')
    .option('--tenant <tenant>', 'a tenant other than your own')
    .action(async (id, options) => (await import('../client/erase.ts')).erase(id, options));
}
