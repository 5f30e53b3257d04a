import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, realpath, rm, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { persist } from '@secondkey/async';
import { ConfigError } from '@secondkey/config';
import { lockFolder } from '@secondkey/runtime';
import { run } from '../processes/run.ts';
import type { Report } from '../processes/supervisor.ts';

const howToGet = {
  java: 'Java 17 or later, which runs Kafka: `apt install default-jre-headless` or `brew install openjdk`',
  mvn: 'Maven, which downloads Kafka: `apt install maven` or `brew install maven`',
  micromamba:
    'it downloads PostgreSQL and MinIO: `brew install micromamba`, or see https://mamba.readthedocs.io',
};
export type Tool = keyof typeof howToGet;

/** Something to download once for all checkouts. Its name includes its version. */
export interface Download {
  name: string;
  tool: Tool;
  fetch(folder: string, signal: AbortSignal): Promise<void>;
}

const progressEveryMs = 10_000;

function home({ name }: Download): string {
  const { SECONDKEY_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(SECONDKEY_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'secondkey'), name);
}

export const isInstalled = (download: Download): boolean => existsSync(join(home(download), 'complete'));

/** One line for each of the tools that is not on the PATH. */
export function missingTools(tools: readonly Tool[]): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return [...new Set(tools)]
    .filter((tool) => !folders.some((folder) => existsSync(join(folder, tool))))
    .map((tool) => `${tool} is not on the PATH (${howToGet[tool]}).`);
}

/**
 * Returns the download's folder. Conda's programs cannot be moved, so each attempt has a folder of its own,
 * and the link `complete` appears only once an attempt has succeeded.
 */
export async function install(download: Download, report: Report, signal: AbortSignal): Promise<string> {
  const folder = home(download);
  const complete = join(folder, 'complete');
  if (isInstalled(download)) return realpath(complete);

  await mkdir(folder, { recursive: true });
  report(`Downloading ${download.name} into ${folder} (only this once)`);
  const began = Date.now();
  const seconds = () => Math.round((Date.now() - began) / 1000);
  const progress = setInterval(
    () => report(`Still downloading ${download.name} (${seconds()} s)`),
    progressEveryMs,
  );
  let unlock: (() => void) | undefined;
  try {
    unlock = await persist(
      () => lockFolder(folder),
      signal,
      (error) => {
        if (!(error instanceof ConfigError)) throw error;
      },
    );
    if (!isInstalled(download)) {
      for (const unfinished of (await readdir(folder)).filter((name) => name !== '.lock')) {
        await rm(join(folder, unfinished), { recursive: true, force: true, maxRetries: 5 });
      }
      const attempt = await mkdtemp(join(folder, 'files-'));
      await download.fetch(attempt, signal);
      await symlink(basename(attempt), complete);
    }
  } finally {
    clearInterval(progress);
    unlock?.();
  }
  report(`Downloaded ${download.name} in ${seconds()} s`);
  return realpath(complete);
}

/** A package from conda-forge. Its programs are in `env/bin`. */
export function condaPackage(name: string, version: string): Download {
  const options = ['--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
  return {
    name: `${name}-${version}`,
    tool: 'micromamba',
    fetch: (folder, signal) =>
      run(
        `download ${name} from conda-forge`,
        {
          argv: ['micromamba', 'create', ...options, '--prefix', join(folder, 'env'), `${name}=${version}`],
          env: process.env,
        },
        signal,
      ),
  };
}
