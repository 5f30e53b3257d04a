import type { Command } from 'commander';
import { exitCodes } from '../errors.ts';
import { wholeNumber } from '../options.ts';

export interface HookOptions {
  wait: number;
  stateDir?: string;
  onBehalfOf?: string;
  dotenv?: string;
  token?: string;
}

export function register(program: Command): void {
  program
    .command('hook')
    .description("gate Claude Code's tool calls: answer the hook event on standard input, as an agent")
    .option('--wait <seconds>', 'how long a call waits for a reviewer', wholeNumber(0, 86_400), 300)
    .option('--on-behalf-of <person>', 'whom Claude works for, who then cannot approve its calls')
    .option('--state-dir <dir>', 'where hooks leave notes for each other (default: ~/.secondkey/claude)')
    .option('--print-settings', 'print the Claude Code settings that install this hook')
    .action(async ({ printSettings }, command: Command) => {
      const options = command.optsWithGlobals<HookOptions>();
      if (printSettings) return (await import('../hook/settings.ts')).printSettings(options);
      process.on('uncaughtException', (error) => block(String(error)));
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'])
        process.on(signal, () => block(`stopped by ${signal}`));
      await (await import('../hook/run.ts')).runHook(options);
    });
}

/** Claude Code blocks a call on exit code 2, and lets it go on after any other failure. */
function block(cause: string): never {
  console.error(`error: secondkey hook: ${cause}`);
  process.exit(exitCodes.unable);
}
