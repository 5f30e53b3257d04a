// A part's kind: what one remembered approval stands for.
import { type Usage, wordsOf } from './arguments.ts';
import {
  choosing,
  destroys,
  isCheck,
  isSource,
  mayActFar,
  prompts,
  showable,
  speaksOfSecrets,
} from './choices.ts';
import { Path } from './path.ts';
import type { Manner } from './programs/format.ts';
import type { Running } from './scan.ts';
import { hasMarks, isUnknown, shown } from './word.ts';

const ownCode = 'code that the agent wrote';
const lengthMax = 200;
const testFile = /(^|\/)test_[^/]*\.py$|[._](test|spec)\.\w+$/;
/** Programs that the table does not know, and whose operand is the code to run. */
const runsItsFile =
  /^(jiti|vite-node|esno|esr|babel-node|nodemon|ts-node-dev|zx|deno|dart|elixir|cProfile|runpy|pm2)$/;
const asksForHelp = (args: string[]) => args.length === 1 && /^--(help|version)$/.test(args[0] ?? '');
/** The project's own product, which is tried with `--help` as with any input. A script may not know that option. */
const product = /^\.\/(.*\/)?(target|dist|build)\//;

/** What is gathered towards a kind while a part is followed. */
export class Choice {
  /** The program, and the words that choose what it does. */
  readonly words: string[] = [];
  /** Those of them that are no name of a program or subcommand. */
  readonly given: string[] = [];
  /** Variables and a wrapper's options, which also hold for the commands that it runs. */
  readonly settings: string[] = [];
  /** Undefined for a program that runs no code, whose entry says all that it does. */
  manner?: Manner;
  /** A kind that stands for all of its words. */
  title = '';
  /** The kind of the command that it runs, if that is all it does. */
  inner?: string;
  /** Whether another command or a file gives it its input. */
  isFed = false;
  /** Whether its entry says what it does at a distance, and so gives the kind of that. */
  isRemote = false;
  /** The options before its subcommand, where those are in no kind so far. */
  readonly leading: string[] = [];
  isBarred = false;
  isOpaque = false;

  add(words: string[], manner: Manner): void {
    this.manner = manner;
    // Words past the limit could not be shown, and need not be searched.
    const chosen = choosing(
      words.map((word) => word.slice(0, 2 * lengthMax)),
      manner,
    );
    this.words.push(...chosen);
    this.given.push(...chosen);
  }

  /** For a script, or a program of which only the name is known. One that is named as a test takes filters. */
  addAfter(name: string, words: string[], manner: Manner): void {
    const isChecker = isCheck(name.slice(-lengthMax).replace(/^.*\/|\.\w+$/g, ''));
    this.add(words, runsItsFile.test(name) ? 'exact' : isChecker ? 'checks' : manner);
    this.manner = manner;
  }

  runsOwnCode(): void {
    this.title = ownCode;
    this.manner ??= 'free';
  }
}

const pathsOf = ({ scan, state }: Running, word: string) =>
  state.cwd.map((folder) => new Path(word, scan.site, folder).text);

/** From the workspace, so that a file or folder has one name wherever the command starts. */
function placeOf(running: Running, word: string): string {
  const root = `${running.scan.site.workspace.join('/')}/`;
  return pathsOf(running, word)
    .map((path) => (`${path}/`.startsWith(root) ? `.${path.slice(root.length - 1)}` : path))
    .join('|');
}

/** A script is known by its path, unless the agent wrote it. */
export function chooseScript(running: Running, script: string, args: string[]): void {
  const { choice, scan } = running;
  const place = placeOf(running, script);
  if (pathsOf(running, script).every((path) => scan.wrote.has(path))) choice.runsOwnCode();
  choice.isBarred ||= hasMarks(script) || /[*…]/.test(place);
  // A test file that is run by itself is what a test runner would be given.
  choice.words.push(testFile.test(script) && choice.words.length > 0 && place[0] === '.' ? 'TESTS' : place);
  choice.addAfter(script, product.test(place) && asksForHelp(args) ? [] : args, 'free');
}

/** For what a package manager runs by name: a script of package.json, or a file. */
export function chooseTask(running: Running, words: string[]): void {
  const at = words.findIndex((word) => !word.startsWith('-'));
  const [name, ...args] = words.slice(at);
  if (at < 0 || name === undefined) return running.choice.add(words, 'tasks');
  running.choice.add(words.slice(0, at), 'tasks');
  if (isSource(name)) return chooseScript(running, name, args);
  running.choice.words.push(name);
  running.choice.addAfter(name, args, 'tasks');
}

/** For a program of the table, and then for each subcommand. */
export function chooseUsage(running: Running, usage: Usage): void {
  const { choice, part, scan } = running;
  const { own, handed, command, as = command } = usage;
  const [name, ...implied] = as?.split(' ') ?? [];
  if (name && choice.words.at(-1) !== name) choice.words.push(name);
  choice.isRemote ||= usage.remote !== undefined && !usage.kind;
  if (part.name === 'env') choice.settings.push(...own);
  // Git runs the same hooks whatever it is told. Of any other entry that runs code, every word may matter.
  const manner = usage.kind ?? (usage.does?.includes('runs') && part.name !== 'git' ? 'exact' : undefined);
  if (!manner) return void choice.leading.push(...own);
  if (usage.remote && usage.kind) choice.add(choice.leading, 'exact');
  if (manner === 'script') return chooseTask(running, [...implied, ...own]);

  // The folder is named in its own way, and a checker's options that the table lists only tune it.
  const values = new Set(manner === 'checks' ? wordsOf(usage, 'folder', 'text') : wordsOf(usage, 'folder'));
  if (usage.inPlace) values.add('-i');
  if (/^(p?npm|yarn)$/.test(usage.name)) values.add('-s');
  if (usage.name === 'cargo run') values.add('--help');
  const isLeftOut = (word: string, next = '') =>
    values.has(word) || (word.startsWith('-') && !next.startsWith('-') && values.has(next));
  choice.add(
    own.filter((word, index) => !isLeftOut(word, own[index + 1])),
    manner,
  );

  const [script = '-'] = wordsOf(usage, 'script');
  if (script === '-') {
    if (wordsOf(usage, 'command', 'module', 'shell').length === 0) choice.add(handed, manner);
    return;
  }
  chooseScript(running, script, handed.slice(1));
  if (name === 'source' && !/(activate|nvm\.sh|\.cargo\/env)$/.test(script))
    scan.exported.add(`source:${script}`);
}

/** For a program that the table does not know. Its words must say all that it is told. */
export function chooseUnknown(running: Running, name: string, args: string[]): void {
  const { choice, scan } = running;
  if (isSource(name) && !name.startsWith('@')) return chooseScript(running, name, args);
  choice.words.push(name);
  // Which process it is changes from run to run. Below 100 are the system's own, and -1 is all of them.
  if (name === 'kill')
    return choice.add(
      args.filter((word) => !/^(\d{3,}|%\d*|\uFDD5|-(9|15|TERM|KILL|INT))$/.test(word)),
      'free',
    );
  const named = args.flatMap((word) => scan.programs.get(word) ?? []);
  if (named.some(({ traits }) => traits.kind)) choice.add(args, 'exact');
  else choice.addAfter(name, args, 'free');
  choice.isBarred ||=
    choice.isFed ||
    mayActFar(name, args) ||
    named.some(
      ({ traits, commands }) => traits.input ?? traits.remote ?? (commands.size > 0 && !traits.kind),
    );
  // Behind `npx`, the name alone could fetch a program.
  if (asksForHelp(args) && scan.callers.length === 1)
    choice.title = 'the help or version of an installed program';
}

/** Sets `kind` and `destroys`, once all else is known of a part. */
export function settleKind(running: Running): void {
  const { part, choice, scan } = running;
  const settings = [...new Set([...scan.exported, ...scan.callers.flatMap((each) => each.settings)])];
  if (choice.manner && choice.inner === undefined) judgeWords(running, settings);
  // So far it has a kind only if its entry gave one to what it does at a distance.
  const isRisky = part.destroys || part.discards || part.secret || (part.remote === 'changes' && !part.kind);
  const isUnsaid =
    part.network && (choice.isRemote || !choice.manner) && (part.remote === 'unknown' || !part.kind);
  const kind = choice.isBarred || isRisky || isUnsaid ? '' : (choice.inner ?? kindOf(running, settings));
  part.opaque = choice.isOpaque && kind !== '';
  part.kind = part.opaque ? '' : kind;
}

function judgeWords({ part, choice, scan }: Running, settings: string[]): void {
  // A test may be about anything, so only a checker's options are its own words.
  const words = choice.words.map(shown).filter((word) => choice.manner !== 'checks' || word.startsWith('--'));
  part.destroys ||= choice.manner !== 'checks' && destroys(words, settings);
  const endsInInterpreter = choice.given.length > 0 && scan.programs.get(words.at(-1) ?? '')?.traits.input;
  const reachesOut =
    choice.manner === 'free' && words.some((word) => /:\/\/(?!(localhost|127\.0\.0\.1)([:/]|$))/.test(word));
  choice.isBarred ||= Boolean(endsInInterpreter) || reachesOut || prompts(words) || speaksOfSecrets(words);
}

function kindOf(running: Running, settings: string[]): string {
  const { part, choice } = running;
  const title = part.kind || choice.title;
  const here = choice.manner && !title ? placeOf(running, '.') : '.';
  // Tasks are those of the folder's own package.json or Makefile. Outside the workspace, so is any tool's set-up.
  const usesFolder = choice.manner === 'tasks' || choice.manner === 'exact' || /(^|\|)[^.]/.test(here);
  const folder = usesFolder ? here : '.';
  const words = [...settings, ...(title ? [] : choice.words)].map((word) =>
    isUnknown(word) ? undefined : showable(shown(word)),
  );
  if (words.includes(undefined) || /[*…]/.test(folder)) return '';
  const isFed = choice.isFed && choice.manner && choice.manner !== 'checks' && !title;
  // Scratch files are written unasked, so an approval of a test runner must not stand for running those.
  const takesScratch =
    choice.manner &&
    !title &&
    !choice.words.some((word) => word.startsWith('/')) &&
    part.reads.some(({ scratch, name }) => scratch && (isSource(name) || !name.includes('.')));
  const notes = [
    !title && part.target && `@${part.target}`,
    folder !== '.' && `(in ${folder})`,
    isFed && '(with input)',
    takesScratch && '(on scratch files)',
  ];
  const kind = [...words, title, ...notes].filter(Boolean).join(' ');
  return kind.length > lengthMax ? '' : kind;
}
