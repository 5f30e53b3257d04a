import { parseJson } from '@secondkey/protocol';
import { type CST, Lexer, LineCounter, Parser, type YAMLError } from 'yaml';
import { type Path, type Place, placeIn, FileError } from './place.ts';
import { atOnce, type Steps } from './steps.ts';
import { compose } from './yaml-composing.ts';
import { type Adjust, type Fail, leadingBang, Reading, type Spelling } from './yaml-reading.ts';

const needsQuotes =
  'check the indentation, and put quotes around a value that holds ": " or starts with a quote or a bracket';
const advice: Record<string, string> = {
  BLOCK_AS_IMPLICIT_KEY: needsQuotes,
  TAG_RESOLVE_FAILED: leadingBang,
  UNEXPECTED_TOKEN: needsQuotes,
};

/** The JSON value that a YAML text spells, and the means to name a line in it. */
export const parseYaml = (text: string, file: string) => atOnce(parseYamlInSteps(text, file));

export function* parseYamlInSteps(
  text: string,
  file: string,
  adjust?: Adjust,
): Steps<{ value: unknown; place: Place; spellingOf: (...path: Path) => Spelling | undefined }> {
  // The parser takes a lone CR for text, so a comment would swallow the line after it.
  const source = text.replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  const fail: Fail = (offset, problem) => new FileError(file, lineAt(offset), problem);

  const { contents, faults, second } = yield* compose(yield* tokensOf(source, lineCounter), source.length);
  const [fault] = faults.toSorted((a, b) => a.pos[0] - b.pos[0]);
  if (fault) throw fail(fault.pos[0], explain(fault, source.split('\n')[lineAt(fault.pos[0]) - 1]));
  if (second !== undefined)
    throw fail(second, 'a second YAML document starts here, and the file must hold one');
  yield;

  const reading = new Reading(fail, adjust);
  const json = JSON.stringify(yield* reading.valueOf(contents, 0));
  yield;
  try {
    return {
      value: parseJson(json),
      place: placeIn(file, (path) => lineAt(reading.offsetOf(contents, path))),
      spellingOf: (...path) => reading.spellingOf(contents, path),
    };
  } catch (error) {
    throw new FileError(file, null, (error as Error).message);
  }
}

function* tokensOf(source: string, { addNewLine }: LineCounter): Steps<CST.Token[]> {
  const parser = new Parser(addNewLine);
  const tokens: CST.Token[] = [];
  let count = 0;
  addNewLine(0);
  for (const lexeme of new Lexer().lex(source)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (++count % 1024 === 0) yield;
  }
  return [...tokens, ...parser.end()];
}

function explain({ code, message }: YAMLError, line = ''): string {
  if (line.includes('\u00a0')) return `${message}. The line holds a no-break space: use a plain one`;
  return advice[code] ?? message;
}
