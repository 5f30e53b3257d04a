import { type Command, Option } from 'commander';
import { repeated } from '../options.ts';

export function register(program: Command): void {
  const mcp = program
    .command('mcp')
    .description("serve the policy's tools to an MCP client on standard input and output, as an agent")
    .addOption(
      new Option('--hold <duration>', 'how long a call waits before it is answered as pending')
        .env('SECONDKEY_MCP_HOLD')
        .default('20s'),
    )
    .option('--run-id <id>', 'the run of its calls, which is otherwise the session or this process')
    .option('--on-behalf-of <person>', 'whom its calls are for')
    .action(async (options) => (await import('../mcp/serve.ts')).runGateway(options));

  mcp
    .command('import')
    .description("pin the tools, resources and prompts of the policy's MCP servers in its lock file")
    .option('--policy <file>', 'the policy file')
    .action(async (options) => (await import('../mcp/import.ts')).runImport(options));

  program
    .command('openapi')
    .description('work with OpenAPI documents')
    .command('import <file>')
    .description('print a policy with one tool for each operation of an OpenAPI 3 document')
    .option(
      '--only <pattern>',
      'only operations with this name, id, tag or path; * is any text. May be repeated',
      repeated,
    )
    .action(async (file, options) => (await import('../openapi/import.ts')).runImport(file, options));
}
