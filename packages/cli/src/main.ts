#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ConfigError, loadFileVariables } from '@secondkey/config/variables';
import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import * as actions from './commands/actions.ts';
import * as admin from './commands/admin.ts';
import * as audit from './commands/audit.ts';
import * as gate from './commands/gate.ts';
import * as hook from './commands/hook.ts';
import * as keys from './commands/keys.ts';
import * as policy from './commands/policy.ts';
import * as tools from './commands/tools.ts';
import { devDir, loadEnvFile } from './env-file.ts';
import { CliError, exitCodes } from './errors.ts';
import { enrolledAgent } from './login/saved.ts';

const program = new Command('secondkey')
  .description('A human-approval gate for AI agents')
  .version(version)
  .option('--dotenv <file>', 'read variables that the environment does not set from this file')
  .option('--token <token>', 'act as the holder of this token, in place of SECONDKEY_TOKEN')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride()
  .hook('preAction', (_program, command) => prepareEnvironment(command));

gate.register(program);
/** These make or run a gate, so they must never pick up the settings of the development one. */
const serverCommands = [...program.commands];
for (const { register } of [keys, actions, admin, policy, hook, audit, tools]) register(program);

function prepareEnvironment(command: Command): void {
  const { dotenv, token } = program.opts<{ dotenv?: string; token?: string }>();
  // An empty value, as from an unset shell variable, must not fall through to the admin's token.
  if (token === '') throw new CliError('--token is empty.');
  if (dotenv !== undefined) loadEnvFile(dotenv);
  loadFileVariables(process.env);
  if (token) process.env.SECONDKEY_TOKEN = token;
  if (dotenv !== undefined) return;

  const agent = command.name() === 'mcp' && enrolledAgent();
  if (agent) Object.assign(process.env, { SECONDKEY_URL: agent.url, SECONDKEY_TOKEN: agent.token });

  const isClient = !serverCommands.includes(command);
  const namesAGate = process.env.SECONDKEY_URL || process.env.SECONDKEY_AUDIT_KEY;
  const devEnv = join(devDir, 'env');
  // These belong to the developer and not to the folder that they are in, so the dev admin's token is not for them.
  const isPersonal = [command.name(), command.parent?.name()].some(
    (name) => name === 'hook' || name === 'watch',
  );
  if (isClient && !isPersonal && !namesAGate && existsSync(devEnv)) loadEnvFile(devEnv);
}

async function report(error: Error): Promise<number> {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : exitCodes.unable;
  const { showHidden } = await import('@secondkey/protocol');
  // A `code` marks a fault of the system or a server, where our stack would be no help.
  const isExpected = error instanceof CliError || error instanceof ConfigError || 'code' in error;
  const text = (isExpected && error.message) || (error.stack ?? String(error));
  console.error(`error: ${showHidden(text, { keepLines: true }).replaceAll('\n', '\n  ')}`);
  return error instanceof CliError ? error.exitCode : exitCodes.unable;
}

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = await report(error as Error);
}
