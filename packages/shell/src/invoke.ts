// Finds the program that a command names.
import { builtins } from './builtins.ts';
import { runFind } from './find.ts';
import { chooseScript, chooseUnknown, settleKind } from './kind.ts';
import { Path } from './path.ts';
import { runProgram } from './program.ts';
import type { Program } from './programs/format.ts';
import { cost, type Running } from './scan.ts';
import { either, type Flow, type Input } from './state.ts';
import { hasMarks, shown } from './word.ts';

const systemFolder = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/$/;
const argumentsMax = 4096;

/** Even to print their version, these start code that the project names. */
const startsProject = /^(yarn|pnpm|rails|gradle|mvn|sbt|bazel|turbo|nx)$/;

/** These show their help in a pager, into which commands can be typed, or are another program's front. */
const pagesHelp = /^(gcloud|aws|bundle|uvx|pipx|git [^-]|bun x|\w+ (dlx|create) )/;

export function invoke(running: Running, words: string[], input: Input): Flow {
  const { scan, choice } = running;
  // Every kind holds each setting.
  scan.spend(cost.word * scan.exported.size);
  choice.isFed = scan.isFed || input !== undefined;
  scan.callers.push(choice);
  const flow = follow(running, words, input);
  settleKind(running);
  scan.callers.pop();
  return flow;
}

function follow(running: Running, [first = '', ...args]: string[], input: Input): Flow {
  const { part, scan, state, choice } = running;
  const isPackage = scan.callers.length > 1 && /^@[\w-]+\/[\w.-]+$/.test(first);
  const folder = isPackage ? '' : first.slice(0, first.lastIndexOf('/') + 1);
  const name = first.slice(folder.length);
  part.name = shown(name);
  part.args = args.map(shown);
  if (args.length > argumentsMax) {
    running.doubt('it has too many arguments to follow');
    args.length = argumentsMax;
  }

  const builtin = builtins.get(first);
  if (builtin || first === 'find') choice.words.push(first);
  if (builtin) return builtin(running, args);
  const isOwn = folder !== '' && !systemFolder.test(folder);
  if (isOwn) {
    part.runs = true;
    running.touch('reads', first);
    for (const word of [name, ...args.slice(0, 1)]) running.checkTask(word);
  }
  if (name === 'find') return either(state, runFind(running, args));

  const known = scan.programs.has(name) ? name : name.replace(/(\d[\d.]{0,15})?(\.exe)?$/, '');
  const program = scan.programs.get(known);
  const isInstalled = !isOwn || /(^|\/)(\.?v?env[^/]*|node_modules)\/\.?bin\/$/.test(folder);
  // A project's own bin/test is not the test of coreutils. A virtual environment's pip is still pip.
  if (program && (isInstalled || program.isStrict) && !hasMarks(first)) {
    if (isInstalled) choice.words.push(program.traits.as ?? known);
    else chooseScript(running, first, []);
    if (!onlyDescribes(known, program, args)) return either(state, runProgram(running, program, args, input));
    // Elsewhere, a file in the folder could pick the toolchain.
    const isAway = () => state.cwd.some((cwd) => !new Path('.', scan.site, cwd).inWorkspace);
    part.runs ||= startsProject.test(known) || (Boolean(program.traits.kind) && isAway());
    choice.words.push(...args);
    return either(state);
  }
  if (hasMarks(first)) running.doubt('its program cannot be worked out');
  else if (!isOwn) running.gap(`${name} is not in the table of programs`);
  if (isInstalled) chooseUnknown(running, name, args);
  else chooseScript(running, first, args);
  for (const word of args) running.mention(word);
  return either(state);
}

/** Whether it only prints its version, or its help or that of a subcommand. A runner's help can load plugins. */
function onlyDescribes(name: string, program: Program, args: string[]): boolean {
  if (args.length === 1 && args[0] === '--version') return true;
  if (args.at(-1) !== '--help' || pagesHelp.test([name, ...args].join(' '))) return false;
  let entry: Program | undefined = program;
  for (const word of args.slice(0, -1)) entry = entry?.commands.get(word);
  const { does = [], edits } = entry?.traits ?? { edits: true };
  return !edits && !does.includes('runs') && !does.includes('unknown');
}
