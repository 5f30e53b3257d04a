import { hosts } from '@secondkey/hosts';
import { type Command, Option } from 'commander';
import { CliError } from '../errors.ts';
import type { InstallOptions } from '../hook/install.ts';
import { hookDefaults, waitSecondsMax } from '../hook/options.ts';
import { wholeNumber } from '../options.ts';

export function register(program: Command): void {
  program
    .command('login <url>')
    .description("get this machine an agent that you own, by confirming a code in that gate's console")
    .action(async (url: string) => (await import('../login/run.ts')).login(url));

  const hook = program
    .command('hook')
    .description("gate a coding agent's tool calls: answer the hook event on standard input, as an agent")
    .addOption(
      new Option('--host <host>', 'whose hook it is').choices(Object.keys(hosts)).default(hookDefaults.host),
    )
    .option(
      '--wait <seconds>',
      'how long a call waits for a reviewer',
      wholeNumber(0, waitSecondsMax),
      hookDefaults.wait,
    )
    .option(
      '--gate-timeout <seconds>',
      'how long a gate may stay silent before a call is denied',
      wholeNumber(1, 60),
      hookDefaults.gateTimeout,
    )
    .option('--on-behalf-of <person>', 'whom the agent works for, who then cannot approve its calls')
    .option('--state-dir <dir>', 'where hooks leave notes for each other (default: ~/.secondkey/HOST)')
    .option('--http', 'have Claude Code post to the gate, in place of starting a process')
    .option('--print-settings', "print the host's settings that install this hook")
    .action(async ({ printSettings }, command: Command) => {
      const options = command.optsWithGlobals<InstallOptions & { token?: string }>();
      if (!printSettings) return (await import('../hook/run.ts')).runHook(options);
      if (options.token)
        throw new CliError('A token does not belong in settings. Put it in a file, and pass --dotenv FILE.');
      const { hooksFor } = await import('../hook/settings.ts');
      console.log(
        JSON.stringify({ hooks: hooksFor({ ...options, url: process.env.SECONDKEY_URL }) }, null, 2),
      );
    });

  hook
    .command('install')
    .description("add the hook to the host's settings, with the agent from login or else a gate of your own")
    .option('--port <port>', 'the port of a new gate of your own (default: 8710)', wholeNumber(0, 65_535))
    .option(
      '--sandbox',
      "turn on the host's sandbox with the policy's secrets hidden, so that code asks once",
    )
    .option('--reviewer <id>', "the reviewer's name (default: your login)")
    .action(async (_options, command: Command) =>
      (await import('../hook/install.ts')).install(command.optsWithGlobals<InstallOptions>()),
    );

  hook
    .command('check')
    .description('try the installed hook with a harmless call, and say if the host would skip it')
    .action(async () => (await import('../hook/check.ts')).check(hook.opts<InstallOptions>().host));

  program
    .command('watch')
    .description(
      'ring for each call that waits for you, and take your decision; runs your own gate if it is not up',
    )
    .action(async () => (await import('../watch/run.ts')).watch());
}
