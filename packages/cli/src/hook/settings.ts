import { resolve } from 'node:path';
import type { Settings } from '@anthropic-ai/claude-agent-sdk';
import { hookEvents, slackMs } from '@secondkey/sdk/internal';
import type { HookOptions } from '../commands/hook.ts';
import { CliError, exitCodes } from '../errors.ts';
import { shellLine } from '../invocation.ts';

export function printSettings({ wait, dotenv, stateDir, onBehalfOf, token }: HookOptions): void {
  if (token)
    throw new CliError('A token does not belong in settings. Put it in a file, and pass --dotenv FILE.');
  // Hooks run in whichever folder Claude is in, so every path is absolute.
  const line = shellLine(
    process.execPath,
    resolve(process.argv[1] ?? ''),
    'hook',
    '--wait',
    String(wait),
    ...(dotenv ? ['--dotenv', resolve(dotenv)] : []),
    ...(stateDir ? ['--state-dir', resolve(stateDir)] : []),
    ...(onBehalfOf === undefined ? [] : ['--on-behalf-of', onBehalfOf]),
  );
  const hook = {
    type: 'command',
    // A program that is missing or killed exits with a code on which the host would go ahead.
    command: `${line} || exit ${exitCodes.unable}`,
    timeout: wait + slackMs.hosts / 1000,
    onFailure: 'block',
  } as const;
  const settings: Settings = {
    hooks: Object.fromEntries(hookEvents.map((event) => [event, [{ matcher: '*', hooks: [hook] }]])),
  };
  console.log(JSON.stringify(settings, null, 2));
}
