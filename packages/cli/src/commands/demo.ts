import type { Command } from 'commander';

export function register(program: Command): void {
  program
    .command('demo')
    .description('play a support agent and its reviewer on a throw-away gate, and print what happened')
    .action(async () => (await import('../demo/run.ts')).runDemo());
}
