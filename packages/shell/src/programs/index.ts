import { clouds } from './clouds.ts';
import { clusters } from './clusters.ts';
import { code } from './code.ts';
import { files } from './files.ts';
import { compilePrograms, type Programs, type ProgramTable } from './format.ts';
import { git } from './git.ts';
import { packages } from './packages.ts';
import { system } from './system.ts';
import { text } from './text.ts';
import { web } from './web.ts';

export const builtInTable: ProgramTable = {
  ...files,
  ...text,
  ...git,
  ...code,
  ...packages,
  ...system,
  ...web,
  ...clusters,
  ...clouds,
};

let builtIn: Programs | undefined;

/** An entry of `added` takes the place of a built-in one of the same name. */
export function programsWith(added: ProgramTable = {}): Programs {
  builtIn ??= compilePrograms(builtInTable);
  return new Map([...builtIn, ...compilePrograms(added)]);
}
