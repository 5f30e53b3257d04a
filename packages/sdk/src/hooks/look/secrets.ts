import type { Look } from '@secondkey/protocol';
import { lastName, matcher } from './globs.ts';

export type Secrets = ReturnType<typeof secretsOf>;

/**
 * Which files a policy takes for secrets. Case is ignored, as a file system may ignore it.
 * `spellings` gives each way to write a glob, where the workspace or the home is behind a link.
 */
export function secretsOf(look: Look, spellings: (glob: string) => string[]) {
  // A policy's globs have neither classes nor escapes.
  const read = (globs: string[]) => globs.flatMap(spellings).map((glob) => glob.replace(/[[\\]/g, '\\$&'));
  const all = read(look.secrets);
  const files = all.filter((glob) => !glob.endsWith('/**'));
  const wholeFolders = all.flatMap((glob) => (glob.endsWith('/**') ? [glob, glob.slice(0, -3)] : []));
  const names = matcher(files.map(lastName), 'i');
  const paths = matcher(files, 'i');
  const folders = matcher(wholeFolders, 'i');
  const samples = matcher(read(look.samples));

  const has = (path: string) =>
    (folders.test(path) || (names.test(lastName(path)) && paths.test(path))) && !samples.test(path);

  /** The secrets among the files of a folder. Most are ruled out by their name alone. */
  function among(folder: string, entries: string[]): string[] {
    const suspects = folders.test(folder) ? entries : entries.filter((name) => names.test(name));
    return suspects.filter((name) => has(`${folder}/${name}`));
  }

  return { has, among };
}
