import type { Command } from 'commander';
import type { DevOptions } from '../dev/run.ts';
import { devDir } from '../env-file.ts';
import { wholeNumber } from '../options.ts';

export function register(program: Command): void {
  program
    .command('dev')
    .description('run the whole gate in one process on an embedded database, on loopback')
    .option('--dir <dir>', 'where the data, keys and env file are kept', devDir)
    .option('--port <port>', 'the port to listen on; 0 picks a free one', wholeNumber(0, 65_535), 8700)
    .option('--policy <file>', 'the policy (default: ./secondkey.yaml, else the example)')
    .option('--example', 'start the example shop and, without --policy, leave a refund waiting')
    .action(async (options: DevOptions) => (await import('../dev/run.ts')).runDev(options));
}
