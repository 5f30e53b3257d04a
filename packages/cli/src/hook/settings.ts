// The part of each host's settings that installs the hook.
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type HostName, hosts } from '@secondkey/hosts';
import { type Handler, type Hooks, setups } from '@secondkey/hosts/setup';
import { slackMs } from '@secondkey/sdk/internal';
import { CliError, exitCodes } from '../errors.ts';
import { commandLine, shellLine } from '../invocation.ts';
import { type HookOptions, hookDefaults } from './options.ts';

export interface SettingsOptions extends HookOptions {
  /** The gate, if it is known. */
  url?: string;
  http?: boolean;
}

// From the chunk that this file is built into.
const entry = fileURLToPath(new URL('../secondkey-hook.cjs', import.meta.url));

export const installLine = (host: HostName) => commandLine(['hook', 'install', '--host', host]);

export function refuseIfSkippedUntrusted(host: HostName): void {
  const why = setups[host].whySkipsUntrusted?.(installLine(host));
  if (why)
    throw new CliError(
      `${host} would skip the hook in a folder that it does not trust: ${why}`,
      exitCodes.refused,
    );
}

export function refusePowerShell(host: HostName): void {
  if (process.platform !== 'win32' || setups[host].runsOnWindows) return;
  throw new CliError(
    `On Windows, ${host} runs hooks and commands in PowerShell, where the hook cannot stop a call. Use it in WSL.`,
  );
}

export function hooksFor(options: SettingsOptions): Hooks {
  const { host, wait, url } = options;
  const request = options.http ? requestFor(options) : undefined;
  refusePowerShell(host);
  const status = `Secondkey: if this waits, decide it in secondkey watch${url ? ` or at ${url}` : ''}`;
  return Object.fromEntries(
    hosts[host].events.map((event, index) => {
      const decides = index === 0;
      const seconds = (decides ? wait : 0) + slackMs.hosts / 1000;
      const run = request ?? commandFor(options, decides);
      return [
        event,
        [{ matcher: '*', hooks: [setups[host].handler({ event, decides, run, seconds, status })] }],
      ];
    }),
  );
}

/** A program that is missing or killed exits with a code on which the host would go ahead. */
const failed = 'echo The Secondkey hook failed.';
const orBlock = `{ [ $? = ${exitCodes.unable} ] || { ${failed}; ${failed} >&2; }; exit ${exitCodes.unable}; }`;

function commandFor(options: SettingsOptions, decides: boolean): Handler {
  const script = `"$@" || ${decides ? orBlock : 'exit 1'}`;
  // The host's shell may be any, and may have traps and functions of the user's own.
  return {
    type: 'command',
    command: shellLine('exec', '/bin/sh', '-c', script, 'sh', ...hookWords(options)),
  };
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

function requestFor({ host, url, wait, onBehalfOf }: SettingsOptions): Handler {
  const { posting } = setups[host];
  if (!posting)
    throw new CliError('Only Claude Code can post to the gate and still fail closed. Leave out --http.');
  if (!url) throw new CliError('--http needs SECONDKEY_URL.');
  const query = new URLSearchParams({ wait: String(wait), ...(onBehalfOf && { onBehalfOf }) });
  return posting.request(url.replace(/\/+$/, ''), query);
}
