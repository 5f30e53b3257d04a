import type { Command } from 'commander';

export function register(program: Command): void {
  const audit = program.command('audit').description('anchor, export and verify the log');

  audit
    .command('anchor')
    .description('anchor the log now, as an auditor')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../audit/live.ts')).anchor(options));

  audit
    .command('export')
    .description('print the log as JSON Lines, as an auditor')
    .action(async () => (await import('../audit/live.ts')).exportLog());

  audit
    .command('proof <id>')
    .description('print evidence for one action and its edits, as an auditor or admin')
    .action(async (id) => (await import('../audit/live.ts')).printProof(id));

  audit
    .command('verify [file]')
    .description(
      'check an export, a proof or the live log against the anchors. Exits 0 valid, 1 tampered, 2 could not check',
    )
    .option('--until <time>', 'leave out anchors made after this time, to check an older export')
    .option('--json', 'print JSON')
    .action(async (file, options) => (await import('../audit/verify.ts')).runVerify(file, options));

  audit
    .command('erase [id]')
    .description('erase the content of an ended action and its edits, for good, as an admin')
    .option('--on-behalf-of <person>', 'every ended action that was on behalf of this person')
    .option('--tenant <tenant>', 'a tenant other than your own')
    .option('--json', 'print JSON')
    .action(async (id, options) => (await import('../client/erase.ts')).erase(id, options));
}
