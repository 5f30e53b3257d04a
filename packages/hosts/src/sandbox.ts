import { execFile } from 'node:child_process';
import type { JsonObject, Look } from '@secondkey/protocol';
import type { Change, Edit } from './changes.ts';

/** Globs without braces, which Claude Code's sandbox does not read. Each is absolute, or starts from the workspace. */
export type Secrets = Pick<Look, 'secrets' | 'samples'>;

export const inWorkspace = (globs: string[]) => globs.filter((glob) => !glob.startsWith('/'));

export interface Plan {
  listed: Secrets;
  /** Paths outside any one workspace, as are `samples`. */
  hidden: string[];
  samples: string[];
  variables: string[];
}

/** One host's own sandbox. */
export interface Sandbox {
  /** The programs that it needs on the PATH. */
  needs: string[];
  /** The file beside its settings that holds its own sign-in. */
  signIn: string;
  read(): Promise<JsonObject>;
  write(edits: Edit[]): Promise<void>;
  changesFor(plan: Plan, own: JsonObject): Change[];
  /** Has the real host run a command as it would a model's, in this folder, and gives all that came of it. */
  run(command: string): Promise<string>;
}

const runMsMax = 60_000;

export const outputOf = (program: string, args: string[]) =>
  new Promise<string>((resolve) => {
    execFile(program, args, { timeout: runMsMax }, (error, stdout, stderr) =>
      resolve(stdout + stderr || `${program} gave no answer (${error?.code ?? error?.signal})`),
    ).stdin?.end();
  });
