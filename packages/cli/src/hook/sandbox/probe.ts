// What the hook sees for itself before it calls a command confined. It runs for each command, so it loads little.
import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, readFileSync, readlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { HostName, Probe } from '@secondkey/sdk/internal';
import { shellOf } from '../host-shell.ts';
import type { Undo } from './changes.ts';
import { entriesOf, findBelow, isFolder } from './find.ts';
import { hasSecretName, secretVariables } from './variables.ts';

/** What `install --sandbox` leaves. The file is itself the canary, as the sandbox hides its folder. */
export interface Installed {
  /** The source of a regular expression for the policy's secrets, from the workspace. */
  pattern: string;
  /** Those that the host was told by name to take away. */
  variables: string[];
  undo: Undo[];
}

export const readInstalled = (file: string) => JSON.parse(readFileSync(file, 'utf8')) as Installed;

// The host hides every secret in the workspace. The guard tries the nearest, to see that it does.
const entriesMax = 2000;
const filesMax = 32;

/** A host that cannot parse the hook's output would run the command without its guard. */
export const proberFor = (host: HostName, canary: string, isCrowded: boolean) => (workspace: string) =>
  isCrowded ? 'something else may print beside the hook' : probeOf(host, canary, workspace);

export function probeOf(host: HostName, canary: string, workspace: string): Probe | string {
  const again = `run "secondkey hook install --host ${host} --sandbox" again`;
  try {
    const installed = readInstalled(canary);
    const outside = homedir();
    accessSync(outside, constants.W_OK);

    const loosening = projectSettings(host, workspace).find((file) => loosens(host, file));
    if (loosening) return `${loosening} switches it off or widens it`;
    if (host === 'codex' && shellPrints())
      return "the shell's start-up files print, so Codex would drop the guard";
    const variables = secretVariables(process.env);
    const left = variables.find(
      (name) => !installed.variables.includes(name) && !(host === 'codex' && hasSecretName(name)),
    );
    if (left) return `it does not hide the variable ${left}. The user should ${again} where that is set`;

    const secrets = findBelow(workspace, new RegExp(installed.pattern, 's'), entriesMax).flatMap((path) =>
      isFolder(path) ? entriesOf(path).map(({ name }) => join(path, name)) : path,
    );
    const files = [canary, ...secrets.slice(0, filesMax)];
    return { outside, network: readlinkSync('/proc/self/ns/net'), files, variables };
  } catch (error) {
    return `${(error as Error).message}. The user should mend that, or ${again}`;
  }
}

/** Codex runs hooks in the user's shell. If it cannot parse the output, it runs the command as the model wrote it. */
function shellPrints(): boolean {
  const [shell, ...flags] = shellOf('codex');
  const { error, stdout } = spawnSync(shell, [...flags, 'exec /bin/sh -c :'], {
    timeout: 2000,
    encoding: 'utf8',
  });
  if (error) throw error;
  return stdout.trim() !== '';
}

/** A host that is started in a subfolder may read those of the repository too. The user's own are their choice. */
function projectSettings(host: HostName, folder: string): string[] {
  if (folder === homedir() || folder === dirname(folder)) return [];
  const names = host === 'codex' ? ['config.toml'] : ['settings.json', 'settings.local.json'];
  return [
    ...names.map((name) => join(folder, `.${host}`, name)).filter((file) => existsSync(file)),
    ...(existsSync(join(folder, '.git')) ? [] : projectSettings(host, dirname(folder))),
  ];
}

interface ClaudeSettings {
  sandbox?: { enabled?: boolean; filesystem?: object };
  permissions?: { allow?: string[]; additionalDirectories?: string[] };
}

/** The guard tries a few paths, so it would miss a project that opens another. */
function loosens(host: HostName, file: string): boolean {
  const text = readFileSync(file, 'utf8').trim();
  if (host === 'codex') return /^[^#\n]*(sandbox_|permissions|shell_environment_policy)/m.test(text);
  const { sandbox, permissions } = JSON.parse(text || '{}') as ClaudeSettings;
  return (
    sandbox?.enabled === false ||
    Object.keys(sandbox?.filesystem ?? {}).some((key) => !key.startsWith('deny')) ||
    Boolean(permissions?.additionalDirectories?.length) ||
    Boolean(permissions?.allow?.some((rule) => /^(Edit|Write)\((\/\/|~|\.\.)/.test(rule)))
  );
}
