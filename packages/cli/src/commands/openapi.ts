import type { Command } from 'commander';

export function register(program: Command): void {
  program
    .command('openapi')
    .description('work with OpenAPI documents')
    .command('import <file>')
    .description('print a policy with one tool for each operation of an OpenAPI 3 document')
    .option(
      '--only <pattern>',
      'only operations with this name, id, tag or path; * is any text. May be repeated',
      (pattern: string, earlier?: string[]) => [...(earlier ?? []), pattern],
    )
    .action(async (file, options) => (await import('../openapi/import.ts')).runImport(file, options));
}
