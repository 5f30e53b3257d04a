// The part of each host's settings that installs the hook.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type HostName, hosts, slackMs } from '@secondkey/sdk/internal';
import { z } from 'zod';
import { CliError, exitCodes } from '../errors.ts';
import { shellLine } from '../invocation.ts';
import { type HookOptions, hookDefaults } from './options.ts';

const Handler = z.looseObject({ command: z.string().optional(), url: z.string().optional() });
export type Handler = z.infer<typeof Handler>;

export const Hooks = z.record(z.string(), z.array(z.looseObject({ hooks: z.array(Handler) })));
export type Hooks = z.infer<typeof Hooks>;

export interface SettingsOptions extends HookOptions {
  /** The gate, if it is known. */
  url?: string;
  http?: boolean;
}

export const tokenVariable = 'SECONDKEY_AGENT_TOKEN';

// From the chunk that this file is built into.
const entry = fileURLToPath(new URL('../secondkey-hook.cjs', import.meta.url));

/** Also as an earlier release printed it. */
export const isOurs = ({ command = '', url = '' }: Handler) =>
  /secondkey(-hook\.cjs|(\.js)?'? hook)\b/.test(command) || /\/hooks\/claude(\?|$)/.test(url);

export function settingsFile(host: HostName, env = process.env): string {
  switch (host) {
    case 'claude':
      return join(env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json');
    case 'codex':
      return join(env.CODEX_HOME || join(homedir(), '.codex'), 'hooks.json');
    case 'gemini':
      return join(env.GEMINI_CLI_HOME || homedir(), '.gemini', 'settings.json');
  }
}

/** Claude Code alone blocks a call when its hook does not start. */
export function refusePowerShell(host: HostName): void {
  if (process.platform !== 'win32' || host === 'claude') return;
  throw new CliError(
    `On Windows, ${host} runs hooks and commands in PowerShell, where the hook cannot stop a call. Use it in WSL.`,
  );
}

export function hooksFor(options: SettingsOptions): Hooks {
  if (options.http && options.host !== 'claude')
    throw new CliError('Only Claude Code can post to the gate and still fail closed. Leave out --http.');
  refusePowerShell(options.host);
  return Object.fromEntries(
    hosts[options.host].events.map((event, index) => [
      event,
      [{ matcher: '*', hooks: [handlerFor(options, event, index === 0)] }],
    ]),
  );
}

/** A program that is missing or killed exits with a code on which the host would go ahead. */
const failed = 'echo The Secondkey hook failed.';
const orBlock = `{ [ $? = ${exitCodes.unable} ] || { ${failed}; ${failed} >&2; }; exit ${exitCodes.unable}; }`;

function handlerFor(options: SettingsOptions, event: string, decides: boolean): Handler {
  const timeout = (decides ? options.wait : 0) + slackMs.hosts / 1000;
  const status = `Secondkey: if this waits, decide it in secondkey watch${options.url ? ` or at ${options.url}` : ''}`;
  const script = `"$@" || ${decides ? orBlock : 'exit 1'}`;
  // The host's shell may be any, and may have traps and functions of the user's own.
  const line = shellLine('exec', '/bin/sh', '-c', script, 'sh', ...hookWords(options));
  const command = { type: 'command', command: line };

  switch (options.host) {
    case 'claude':
      return {
        // A call does not wait for the hook that only tidies up.
        ...(options.http
          ? httpHandler(options)
          : { ...command, ...(event === 'PostToolBatch' && { async: true }) }),
        timeout,
        ...(decides && { onFailure: 'block', statusMessage: status }),
      };
    case 'codex':
      // It gives these two events 3 s at most.
      return {
        ...command,
        timeout: /Interrupt|SessionEnd/.test(event) ? 3 : timeout,
        ...(decides && { statusMessage: status }),
      };
    case 'gemini':
      return { name: decides ? status : `Secondkey: ${event}`, ...command, timeout: timeout * 1000 };
  }
}

/** Hooks run in whichever folder the agent is in, so every path is absolute. */
function hookWords({ host, wait, gateTimeout, dotenv, stateDir, onBehalfOf, canary }: HookOptions): string[] {
  const flags = Object.entries({
    host,
    wait,
    'gate-timeout': gateTimeout === hookDefaults.gateTimeout ? undefined : gateTimeout,
    dotenv: dotenv && resolve(dotenv),
    'state-dir': stateDir && resolve(stateDir),
    'on-behalf-of': onBehalfOf,
    canary,
  });
  return [
    process.execPath,
    entry,
    ...flags.flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`)),
  ];
}

function httpHandler({ url, wait, onBehalfOf }: SettingsOptions): Handler {
  if (!url) throw new CliError('--http needs SECONDKEY_URL.');
  const query = new URLSearchParams({ wait: String(wait), ...(onBehalfOf && { onBehalfOf }) });
  return {
    type: 'http',
    url: `${url.replace(/\/+$/, '')}/hooks/claude?${query.toString()}`,
    headers: {
      Authorization: `Bearer $${tokenVariable}`,
      'Secondkey-Home': '$HOME',
    },
    allowedEnvVars: [tokenVariable, 'HOME'],
  };
}
