import { Argument, type Command } from 'commander';

const client = () => import('../client/emergencies.ts');

export function register(program: Command): void {
  const emergencies = program.command('emergencies').description('review emergency approvals');

  emergencies
    .command('list')
    .description('list those that await a review')
    .option('--json', 'print JSON')
    .action(async (options) => (await client()).list(options));

  emergencies
    .command('review <id>')
    .description("review an action's emergency approval, in a seat that it skipped")
    .addArgument(new Argument('<decision>').choices(['acknowledge', 'flag']))
    .option('--comment <text>', 'words for the log')
    .option('--json', 'print JSON')
    .action(async (id, decision, options) => (await client()).review(id, decision, options));
}
