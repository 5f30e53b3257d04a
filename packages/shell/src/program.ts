// What a program of the table does, given its arguments.
import { type Argument, readArguments, type Usage, wordsOf } from './arguments.ts';
import { isSource } from './choices.ts';
import { checkExport } from './environment.ts';
import { chooseTask, chooseUsage } from './kind.ts';
import { resolve } from './path.ts';
import type { Program } from './programs/format.ts';
import { followRemote } from './remote.ts';
import type { Running } from './scan.ts';
import { followAwk, followCode, followSed } from './scripts.ts';
import { isAbsent } from './search.ts';
import { describeReads } from './searchers.ts';
import type { Input } from './state.ts';
import { hasMarks, isWild, mark } from './word.ts';

/** Git Bash needs the slash doubled. */
const dashed = (word: string) =>
  word.replace(
    /^(?:\/\/?|-)(\w+)(:|$)/,
    (_all, name: string, colon) => `--${name.toLowerCase()}${colon ? '=' : ''}`,
  );

/** Packages whose program has another name. */
const programOf = new Map([
  ['@biomejs/biome', 'biome'],
  ['@playwright/test', 'playwright'],
]);

/** Gives the lines that it prints, if they are known. */
export function runProgram(
  running: Running,
  program: Program,
  words: string[],
  input: Input,
): string[] | undefined {
  const { part } = running;
  if (program.isInert) {
    for (const word of words) if (isWild(word)) running.touch('lists', word);
    return program.traits.prints === 'digits' ? [mark.digits] : undefined;
  }
  // BSD's sed takes the suffix for its backups as a word of its own, which is usually empty.
  const args = part.name === 'sed' ? words.filter((word, index) => word || words[index - 1] !== '-i') : words;
  let prints: string[] | undefined;
  const usages = readArguments(part.name, program, program.traits.slashes ? args.map(dashed) : args);
  for (const usage of usages) {
    for (const doubt of usage.doubts) running.doubt(doubt);
    // Only a program that runs code anyway has an option that is not known in its kind.
    for (const gap of usage.gaps) running[usage.kind ? 'gap' : 'doubt'](gap);
    prints = follow(running, usage, input);
  }
  followRemote(running, program.traits.aims, usages);
  return describeReads(running, usages, input, prints);
}

function follow(running: Running, usage: Usage, input: Input): string[] | undefined {
  const { part, scan } = running;
  for (const folder of wordsOf(usage, 'folder')) {
    running.touch('lists', folder);
    running.state = {
      ...running.state,
      cwd: running.state.cwd.map((cwd) => resolve(folder, cwd, scan.site)),
    };
  }
  for (const effect of usage.does ?? []) {
    if (effect === 'unknown') running.doubt('what it does is not in the command');
    else if (effect === 'opaque') running.blur('what it does is not in the command');
    // To say only that it uses the network leaves open what for.
    else if (effect === 'network') part.reach('unknown');
    else if (effect === 'fetches') part.reach('reads');
    else if (effect !== 'switches' && effect !== 'remotes' && effect !== 'processes') part[effect] = true;
  }
  if (usage.edits) running.doubt('it opens an editor or a pager, into which commands can be typed');
  chooseUsage(running, usage);
  if (usage.here && usage.here !== 'searches') running.touch(usage.here, '.', usage.here === 'writes');
  const shared = sharedBy(usage);
  for (const argument of usage.args) followArgument(running, usage, shared, argument);

  const sed = wordsOf(usage, 'sed');
  if (sed.length > 0) followSed(running, sed.join('\n'));
  if (
    usage.input &&
    usage.input !== 'none' &&
    wordsOf(usage, 'script', 'code', 'shell', 'module').every((word) => word === '-')
  )
    followInput(running, usage.input, input);
  followModule(running, usage, input);
  if (usage.operands.some(({ role }) => role === 'command')) followCommand(running, usage, input);
  if (part.runs) running.touch('lists', '.');
  return printsOf(running, usage, shared, input);
}

/** Follows the command that a wrapper runs. The wrapper's options hold for it, and its kind is the wrapper's too. */
function handOn({ scan, state, choice }: Running, words: string[], input?: Input): void {
  choice.settings.push(...choice.given.filter((word) => !/^-[muB]$/.test(word)));
  const first = scan.parts.length;
  scan.command(words, state, input);
  const inner = scan.parts[first];
  choice.isOpaque ||= inner?.opaque ?? false;
  // `npx cat` would run a package of that name, so only code passes its kind on, and what has none.
  const passesOn = inner && (inner.runs || inner.unknown || (inner.network && !inner.kind));
  if (passesOn && !inner.opaque) choice.inner = inner.kind;
  else choice.words.push(words[0] ?? '');
}

/** What bears on every operand, found once for them all. */
function sharedBy(usage: Usage) {
  const filters = filtersOf(usage);
  return {
    filters,
    isWhole: Boolean(usage.whole) && usage.prints !== 'paths' && filters.length === 0,
    suffixes: new Set(['', ...wordsOf(usage, 'suffix')]),
    sources: wordsOf(usage, 'reads', 'moves')
      .map((source) => source.split('/').findLast(Boolean) ?? '')
      .filter((name) => name !== '..'),
  };
}
type Shared = ReturnType<typeof sharedBy>;

function followArgument(
  running: Running,
  usage: Usage,
  shared: Shared,
  { role, word, isOperand }: Argument,
): void {
  const { scan, state } = running;
  switch (role) {
    case 'lists':
    case 'reads':
    case 'writes':
    case 'deletes':
      if (word === '-' && role === 'reads') return;
      if (!isOperand) return running.touch(role, word);
      if (usage.inPlace) for (const suffix of shared.suffixes) running.touch('writes', word + suffix);
      for (const each of [word, ...scan.picked([word], shared.filters)])
        running.touch(role, each, shared.isWhole);
      return;
    case 'moves':
      running.touch('reads', word, true);
      return running.touch('deletes', word);
    case 'suffix':
      if (!/^[\w.~-]*$/.test(word)) running.doubt('its backups may go anywhere');
      return;
    case 'into':
      running.touch('writes', word, usage.whole);
      // Whether it is a folder or a new name is for the file system to say.
      for (const name of shared.sources) running.touch('writes', `${word}/${name}`, usage.whole);
      return;
    case 'changes':
      return running.touch('writes', '.', true);
    case 'commit':
      running.part.discards ||= mayMoveBranch(running.part.args, usage, word);
      return running.mention(word, 'lists');
    case 'branch':
      if (isBranch(running, usage, word)) return;
      running.part.discards = true;
      return running.mention(word);
    case 'pathspec':
      return running.touch('lists', word);
    case 'format':
      if (!word.startsWith('+')) running.doubt('it sets the clock');
      return;
    case 'jq':
      if (/\b(env|ENV|import|include|input_filename)\b/.test(word) || hasMarks(word))
        running.doubt('its jq program may read the environment or other files');
      return;
    case 'script':
      if (word === '-') return;
      if (word.startsWith('/dev/')) running.doubt('it runs code that another command makes');
      running.part.runs = true;
      running.checkTask(word.slice(word.lastIndexOf('/') + 1));
      return running.touch('reads', word);
    case 'mentions':
      return running.mention(word);
    case 'task':
      running.checkTask(word);
      return running.mention(word);
    case 'code':
      return followCode(running, word);
    case 'awk':
      return followAwk(running, word);
    case 'shell':
      return void scan.script(word, { cwd: state.cwd, variables: new Map() });
    default:
  }
}

/** Moving a branch back leaves its newer commits on none. Nothing in a name tells a tag or a branch from a file. */
function mayMoveBranch(words: string[], usage: Usage, word: string): boolean {
  if (hasMarks(word)) return true;
  const hasPaths = wordsOf(usage, 'pathspec').length > 0 || words.at(-2) === '--';
  return !hasPaths && !/^HEAD$|^(?!.*[~^@:])(\.|.*\/$)/.test(word);
}

/** Only the disk tells a branch from a file whose changes would be lost. */
function isBranch(running: Running, usage: Usage, word: string): boolean {
  const { part, scan, state } = running;
  if (wordsOf(usage, 'branch').length > 1 || part.args.includes('--')) return false;
  if (word === '-') return true;
  if (!/^\w[\w./@-]*$/.test(word)) return false;
  running.touch('lists', word);
  scan.spend(16 * scan.parts.length);
  // An earlier part may put a file there after the hook has looked. Git's own changes name only the folder.
  const written = scan.parts.flatMap(({ writes }) => writes);
  return part.lists
    .slice(-state.cwd.length)
    .map((path) => isAbsent(path) && !written.some((each) => `${each.text}/`.startsWith(`${path.text}/`)))
    .every(Boolean);
}

/** To grep, a file that no filter names is still searched if the first filter was one that leaves files out. */
function filtersOf(usage: Usage): string[] {
  const first = usage.args.find(({ role }) => role === 'filter' || role === 'skip');
  return first?.role === 'filter' ? wordsOf(usage, 'filter').filter((word) => !word.startsWith('!')) : [];
}

function followInput(running: Running, language: 'code' | 'shell', input: Input): void {
  if (input === 'file') {
    running.part.runs = true;
    running.choice.isBarred = true;
  } else if (!input || !('text' in input)) running.doubt('it runs code that another command makes');
  else if (language === 'code') followCode(running, input.text);
  else running.scan.script(input.text, { cwd: running.state.cwd, variables: new Map() });
}

/** `python -m pip` is pip. A module that is no program of the table is taken for the project's own. */
function followModule(running: Running, usage: Usage, input: Input): void {
  const { scan, part, choice } = running;
  const words = wordsOf(usage, 'module');
  const [name, ...args] = words;
  if (name === undefined) return;
  const program = scan.programs.get(name);
  // A file of that name in the folder would be run in its place.
  part.runs = true;
  if (program?.isStrict || program?.traits.kind) return handOn(running, words, input);
  if (hasMarks(name)) running.doubt('its module cannot be worked out');
  if (isSource(name) || name.includes('/')) running.touch('reads', name);
  for (const word of args) running.mention(word);
  if (usage.kind === 'script') return chooseTask(running, words);
  choice.words.push(name);
  choice.addAfter(name, args, 'free');
}

function followCommand(running: Running, usage: Usage, input: Input): void {
  const { scan, state } = running;
  const words = wordsOf(usage, 'command');
  const settings = words.findIndex((word) => !/^\w+=/.test(word));
  running.part.secret ||= settings < 0 && running.part.name === 'env';
  if (settings < 0) return running.doubt('it is given no command');
  for (const setting of words.splice(0, settings)) {
    const [name = '', value = ''] = setting.split(/=(.*)/s);
    checkExport(running, name, value);
  }
  if (/^(npx|bunx|pnpx)$/.test(running.part.name)) {
    const name = (words[0] ?? '').replace(/(?<=.)@(latest|\d[\d.]*)$/, '');
    words[0] = programOf.get(name) ?? name;
  }
  if (!usage.feeds) return handOn(running, words, input);

  const lines = typeof input === 'object' && 'lines' in input ? input.lines : [mark.loose];
  const [placeholder] = wordsOf(usage, 'placeholder');
  if (placeholder && hasMarks(placeholder)) running.doubt('an argument cannot be worked out');
  for (const line of lines)
    scan.command(placeholder ? scan.filled(words, placeholder, line) : [...words, line], state);
  if (!placeholder && lines.length > 1) scan.command([...words, ...lines], state);
}

function printsOf({ scan }: Running, usage: Usage, { filters }: Shared, input: Input): string[] | undefined {
  const files = usage.args.filter(
    ({ role, isOperand }) => isOperand && ['reads', 'lists', 'pathspec'].includes(role),
  );
  switch (usage.prints) {
    case 'digits':
      return files.length === 0 ? [mark.digits] : undefined;
    case 'input':
      return files.length === 0 && typeof input === 'object' && 'lines' in input ? input.lines : undefined;
    case 'paths':
      if (files.length === 0) return undefined;
      return files.flatMap(({ role, word }) => {
        if (role === 'pathspec' && /[*?[:]/.test(word)) return scan.picked(['.'], [word]);
        if (filters.length > 0) return scan.picked([word], filters);
        return `${word}/${usage.whole ? mark.deepHidden : mark.deep}`;
      });
    default:
      return undefined;
  }
}
