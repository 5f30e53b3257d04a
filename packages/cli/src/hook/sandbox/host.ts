import { execFile } from 'node:child_process';
import type { Change, Edit, Tree } from './changes.ts';
import type { Secrets } from './secrets.ts';

export interface Plan {
  listed: Secrets;
  /** Paths outside any one workspace, as are `samples`. */
  hidden: string[];
  samples: string[];
  variables: string[];
}

/** One host's own sandbox. */
export interface HostSandbox {
  /** The programs that it needs on the PATH. */
  needs: string[];
  read(): Promise<Tree>;
  write(edits: Edit[]): Promise<void>;
  changesFor(plan: Plan, own: Tree): Change[];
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
