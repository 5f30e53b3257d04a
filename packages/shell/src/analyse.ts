import { type ParsedScript, parse } from 'unbash';
import { unknownPart } from './files.ts';
import { invoke } from './invoke.ts';
import type { Part } from './part.ts';
import type { Site } from './path.ts';
import type { Programs } from './programs/format.ts';
import { cost, Scan, TooMuch } from './scan.ts';
import { either, type Flow, type Input, type State } from './state.ts';
import { inTime } from './time-limit.ts';
import { Walk } from './walk.ts';
import { hasMarks, shown } from './word.ts';

/** The parser can read the rest of the text again at each substitution or here-document that opens. */
const parsingMax = 2 ** 27;
const openers = /[$<>]\(|\$[{[]|<</g;

/** It makes a node of each pair of backticks before any work can be counted. */
const backticksMax = 2 ** 16;

/** The parser's work cannot be counted, so a command that is long enough for it to matter has a time limit as well. */
const timedLengthMin = 16 * 1024;

/** Every simple command that a command line would run, with what each does. It never throws. */
export function analyseCommand(command: string, site: Site, programs: Programs): Part[] {
  const isTimed = command.length >= timedLengthMin;
  let parts: Part[] = [];
  function follow(): Flow {
    const scan = Object.assign(new CommandScan(site, programs), { isTimed });
    parts = scan.parts;
    return scan.script(command, { cwd: [site.cwd], variables: new Map() });
  }
  try {
    if (isTimed) inTime(follow);
    else follow();
  } catch (error) {
    if (!(error instanceof TooMuch || error instanceof RangeError)) throw error;
    parts.push(unknownPart(command, error instanceof TooMuch ? error.message : 'it is too long to follow'));
  }
  return parts.filter(
    (part) => part.name || part.unknown || part.network || part.runs || part.paths.length > 0,
  );
}

class CommandScan extends Scan {
  isTimed = false;
  /** The text to which the positions of the script in hand refer. */
  #source = '';

  script(code: string | ParsedScript, state: State, input?: Input): Flow {
    const script = typeof code === 'string' ? this.#parse(code) : code;
    const outer = this.#source;
    const source = typeof code === 'string' ? code : (code.source ?? outer);
    if (typeof script === 'string' || script.errors?.length) {
      const why = typeof script === 'string' ? script : `it does not parse: ${script.errors?.[0]?.message}`;
      this.begin(shown(source), state).doubt(why);
      return either(state);
    }
    this.spend(script.end - script.pos);
    this.#source = source;
    const flow = this.nested(() => new Walk(this, source).list(script, state, input));
    this.#source = outer;
    return flow;
  }

  command(words: string[], state: State, input?: Input): Flow {
    this.spend(words.reduce((sum, word) => sum + cost.word + word.length, 0));
    return this.nested(() => invoke(this.begin(shown(words.join(' ')), state), words, input));
  }

  #parse(source: string): ParsedScript | string {
    if (hasMarks(source) || source.includes('\0')) return 'its text cannot be worked out';
    if ((source.match(openers)?.length ?? 0) * source.length > parsingMax) return 'it is too long to follow';
    if (source.split('`', backticksMax + 2).length > backticksMax + 1) return 'it is too long to follow';
    // Variables can make a short command's code long.
    if (this.#source !== '' && !this.isTimed) this.spend(256 * source.length);
    return parse(source);
  }
}
