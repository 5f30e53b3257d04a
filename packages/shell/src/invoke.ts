// Finds the program that a command names.
import { builtins } from './builtins.ts';
import { runFind } from './find.ts';
import { runProgram } from './program.ts';
import type { Running } from './scan.ts';
import { either, type Flow, type Input } from './state.ts';
import { hasMarks, shown } from './word.ts';

const systemFolder = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/$/;
const argumentsMax = 4096;

export function invoke(running: Running, [first = '', ...args]: string[], input: Input): Flow {
  const { part, scan, state } = running;
  const folder = first.slice(0, first.lastIndexOf('/') + 1);
  const name = first.slice(folder.length);
  part.name = shown(name);
  part.args = args.map(shown);
  if (args.length > argumentsMax) {
    running.doubt('it has too many arguments to follow');
    args.length = argumentsMax;
  }

  const builtin = builtins.get(first);
  if (builtin) return builtin(running, args);
  const isOwn = folder !== '' && !systemFolder.test(folder);
  if (isOwn) {
    part.runs = true;
    running.touch('reads', first);
    for (const word of [name, ...args.slice(0, 1)]) running.checkTask(word);
  }
  if (name === 'find') return either(state, runFind(running, args));

  const program = scan.programs.get(name) ?? scan.programs.get(name.replace(/(\d[\d.]{0,15})?(\.exe)?$/, ''));
  // A project's own bin/test is not the test of coreutils. A virtual environment's pip is still pip.
  const isTrusted =
    !isOwn || /(^|\/)(\.?v?env[^/]*|node_modules)\/\.?bin\/$/.test(folder) || program?.isStrict;
  if (program && isTrusted && !hasMarks(first)) {
    const prints =
      args.length === 1 && args[0] === '--version' ? undefined : runProgram(running, program, args, input);
    return either(state, prints);
  }
  if (hasMarks(first)) running.doubt('its program cannot be worked out');
  else if (!isOwn) running.doubt(`${name} is not in the table of programs`);
  for (const word of args) running.mention(word);
  return either(state);
}
