import { type Command, Option } from 'commander';

const client = () => import('../client/halts.ts');

export function register(program: Command): void {
  program
    .command('halt')
    .description('stop calls from running until the halt is lifted, as an admin')
    .argument('[reason]', 'why, for the log and for whoever lifts it')
    .option('--tool <tool>', "only calls of this tool, or of a pattern such as 'files__*'")
    .option('--agent <agent>', 'only calls by this agent, or by a pattern of ids')
    .addOption(new Option('--list', 'list the halts in force').conflicts(['tool', 'agent']))
    .option('--json', 'print JSON')
    .action(async (reason, options) => (await client()).halt(reason, options));

  program
    .command('resume <id>')
    .description('lift a halt, as an admin')
    .option('--json', 'print JSON')
    .action(async (id, options) => (await client()).resume(id, options));
}
