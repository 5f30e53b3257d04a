import type { Look } from '@secondkey/protocol';
import { lastName, matcher } from './globs.ts';

/** Which files a policy takes for secrets. Case is ignored, as a file system may ignore it. */
export class Secrets {
  readonly #names: RegExp;
  readonly #folders: RegExp;
  readonly #paths: RegExp;
  readonly #samples: RegExp;

  /** `spellings` gives each way to write a glob, where the workspace or the home is behind a link. */
  constructor({ secrets, samples }: Look, spellings: (glob: string) => string[]) {
    // A policy's globs have neither classes nor escapes.
    const read = (globs: string[]) => globs.flatMap(spellings).map((glob) => glob.replace(/[[\\]/g, '\\$&'));
    const all = read(secrets);
    const isFolder = (glob: string) => glob.endsWith('/**');
    const folders = all.filter(isFolder);
    const files = all.filter((glob) => !isFolder(glob));
    this.#names = matcher(files.map(lastName), 'i');
    this.#folders = matcher([...folders, ...folders.map((glob) => glob.slice(0, -3))], 'i');
    this.#paths = matcher(files, 'i');
    this.#samples = matcher(read(samples));
  }

  has(path: string): boolean {
    const isListed = this.#folders.test(path) || (this.#names.test(lastName(path)) && this.#paths.test(path));
    return isListed && !this.#samples.test(path);
  }

  /** The secrets among the files of a folder. Most are ruled out by their name alone. */
  among(folder: string, names: string[]): string[] {
    const suspects = this.#folders.test(folder) ? names : names.filter((name) => this.#names.test(name));
    return suspects.filter((name) => this.has(`${folder}/${name}`));
  }
}
