import type { Command } from 'commander';

const client = () => import('../client/reviewers.ts');

export function register(program: Command): void {
  const reviewers = program
    .command('reviewers')
    .description('keep the file of reviewers whose passkeys the executor checks, as an admin');
  const onFile = (usage: string, description: string) =>
    reviewers
      .command(usage)
      .description(description)
      .option('--file <file>', 'the file (default: SECONDKEY_REVIEWERS, or reviewers.yaml)')
      .option('--tenant <tenant>', 'a tenant other than your own');

  onFile('pin [ids...]', "write these people's roles and passkeys to the file, or everybody's").action(
    async (ids, options) => (await client()).pin(ids, options),
  );
  onFile('diff', 'show how the gate differs from the file. Exits 1 if it does').action(async (options) =>
    (await client()).diff(options),
  );
}
