import type { ParsedScript } from 'unbash';
import { Choice } from './kind.ts';
import { type Access, Part } from './part.ts';
import { Path, type Site } from './path.ts';
import type { Programs } from './programs/format.ts';
import { everything, type Opening } from './search.ts';
import type { Flow, Input, State } from './state.ts';
import { filtered, globbed, isUnknown, mark, shown } from './word.ts';

/** Work is counted in characters, so that loops and variables cannot make a short command costly. */
export const workMax = 16 * 1024 * 1024;
export const cost = { part: 4096, word: 64 };
const depthMax = 16;
const listingsMax = 64;
const ignoreFiles = ['**/.{git,rg,}ignore', '**/.git/info/exclude'];

export class TooMuch extends Error {}

const outwardTask =
  /(^|[:.-])(deploy|publish|release|(un)?install|develop|upload|push|download|restore)($|[:.-])/i;
const noFile = /^\/dev\/(null|zero|u?random|tty|std(in|out|err)|fd\/\d+)$/;

/** The analysis of one command. */
export abstract class Scan {
  readonly site: Site;
  readonly programs: Programs;
  readonly parts: Part[] = [];
  /** Each variable that has been set or unset so far, with its value if that was given to programs. */
  readonly assigned: { part: Part; name: string; value?: string }[] = [];
  /** Whether a command so far has chosen another context, profile or account. */
  hasSwitched = false;
  /** The scripts that the agent wrote whole, in this command or before it. */
  readonly wrote: Set<string>;
  /** What the command may have put in the environment so far, whichever way it went. */
  readonly exported = new Set<string>();
  readonly exportedNames = new Set<string>();
  /** The part in hand, after those that run it. */
  readonly callers: Choice[] = [];
  /** Whether the commands in hand take their input from a pipe or a file. */
  isFed = false;
  /** Whether a part so far may change what git holds. */
  changesRepository = false;
  /** Whether one may change which files are ignored. */
  changesIgnores = false;
  /** By each line that a listing prints: where it ran, and which files the line stands for. */
  readonly listings = new Map<string, { cwd: string[]; opening: Opening }>();
  #work = 0;
  #depth = 0;

  constructor(site: Site, programs: Programs) {
    this.site = site;
    this.programs = programs;
    this.wrote = new Set(site.wrote);
  }

  /** Follows shell code: text, or a substitution that has been parsed with the code around it. */
  abstract script(code: string | ParsedScript, state: State, input?: Input): Flow;
  /** Follows a command that another one runs. */
  abstract command(words: string[], state: State, input?: Input): Flow;

  spend(work: number): void {
    if ((this.#work += work) > workMax) throw new TooMuch('it is too long to follow');
  }

  /** The files under each folder that any of a search's filters picks. */
  picked(folders: string[], filters: string[]): string[] {
    return folders.flatMap((folder) =>
      filters.flatMap((filter) => {
        const files = filtered(folder, filter);
        this.spend(
          files.length * (8 * cost.word + folder.length) + (filter.includes('{') ? 1024 : 1) * filter.length,
        );
        return files;
      }),
    );
  }

  /** Gives the line in a form by which a program that is handed it can be told which files it stands for. */
  listed(line: string, { cwd }: State, opening: Opening): string {
    const word = line + mark.listed.repeat(Math.min(this.listings.size, listingsMax) + 1);
    if (this.listings.size < listingsMax) this.listings.set(word, { cwd: cwd.map(String), opening });
    return word;
  }

  /** The words with a text put in for each placeholder, as `find` and `xargs` do. */
  filled(words: string[], placeholder: string, text: string): string[] {
    return words.map((word) => {
      const pieces = word.split(placeholder);
      this.spend(word.length + (pieces.length - 1) * (cost.word + text.length));
      return pieces.join(text);
    });
  }

  nested<Result>(follow: () => Result): Result {
    if (++this.#depth > depthMax) throw new TooMuch('it is nested too deeply to follow');
    const result = follow();
    this.#depth--;
    return result;
  }

  fed<Result>(isFed: boolean, follow: () => Result): Result {
    const outer = this.isFed;
    this.isFed ||= isFed;
    const result = follow();
    this.isFed = outer;
    return result;
  }

  begin(text: string, state: State): Running {
    // Joining two states reads all of their folders.
    this.spend(state.cwd.reduce((sum, folder) => sum + 4 * String(folder).length, cost.part));
    const part = new Part(text);
    this.parts.push(part);
    return new Running(this, part, state);
  }
}

/** One part, while its effects are gathered. */
export class Running {
  readonly scan: Scan;
  readonly part: Part;
  readonly choice = new Choice();
  state: State;

  constructor(scan: Scan, part: Part, state: State) {
    this.scan = scan;
    this.part = part;
    this.state = state;
  }

  doubt(why: string): void {
    this.gap(why);
    this.choice.isBarred = true;
  }

  /** A doubt that a person can settle for good, since the words that cause it are all in the kind. */
  gap(why: string): void {
    this.part.doubt ||= shown(why);
  }

  /** A doubt about what it does to files or asks of a server, and not about secrets or lost work. */
  blur(why: string): void {
    this.gap(why);
    this.choice.isOpaque = true;
  }

  touch(access: Access, word: string, whole = false): void {
    this.scan.spend(cost.word);
    if (word === '' || (access !== 'deletes' && noFile.test(word))) return;
    if (/^\/dev\/(tcp|udp)\//.test(word)) return this.part.reach('unknown');
    if (isUnknown(word)) this.doubt('a path cannot be worked out');
    for (const folder of this.state.cwd) {
      const path = new Path(word, this.scan.site, folder, whole || access === 'deletes');
      this.scan.spend(path.cost + word.length);
      if (access === 'writes' || access === 'deletes')
        this.scan.changesIgnores ||= path.mayMatch(ignoreFiles);
      if (access === 'reads' && word.includes(mark.listed)) {
        const listing = this.scan.listings.get(word);
        path.opening = listing?.cwd.includes(String(folder)) ? listing.opening : { walk: everything };
      }
      if (access === 'writes' && path.name.startsWith('-'))
        this.doubt('it makes a file that a later wildcard would turn into an option');
      this.part[access].push(path);
    }
  }

  /** Code is not seen into, but its name can say that it is more than a build or a test. */
  checkTask(name: string): void {
    if (!name.includes('/') && outwardTask.test(name)) this.gap(`${name} may reach beyond the project`);
    if (/@(latest|v?\d)/.test(name)) this.part.reach('unknown');
  }

  /**
   * For a word whose meaning is its program's own: whatever in it looks like a path or a URL is taken for one.
   * Words that share `touched` give a path once, as rows of addresses would give their domain each time.
   */
  mention(word: string, access: Access = 'reads', touched?: Set<string>): void {
    if (isUnknown(word)) return this.doubt('an argument cannot be worked out');
    if (/\b(?!file)[a-z]{2,12}:\/\//i.test(word)) return this.part.reach('unknown');
    if (/\s/.test(word) && !/^(-[\w-]+=)?[./~]\S/.test(word)) return;
    this.scan.spend(cost.word + 16 * word.length);
    for (const piece of word.replace(/^-\w(?=[./~])/, '').split(/[=@,]|(?<!\b\w):|:(?![\\/])/)) {
      const mayBePath = !/^([a-z\d-]*|HEAD.*|\W)$/i.test(piece) || /^[./~\uFDD0]$/.test(piece);
      if (!mayBePath || touched?.has(piece)) continue;
      touched?.add(piece);
      this.touch(access, globbed(piece));
    }
  }
}
