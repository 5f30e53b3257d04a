import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import type { StackOptions } from '../stack.ts';
import { wholeNumber } from '../options.ts';

export function register(program: Command): void {
  program
    .command('stack')
    .description(
      'run Kafka, Postgres, MinIO and each service as its own process, on loopback, without Docker',
    )
    .option('--dir <dir>', 'where the data, keys, logs and env file are kept', '.secondkey/stack')
    .option('--port <port>', 'the port to listen on; 0 picks a free one', wholeNumber(0, 65_535), 8700)
    .option('--policy <file>', 'the policy (default: the example, with its shop)')
    .action(async (options: StackOptions) => {
      const { runStack } = await import('../stack.ts');
      // This file is bundled into the CLI's entry point, which the stack runs again for each service.
      await runStack(options, fileURLToPath(import.meta.url));
    });
}
