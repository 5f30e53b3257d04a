import type { Command } from 'commander';

export function register(program: Command): void {
  program
    .command('recover [export]')
    .description('bring a restored database up to date from an audit export and Kafka, and halt every tenant')
    .option('--accept-loss', 'go on although nothing shows what happened after the backup')
    .option('--force', 'recover a database that does not look restored, such as a disk snapshot')
    .option('--json', 'print JSON')
    .action(async (file, options) => (await import('../recover.ts')).recover(file, options));
}
