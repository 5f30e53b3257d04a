// Turns a host's own sandbox on and off, and shows that it holds.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { writePrivate } from '@secondkey/config/text-files';
import { type HostName, secretVariables } from '@secondkey/hosts';
import {
  applyChanges,
  editsBetween,
  type Sandbox,
  type Secrets,
  setups,
  undoChanges,
} from '@secondkey/hosts/setup';
import { showHidden } from '@secondkey/protocol';
import { guarded } from '@secondkey/sdk/internal';
import { CliError } from '../../errors.ts';
import { ownFile } from '../own-gate.ts';
import type { SettingsOptions } from '../settings.ts';
import { type Installed, probeOf, readInstalled } from './probe.ts';
import { foundMax, patternOf, placesAround, secretsFor } from './secrets.ts';

/** The hook's own, and those with which a host may be started later. */
const usualVariables = [
  'SECONDKEY_TOKEN',
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'CLAUDE_CODE_OAUTH_TOKEN',
];

/** One for each settings file, as a host can have several homes. */
export const canaryOf = (host: HostName) =>
  ownFile(
    `sandbox-${createHash('sha256').update(setups[host].settingsFile()).digest('hex').slice(0, 8)}.json`,
  );

function sandboxOf(host: HostName): Sandbox {
  const { sandbox } = setups[host];
  if (typeof sandbox === 'string') throw new CliError(`${sandbox}. Leave out --sandbox.`);
  return sandbox;
}

export function refuseUnprovable({ host, http }: SettingsOptions, platform = process.platform): void {
  const { needs } = sandboxOf(host);
  if (platform !== 'linux')
    throw new CliError('The guard can prove a sandbox only on Linux. Leave out --sandbox.');
  if (http)
    throw new CliError('With --http no hook runs here to see the canary. Leave out --http or --sandbox.');
  const folders = (process.env.PATH ?? '').split(delimiter);
  const missing = needs.filter((name) => !folders.some((folder) => existsSync(join(folder, name))));
  if (missing.length > 0)
    throw new CliError(
      `The sandbox needs ${missing.join(' and ')} on the PATH. Install bubblewrap and socat.`,
    );
}

const undoIn = (canary: string) => (existsSync(canary) ? readInstalled(canary).undo : []);

function placesFor(host: HostName, listed: Secrets, stateDir?: string) {
  const signIn = join(dirname(setups[host].settingsFile()), sandboxOf(host).signIn);
  return placesAround(homedir(), listed, [ownFile(), signIn, ...(stateDir ? [resolve(stateDir)] : [])]);
}

/** Gives a line for the user. */
export async function turnOn(host: HostName, listed: Secrets, stateDir?: string): Promise<string> {
  const [sandbox, canary] = [sandboxOf(host), canaryOf(host)];
  const { missed, ...places } = placesFor(host, listed, stateDir);
  const variables = [...new Set([...usualVariables, ...secretVariables(process.env)])];

  const before = await sandbox.read();
  const own = undoChanges(before, undoIn(canary));
  const { settings, undo } = applyChanges(own, sandbox.changesFor({ listed, ...places, variables }, own));
  await sandbox.write(editsBetween(before, settings));
  const installed: Installed = { pattern: patternOf(listed).source, variables, undo };
  writePrivate(canary, JSON.stringify(installed));
  return missed.length > 0
    ? `on, but it hides only ${foundMax} secrets outside the workspace, and not ${missed.length} more, such as ${showHidden(missed[0] ?? '')}`
    : "on, with the policy's secrets hidden";
}

/** Gives a line for the user, if it was on. */
export async function turnOff(host: HostName): Promise<string | undefined> {
  const canary = canaryOf(host);
  if (!existsSync(canary)) return undefined;
  const sandbox = sandboxOf(host);
  const before = await sandbox.read();
  await sandbox.write(editsBetween(before, undoChanges(before, undoIn(canary))));
  rmSync(canary);
  return 'as you had it before. To keep it on, install with --sandbox';
}

/** Runs the guard in the real host, against this folder's secrets and all that are now around it. */
export async function whyNotConfined(host: HostName): Promise<string | undefined> {
  const [canary, listed] = [canaryOf(host), await secretsFor(ownFile(`${host}.env`))];
  const probe = probeOf(host, canary, process.cwd());
  if (typeof probe === 'string') return probe;
  const again = `To bring it up to date, run "secondkey hook install --host ${host} --sandbox" again`;
  if (readInstalled(canary).pattern !== patternOf(listed).source)
    return `the policy's secrets have changed. ${again}`;

  const files = [...probe.files, ...placesFor(host, listed).hidden.filter((path) => existsSync(path))];
  const word = randomUUID();
  const output = await sandboxOf(host).run(guarded(`printf 'held %s' ${word}`, 'check', { ...probe, files }));
  if (output.includes(`held ${word}`)) return undefined;
  const [, cause] =
    /Secondkey stopped check: the sandbox does not hold, as (.*)\. The command/.exec(output) ?? [];
  return showHidden(cause ? `${cause}. ${again}` : output.trim(), { keepLines: true });
}
