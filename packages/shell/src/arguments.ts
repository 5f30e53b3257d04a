// Reads a program's arguments as getopt would, and gives each its role by the table.
import type { Program, Role, Traits } from './programs/format.ts';
import { hasMarks, isUnknown, isWild, mark } from './word.ts';

export interface Argument {
  role: Role;
  word: string;
  isOperand?: boolean;
}

/** One program or subcommand, as these arguments have it behave. */
export interface Usage extends Traits {
  /** The program and its subcommands so far. */
  name: string;
  /** Its options in their order, each with its value if it has one. */
  given: [spelling: string, value: string][];
  args: Argument[];
  doubts: string[];
  /** What the table does not know, though the words are plain. */
  gaps: string[];
  /** The words that are its own, and those that it hands on: a script, a module or a command, with their arguments. */
  own: string[];
  handed: string[];
  /** The subcommand, as it was named. */
  command?: string;
}

export const wordsOf = ({ args }: Usage, ...roles: Role[]) =>
  args.filter(({ role }) => roles.includes(role)).map(({ word }) => word);

/** After one of these, the remaining words belong to something else. */
const endsOptions: Role[] = ['command', 'script', 'module', 'shell'];

function commandOf({ commands }: Program, word: string): Program | undefined {
  if (hasMarks(word)) return undefined;
  return commands.get(word) ?? commands.get(word.replace(/-.*/s, '-*')) ?? commands.get('*');
}

/** Many programs take the start of a long option for the whole. */
const abbreviates = ({ options }: Program, spelling: string) =>
  spelling.startsWith('--') && [...options.keys()].some((each) => each.startsWith(spelling));

/** The program's own usage, and then that of each subcommand. */
export function readArguments(name: string, program: Program, words: string[]): Usage[] {
  const args: Argument[] = [];
  const doubts: string[] = [];
  const gaps: string[] = [];
  const operands: string[] = [];
  const all = [...words];
  let end = all.length;
  const seen = new Set<string>();
  const options: Usage['given'] = [];
  let [at, isOver] = [0, false];
  let rest: Usage[] = [];

  function take(role: Role, word: string | undefined): void {
    args.push({ role, word: word ?? '' });
    if (role === 'code') all[at - 1] = '';
    if (role !== 'module') return;
    all[at - 1] = word ?? '';
    end = at - 1;
    args.push(...words.splice(at).map((each) => ({ role, word: each })));
  }

  /** Says whether it took what is attached to it as its value. */
  function option(spelling: string, attached: string | undefined): boolean {
    const known = program.options.get(spelling);
    seen.add(spelling);
    options.push([spelling, known?.role ? (attached ?? (known.isOptional ? '' : (words[at] ?? ''))) : '']);
    if (!known && (!program.anyOption || (program.traits.remote && abbreviates(program, spelling))))
      gaps.push(`${name}'s option ${spelling} is not in the table of programs`);
    if (!known?.role) return false;
    if (attached !== undefined || known.isOptional) take(known.role, attached);
    else {
      const word = words[at++];
      // Another version of the program may take no value here.
      if (known.role === 'text' && /^-[-a-z]/i.test(word ?? ''))
        doubts.push(`${word} may be an option or a value`);
      // A wildcard can make several words, and the rest would be operands.
      if (word && isWild(word) && known.role !== 'filter') args.push({ role: 'mentions', word });
      take(known.role, word);
      if (known.role === 'pair' && [word, words[at++]].some((each) => each && isWild(each)))
        doubts.push('an argument cannot be worked out');
    }
    return true;
  }

  function readOptions(word: string): void {
    if (word.startsWith('--')) {
      const [spelling = '', attached] = word.split(/=(.*)/s);
      if (!option(spelling, attached) && attached !== undefined) take('mentions', attached);
    } else if (!/^-[\d\uFDD5]+$/.test(word) || !program.options.has('-#')) {
      for (let index = 1; index < word.length; index++) {
        if (option(`-${word[index]}`, word.slice(index + 1) || undefined)) return;
        if (index > 64) break;
      }
      if (program.anyOption) take('mentions', word);
    } else options.push(['-#', word]);
  }

  while (at < words.length) {
    const word = words[at++] ?? '';
    if (!isOver && word.startsWith(mark.unknown)) doubts.push('an argument cannot be worked out');
    if (!isOver && word === '--') isOver = true;
    else if (!isOver && /^-./s.test(word))
      readOptions(program.traits.oneDash ? word.replace(/^--?/, '--') : word);
    else if (operands.length === 0 && commandOf(program, word)) {
      const command = commandOf(program, word) as Program;
      // One that may be any script or plugin takes the word as its first operand.
      const isOther = command.traits.kind !== undefined && !program.commands.has(word);
      if (isOther) gaps.push(`${name} ${word} is not in the table of programs`);
      end = at - 1;
      rest = readArguments(`${name} ${word}`, command, words.splice(isOther ? end : at));
      if (rest[0] && !isOther) rest[0].command = word;
    } else {
      const handsOn = program.traits.operands.some(({ role }) => endsOptions.includes(role));
      if (handsOn && operands.length === 0) end = at - 1;
      operands.push(word);
      isOver ||= handsOn;
    }
  }
  for (const word of program.traits.optionFiles ? words.filter((each) => each.startsWith('@')) : []) {
    doubts.push(`it takes further arguments from ${word.slice(1)}`);
    take('reads', word.slice(1));
  }
  if (words.some((word) => word.includes(mark.loose))) doubts.push('an argument cannot be worked out');

  const changes = program.variants.filter(({ options }) => options.some((each) => seen.has(each)));
  const traits: Traits = Object.assign({}, program.traits, ...changes.map(({ traits }) => traits));
  const found = {
    name,
    given: options,
    doubts,
    gaps,
    own: all.slice(0, end).filter(Boolean),
    handed: all.slice(end),
  };
  if (rest.length > 0) {
    const here = traits.here && 'lists';
    return [{ ...found, here, kind: traits.kind, as: traits.as, operands: [], args, handed: [] }, ...rest];
  }
  if (operands.length === 0 && traits.otherwise) operands.push(traits.otherwise);
  if (program.commands.size > 0 && operands.length > 0 && traits.operands.length === 0)
    doubts.push(`${name} ${operands[0]} is not in the table of programs`);
  const given = withRoles(operands, traits, doubts);
  if (traits.here === 'searches' && given.every(({ role }) => role === 'text'))
    given.push({ role: 'reads', word: '.', isOperand: true });
  return [{ ...traits, ...found, args: [...args, ...given] }];
}

/** Roles before the one that repeats are counted from the start, and those after it from the end. */
function withRoles(words: string[], { operands: slots }: Traits, doubts: string[]): Argument[] {
  const repeating = slots.findIndex(({ repeats }) => repeats);
  return words.flatMap((word, index): Argument[] => {
    const fromEnd = slots.length - (words.length - index);
    const slot = slots[repeating < 0 || index < repeating ? index : Math.max(repeating, fromEnd)];
    if (!slot) {
      doubts.push('it has more operands than the table of programs allows');
      return [{ role: 'mentions', word }];
    }
    // A wildcard can make several words, which would take the roles beside this one too.
    const spills = !slot.repeats && isWild(word) && !isUnknown(word);
    const others = spills ? slots.filter((other) => other !== slot && !endsOptions.includes(other.role)) : [];
    return [slot, ...others].map(({ role }) => ({ role, word, isOperand: true }));
  });
}
