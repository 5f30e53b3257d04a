// `find` has a grammar of its own, in which the tests before an action say which files it gets.
import type { Walk } from '@secondkey/protocol';
import type { Running } from './scan.ts';
import { hasMarks, isUnknown, mark, shown } from './word.ts';

const plain =
  /^-(true|false|empty|readable|writable|executable|nouser|nogroup|prune|quit|depth|xdev|mount|noleaf|daystart)$/;
const withValue =
  /^-((max|min)depth|x?type|i?(path|wholename|regex|lname)|regextype|size|perm|user|group|[ug]id|links|inum|[acm](time|min)|newer[acm]t)$/;

/** The names of which a file is known to have one, or undefined if it may have any. */
type Names = string[] | undefined;

function walkOf(start: string, names: Names, passed: [test: string, value: string][]): Walk {
  const valuesOf = (test: string) => passed.filter(([each]) => each === test).map(([, value]) => value);
  const onlyFiles = valuesOf('-type').includes('f');
  const walk: Walk = {
    hidden: true,
    // It follows no link, but the program that is given one does.
    links: onlyFiles ? 'none' : 'files',
    takesFolders: !onlyFiles,
    names: (names ?? ['*']).map((name) =>
      name.startsWith('!') || name.includes(mark.digits) ? '*' : shown(name),
    ),
    operand: shown(start),
  };
  const depth = valuesOf('-maxdepth').at(-1) ?? '';
  walk.names?.push(...valuesOf('!-name').map((name) => `!${name}`));
  return {
    ...walk,
    skipsPaths: valuesOf('!-path'),
    ...(/^\d{1,4}$/.test(depth) && { depth: Number(depth) }),
  };
}

/** Gives the lines that it prints, if they are paths. */
export function runFind(running: Running, args: string[]): string[] | undefined {
  const words = args.slice(args[0] === '-P' ? 1 : 0);
  const count = words.findIndex((word) => /^[-(!]/.test(word));
  const given = words.splice(0, count < 0 ? words.length : count);
  const starts = given.length > 0 ? given : ['.'];
  for (const start of starts) running.touch('lists', start);
  words.reverse();

  const printed: string[] = [];
  let [acts, printsMore] = [false, false];
  /** Only where no test has an alternative does each hold for all that comes after it. */
  const isChain = !words.some((word) => ['-o', '-or', '(', ','].includes(word));
  const passed: [test: string, value: string][] = [];
  let negations = 0;
  const filesOf = (names: Names) =>
    starts.flatMap((under) => {
      const walk = walkOf(under, names, passed);
      const files = running.scan.picked([under], names ?? ['*']);
      return files.map((file) => running.scan.listed(file, running.state, { under, walk }));
    });

  function value(): string {
    const word = words.pop() ?? '';
    if (word.includes(mark.loose)) running.doubt('an argument cannot be worked out');
    return word;
  }

  function alternatives(known: Names): Names {
    let names = sequence(known);
    while (words.at(-1) === '-o' || words.at(-1) === '-or') {
      words.pop();
      const more = sequence(known);
      running.scan.spend(16 * (names?.length ?? 0));
      names = names && more && [...new Set([...names, ...more])];
    }
    return names;
  }

  function sequence(known: Names): Names {
    while (words.length > 0 && !['-o', '-or', ')'].includes(words.at(-1) ?? '')) known = primary(known);
    return known;
  }

  function primary(known: Names): Names {
    const word = words.pop() ?? '';
    if (word === '(') {
      const names = running.scan.nested(() => alternatives(known));
      words.pop();
      return names;
    }
    const next = words.at(-1) ?? '';
    if (isChain && negations < 2 && !hasMarks(next)) passed.push([negations > 0 ? `!${word}` : word, next]);
    if (word === '-name' || word === '-iname') {
      const name = value();
      return known ?? (isUnknown(name) ? undefined : [name]);
    }
    if (word === '!' || word === '-not') {
      negations++;
      running.scan.nested(() => primary(known));
      negations--;
    } else if (withValue.test(word)) value();
    else if (word === '-newer' || word === '-samefile') running.touch('lists', value());
    else if (!plain.test(word) && word !== '-a' && word !== '-and') act(word, filesOf(known));
    return known;
  }

  function act(action: string, files: string[]): void {
    acts = true;
    printsMore ||= action !== '-print' && action !== '-print0';
    if (action === '-print' || action === '-print0') for (const file of files) printed.push(file);
    else if (action === '-delete') for (const file of files) running.touch('deletes', file);
    else if (action === '-printf') value();
    else if (action === '-exec') execute(files);
    else if (action !== '-ls') {
      running.doubt(`find's ${action} is not in the table of programs`);
      if (/^-(execdir|ok)/.test(action)) execute(files);
    }
  }

  function execute(files: string[]): void {
    const command: string[] = [];
    while (words.length > 0) {
      const word = value();
      if (word === ';' || (word === '+' && command.at(-1) === '{}')) break;
      // It could be the `;` after which find takes the rest as its own.
      if (isUnknown(word)) running.doubt('an argument cannot be worked out');
      command.push(word);
    }
    for (const file of files) running.scan.command(running.scan.filled(command, '{}', file), running.state);
  }

  const names = alternatives(undefined);
  if (words.length > 0) running.doubt("find's parentheses do not match");
  return printsMore ? undefined : acts ? printed : filesOf(names);
}
