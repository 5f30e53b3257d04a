// The policy's secrets, in the forms that a sandbox can hide. On Linux that mounts over each file that exists.
import { randomUUID } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { inWorkspace, type Secrets } from '@secondkey/hosts/setup';
import { Look } from '@secondkey/protocol';
import { createApi } from '../../api.ts';
import { CliError } from '../../errors.ts';
import { savedIn } from '../own-gate.ts';
import { findBelow } from './find.ts';

/** Asks the gate, as the agent whose token is in this file. */
export async function secretsFor(dotenv: string): Promise<Secrets> {
  const { SECONDKEY_URL: url = '', SECONDKEY_TOKEN: token = '' } = savedIn(dotenv);
  // No folder has this name, so a glob under it was written from the workspace.
  const workspace = `/${randomUUID()}`;
  const body = { tool: 'Bash', args: { command: 'pwd' }, context: { workspace, home: homedir() } };
  const { secrets, samples } = await createApi(url, token).post('/v1/look', Look, { body });
  if (secrets.length === 0)
    throw new CliError("--sandbox hides the policy's constants.secrets, and it lists none.");
  const relative = (glob: string) =>
    glob.startsWith(`${workspace}/`) ? glob.slice(workspace.length + 1) : glob;
  return { secrets: secrets.map(relative), samples: samples.map(relative) };
}

const wildcards: Record<string, string> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };

const sourceOf = (globs: string[]) =>
  inWorkspace(globs)
    .map((glob) => glob.replace(/\*\*\/?|[^\w/]/g, (sign) => wildcards[sign] ?? `\\${sign}`))
    .join('|');

/** For a path from the workspace, where a folder ends in a slash. */
export const patternOf = ({ secrets, samples }: Secrets) =>
  new RegExp(`^(?!(?:${sourceOf(samples)})$)(?:${sourceOf(secrets)})$`, 's');

const homeEntriesMax = 200_000;
export const foundMax = 500;

/** A host cannot mount over a link, and would take a bracket in a name for a wildcard. */
const placesOf = (paths: string[]) => [
  ...new Set(paths.map((path) => (existsSync(path) ? realpathSync(path).replace(/[[\]{}]/g, '?') : path))),
];

/**
 * A glob over the whole home folder would be walked for every command. So the places where a secret belongs are named
 * whether or not they exist, and the others, such as a neighbouring project's, as they are found now.
 */
export function placesAround(home: string, listed: Secrets, more: string[]) {
  const fixed = listed.secrets.flatMap((glob) => {
    const path = glob.replace(/\/\*\*$/, '');
    // A sandbox has processes of its own.
    if (path.startsWith('/')) return path.startsWith('/proc/') ? [] : path;
    return /^\*\*\/[^*?]+$/.test(path) ? join(home, path.slice(3)) : [];
  });
  const find = (secrets: Secrets) => findBelow(home, patternOf(secrets), homeEntriesMax);
  const found = find(listed).filter((path) => existsSync(path));
  const hidden = placesOf([...more, ...fixed, ...found.slice(0, foundMax)]);
  const isInHidden = (path: string) => hidden.some((folder) => path.startsWith(`${folder}/`));
  const samples = placesOf(find({ secrets: listed.samples, samples: [] }).slice(0, foundMax));
  return {
    hidden: hidden.filter((path) => !isInHidden(path)),
    // A link with a sample's name must not open a secret.
    samples: samples.filter(
      (path) => !isInHidden(path) && !hidden.includes(path) && !patternOf(listed).test(path.slice(1)),
    ),
    missed: found.slice(foundMax),
  };
}
