import type { Path } from './path.ts';
import { takeFinds } from './search.ts';

/** `lists` sees names and sizes, and `reads` sees content. */
export const accesses = ['lists', 'reads', 'writes', 'deletes'] as const;
export type Access = (typeof accesses)[number];

/** What a part does over the network, from the least to the most. */
const remotes = ['', 'reads', 'unknown', 'changes'] as const;
export type Remote = (typeof remotes)[number];

/** One thing that a call does: a simple command, a file tool's one access, or an SQL statement. */
export class Part {
  /** As it stands in the command. */
  readonly text: string;
  /** The program, without its folder. Empty where there is none. */
  name = '';
  args: string[] = [];
  readonly lists: Path[] = [];
  readonly reads: Path[] = [];
  readonly writes: Path[] = [];
  readonly deletes: Path[] = [];
  /** The secrets that its wildcards and searches reach, and the places outside to which their links lead. */
  readonly finds: Path[] = [];
  /** Whether it shows the content of files at which nobody has looked. */
  unseen = false;
  /** All that it writes, where the call spells that out. */
  content?: string;
  /** Whether it runs code that is not in the command. */
  runs = false;
  remote: Remote = '';
  /** The host, cluster, profile or repository that it reaches. Empty where nobody can name it. */
  target = '';
  /** Whether it may print a secret that is no named file. */
  secret = false;
  /** Whether it can throw away work that git holds, or has not been given yet. */
  discards = false;
  /** Whether it pushes, deploys, publishes, or drops or resets data, as far as its words say. */
  destroys = false;
  /** The program and the words that choose what it does. Empty where it must never be remembered. */
  kind = '';
  /** Whether it has no kind only because nobody can follow its code or its files, which a sandbox makes up for. */
  opaque = false;
  // What a part of `sql()` does. Rules have one type for all parts, so the others have these too.
  tablesRead: readonly string[] = [];
  tablesWritten: readonly string[] = [];
  columnsRead: readonly { text: string }[] = [];
  columnsWritten: readonly { text: string }[] = [];
  functions: readonly string[] = [];
  lacksWhere = false;
  isSql = false;
  /** The first thing about it that is not understood. */
  doubt = '';

  constructor(text: string) {
    this.text = text;
  }

  get network(): boolean {
    return this.remote !== '';
  }

  reach(remote: Remote): void {
    if (remotes.indexOf(remote) > remotes.indexOf(this.remote)) this.remote = remote;
  }

  get unknown(): boolean {
    return this.doubt !== '';
  }

  get tables(): string[] {
    return [...new Set([...this.tablesWritten, ...this.tablesRead])];
  }

  get paths(): Path[] {
    return [...accesses.flatMap((access) => this[access]), ...this.finds];
  }
}

/** A path behind a link counts under both names, since either may be the one that a rule knows. */
export function followLinks(part: Part): Part {
  // Not the program that it runs: a virtual environment's `python` is a link to the system's.
  const isProgram = (access: Access, path: Path) =>
    part.runs && access === 'reads' && path.name === part.name;
  for (const access of accesses) {
    takeFinds(part, access);
    const targets = part[access].flatMap((path) => (isProgram(access, path) ? [] : path.targets));
    for (const target of targets) part[access].push(target);
  }
  return part;
}
