import type { Command } from 'commander';

export function register(program: Command): void {
  program
    .command('init')
    .description('write a starter policy, keys and an env file; never overwrites')
    .argument('[dir]', 'the project folder', '.')
    .action(async (dir: string) => (await import('../init/run.ts')).runInit(dir));
}
