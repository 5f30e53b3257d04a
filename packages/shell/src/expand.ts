// From a word as it is written to the words that a program would get.
import { forEachChild, type ParameterExpansionPart, type SyntaxNode, type Word, type WordPart } from 'unbash';
import { harmlessToRead } from './environment.ts';
import { cost, type Running } from './scan.ts';
import { isNumber } from './state.ts';
import { expandBraces, globbed, hasMarks, isUnknown, mark } from './word.ts';

const wordsMax = 1024;

type Written = Pick<Word, 'value' | 'parts'>;

/** With braces, wildcards and splitting, as for an argument. */
export function expandWord(running: Running, word: Written): string[] {
  running.scan.spend(cost.word + word.value.length);
  if (!word.parts) return [word.value];
  let words = [''];
  for (const part of word.parts) {
    const endings =
      part.type === 'BraceExpansion' ? choicesOf(running, part) : [expandPart(running, part, false)];
    if (words.length * endings.length > wordsMax) words = [mark.loose];
    words = words.flatMap((start) => endings.map((ending) => start + ending));
    running.scan.spend(words.length * cost.word);
  }
  const hasQuotes = word.parts.some(({ type }) => type.endsWith('Quoted'));
  return words.flatMap((each) => {
    running.scan.spend(each.length);
    if (hasQuotes && each.includes(mark.gap)) return mark.loose;
    return each.split(mark.gap).filter((piece) => hasQuotes || piece !== '');
  });
}

/** As one piece of text, as for an assignment or a here-document. */
export function expandText(running: Running, { value, parts }: Written): string {
  running.scan.spend(cost.word + value.length);
  return parts ? parts.map((part) => expandPart(running, part, true)).join('') : value;
}

function choicesOf(running: Running, part: WordPart): string[] {
  if (/^\{-?\d+\.\.-?\d+(\.\.\d+)?\}$/.test(part.text)) return [mark.digits];
  const choices = /[$`'"\\~(]|\.\./.test(part.text) ? undefined : expandBraces(part.text);
  running.scan.spend((choices?.length ?? 256) * part.text.length);
  if (choices) return choices.map((choice) => globbed(choice));
  followInside(running, part);
  return [mark.loose];
}

function expandPart(running: Running, part: WordPart, isQuoted: boolean): string {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
      return part.value;
    case 'AnsiCQuoted':
      // The shell ends the text at a NUL.
      return part.value.includes('\0') || hasMarks(part.value) ? mark.unknown : part.value;
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.map((inner) => expandPart(running, inner, true)).join('');
    case 'Glob':
      if (part.kind === 'bracket' && /[$`(/]/.test(part.text)) break;
      if (isQuoted) return part.value;
      // A bracket that matches nothing stays as it is written, so it can be more than one character.
      return part.kind === 'question' ? mark.one : part.text === '**' ? mark.deep : mark.any;
    case 'SimpleExpansion':
      return substitute(running, valueOf(running, part.text.slice(1)), isQuoted);
    case 'ParameterExpansion':
      return substitute(running, parameterValue(running, part), isQuoted);
    case 'CommandExpansion': {
      // `${ …; }` runs in this shell, and can change it.
      if (!part.script || part.text.startsWith('${')) break;
      const { prints = [mark.unknown] } = running.scan.script(part.script, running.state);
      return substitute(running, prints.length > 1 && isQuoted ? mark.unknown : prints.join(' '), isQuoted);
    }
    case 'ProcessSubstitution':
      if (!part.script) break;
      running.scan.script(part.script, running.state);
      return '/dev/fd/63';
    case 'ArithmeticExpansion':
      if (assignedIn(running, part.text.slice(1), part).length > 0)
        running.doubt('it sets a variable inside $((…))');
      return mark.digits;
    case 'BraceExpansion':
      if (isQuoted && !/[$`'"\\(]/.test(part.text)) return part.text;
      break;
    case 'ExtendedGlob':
      break;
  }
  running.doubt(`${part.text} cannot be worked out`);
  followInside(running, part);
  return mark.loose;
}

/** Outside quotes, a value is split into words and matched against files. */
function substitute({ scan }: Running, value: string, isQuoted: boolean): string {
  scan.spend(value.length);
  if (isQuoted) return value;
  scan.spend(cost.word * value.length);
  return value
    .replaceAll(mark.unknown, mark.loose)
    .split(/[ \t\n]+/)
    .map((piece) => globbed(piece))
    .join(mark.gap);
}

function valueOf(running: Running, name: string): string {
  const { variables, cwd } = running.state;
  const value = variables.get(name);
  if (value !== undefined) return value;
  if (name === 'HOME') return '~';
  if (name === 'TMPDIR') return '/tmp';
  if (name === 'PWD') return folderOf(cwd);
  if (/^([?$#!]|RANDOM|SECONDS)$/.test(name)) return mark.digits;
  if (!harmlessToRead.test(name)) running.doubt(`it reads the variable ${name}, which may hold a secret`);
  return name === 'PYTHONPATH' ? '' : mark.unknown;
}

export function folderOf([folder, ...others]: Running['state']['cwd']): string {
  return !folder || others.length > 0 || folder[0] === mark.deepHidden
    ? mark.unknown
    : folder.join('/') || '/';
}

function parameterValue(running: Running, part: ParameterExpansionPart): string {
  const { parameter, prefix, index, operation } = part;
  const value = valueOf(running, parameter);
  followInside(running, part);
  // Any other can assign, evaluate arithmetic or run a value as code.
  const isPassive =
    !operation ||
    ['Remove', 'Replace', 'CaseModification'].includes(operation.type) ||
    (operation.type === 'Default' && !operation.operator.endsWith('='));
  if (!isPassive || index || prefix === '!') running.doubt(`${part.text} cannot be worked out`);
  if (prefix === '#') return mark.digits;
  return operation || isUnknown(value) ? mark.unknown : value;
}

/** Finds the commands and variables inside something whose own value does not matter. */
export function followInside(running: Running, node: SyntaxNode): void {
  forEachChild(node, (child) => {
    running.scan.spend(cost.word);
    if (child.type === 'Script') running.scan.script(child, running.state);
    else if (child.type === 'SimpleExpansion' || child.type === 'ParameterExpansion')
      expandPart(running, child, true);
    else running.scan.nested(() => followInside(running, child));
  });
}

/**
 * Checks arithmetic, and gives the variables that it may set. The shell evaluates a variable's text as arithmetic in
 * turn, and that can run a command, so each must be known to be a number.
 */
export function assignedIn(running: Running, text: string, node?: SyntaxNode): string[] {
  running.scan.spend(text.length);
  const names = [...text.matchAll(/\b([a-z_]\w*)(\s*=(?!=))?/gi)];
  const set = new Set<string>();
  let isPlain = !/[^\w\s$()+\-*/%<>=!&|^~?:,;]|\$[^\w?]|\$\d/.test(text);
  running.scan.spend(4 * cost.word * names.length);
  // Only what comes first is certain to be assigned before anything reads it.
  const opensWithNumber = /^[\s(]*\w+\s*=\s*\d+\s*[;)]/.test(text);
  for (const [, name = '', isSet] of names) {
    if (isSet && opensWithNumber && set.size === 0 && name === names[0]?.[1]) set.add(name);
    else isPlain &&= set.has(name) || isNumber(running.state.variables.get(name));
  }
  if (!isPlain) {
    running.doubt('its arithmetic cannot be worked out');
    if (node) followInside(running, node);
  }
  return /\+\+|--|[^=!<>]=(?!=)|<<=|>>=/.test(text) ? [...new Set(names.map(([, name = '']) => name))] : [];
}
