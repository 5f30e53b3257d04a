import type { Command } from 'commander';
import { wholeNumber } from '../options.ts';

const client = () => import('../client/remembered.ts');

export function register(program: Command): void {
  const remembered = program
    .command('remembered')
    .description('list and revoke approvals that stand for later calls');

  remembered
    .command('list')
    .description('list those in force, newest first')
    .option('--limit <count>', 'how many to list', wholeNumber(1, 200), 50)
    .option('--cursor <cursor>', 'go on from an earlier list')
    .option('--json', 'print JSON')
    .action(async (options) => (await client()).list(options));

  remembered
    .command('revoke <id>')
    .description('end one at once')
    .option('--json', 'print JSON')
    .action(async (id, options) => (await client()).revoke(id, options));
}
