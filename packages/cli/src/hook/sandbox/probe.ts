// What the hook sees for itself before it calls a command confined. It runs for each command, so it loads little.
import { accessSync, constants, existsSync, readFileSync, readlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { type Host, type HostName, hosts, secretVariables } from '@secondkey/hosts';
import type { Undo } from '@secondkey/hosts/setup';
import type { Probe } from '@secondkey/sdk/internal';
import { entriesOf, findBelow, isFolder } from './find.ts';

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

export function probeOf(host: HostName, canary: string, workspace: string): Probe | string {
  const again = `run "secondkey hook install --host ${host} --sandbox" again`;
  const { title, sandbox, losesEdits } = hosts[host];
  if (!sandbox) return `${title} has none that will do`;
  try {
    const installed = readInstalled(canary);
    const outside = homedir();
    accessSync(outside, constants.W_OK);

    // The guard tries a few paths, so it would miss a project that opens another.
    const loosening = projectSettings(sandbox.files, workspace).find((file) =>
      sandbox.loosens(readFileSync(file, 'utf8').trim()),
    );
    if (loosening) return `${loosening} switches it off or widens it`;
    if (losesEdits && shellPrints(hosts[host]))
      return `the shell's start-up files print, so ${title} would drop the guard`;
    const variables = secretVariables(process.env);
    const left = variables.find((name) => !installed.variables.includes(name) && !sandbox.hides?.(name));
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

function shellPrints(host: Host): boolean {
  // Not imported, as it is slow to load and most hooks never need it.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const [shell, ...flags] = host.shell();
  const { error, stdout } = spawnSync(shell, [...flags, 'exec /bin/sh -c :'], {
    timeout: 2000,
    encoding: 'utf8',
  });
  if (error) throw error;
  return stdout.trim() !== '';
}

/** A host that is started in a subfolder may read those of the repository too. The user's own are their choice. */
function projectSettings(names: string[], folder: string): string[] {
  if (folder === homedir() || folder === dirname(folder)) return [];
  return [
    ...names.map((name) => join(folder, name)).filter((file) => existsSync(file)),
    ...(existsSync(join(folder, '.git')) ? [] : projectSettings(names, dirname(folder))),
  ];
}
