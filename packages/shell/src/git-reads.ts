// git shows files that a command does not name: those that it tracks, and those that a commit changed.
import type { GitRead } from '@secondkey/protocol';
import type { Usage } from './arguments.ts';
import { anyOf } from './choices.ts';
import type { Running } from './scan.ts';
import type { Opening } from './search.ts';
import { isUnknown, mark, shown } from './word.ts';

const patches = `-[puUW] --patch --unified --word-diff --color-words --function-context --binary --check --cc -c`;
const summaries = `-s --no-patch --(short|num|dir)?stat --(compact-)?summary --name-(only|status) --raw --quiet`;
const showsPatch = anyOf(patches);
const showsSummary = anyOf(summaries);

/** These change how a patch looks, and can only make it cover fewer files. */
const styles = anyOf(
  patches,
  summaries,
  `-[abwzRMCB] --(no-)?(color|decorate|prefix|renames|ext-diff) --ignore-(all-space|space-.*|blank-lines|cr-at-eol)
   --find-renames --full-index --relative --minimal --patience --histogram --abbrev(-commit)? --exit-code
   --oneline --pretty --format --date --left-right --source --parents`,
);
const choices = anyOf(
  `-[#nSGgiEFm] --max-count --skip --since --after --until --before --author --committer --grep --all --branches
   --tags --remotes --follow --reverse --(no-)?merges --first-parent --full-history --(topo|date)-order
   --regexp-ignore-case --pickaxe-regex --cached --staged --merge-base --graph`,
);
const beyondTracked = anyOf('--untracked --no-index --no-exclude-standard --recurse-submodules');
const namesOrCounts = anyOf('-[clLq] --count --name-only --files-with(out-match|-matches) --quiet');

export function describeGit(running: Running, usages: Usage[], prints: string[] | undefined) {
  const { part, scan, state } = running;
  const usage = usages.at(-1) as Usage;
  const verb = usage.name.replace(/^git ?/, '');
  const operands = usage.args.filter(({ isOperand }) => isOperand).map(({ word }) => word);
  const has = (pattern: RegExp) => usage.given.some(([spelling]) => pattern.test(spelling));

  // A name with a space in it, or without a dot, does not look like a path.
  if (/^(show|cat-file|diff|log|grep|blame|annotate)$/.test(verb)) {
    for (const { word, role } of usage.args) {
      const isFile = /^(blame|annotate)$/.test(verb) || /:(?![/!^(])/.test(word);
      const name = isFile ? word.slice(word.lastIndexOf(':') + 1) : '';
      if (role === 'mentions' && /\s|^[a-z\d-]+$/i.test(name)) running.touch('reads', name);
    }
  }
  scan.changesRepository ||= part.writes.length > 0;

  /** Puts back the `--`, before which a word may be a commit. */
  const parted = (words: string[]) => {
    const paths = part.args.length - 1 - part.args.indexOf('--');
    return part.args.includes('--') ? words.toSpliced(Math.max(words.length - paths, 0), 0, '--') : words;
  };
  const read = (asVerb: GitRead['verb'], options: string[], words: string[]): Opening => {
    const all = [...options, ...words];
    if (part.unknown || all.some((word) => isUnknown(word) || word.includes(mark.digits))) return 'obscure';
    return {
      under: '.',
      git: { verb: asVerb, options: options.map(shown), operands: words.map(shown) },
      // What an earlier part adds or commits is not there yet when the hook looks.
      ...(scan.changesRepository && {
        walk: { hidden: true, links: 'none', ignores: scan.changesIgnores ? undefined : 'git' },
      }),
    };
  };
  const history = (asVerb: GitRead['verb'], ...more: string[]): Opening => {
    const chosen = usage.given.filter(([spelling]) => !styles.test(spelling));
    if (!chosen.every(([spelling]) => choices.test(spelling))) return 'obscure';
    return read(asVerb, [...more, ...chosen.map(spelled)], parted(operands));
  };

  function opening(): Opening | undefined {
    const isPatch = has(showsPatch);
    switch (verb) {
      case 'grep': {
        if (has(namesOrCounts)) return undefined;
        const words = usage.args.filter(({ isOperand, role }) => isOperand && role !== 'text');
        return has(beyondTracked) ? 'obscure' : read('grep', [], parted(words.map(({ word }) => word)));
      }
      case 'diff':
        if (has(/^--no-index$/)) return undefined;
        return isPatch || !has(showsSummary) ? history('diff') : undefined;
      case 'show':
        if (
          operands.length > 0 &&
          operands.every((word) => /^[^:]+:[^/]|^:[\w.]/.test(word) && !word.includes('@{'))
        )
          return undefined;
        // Whatever the options, it prints a file that is named by its hash.
        return isPatch || !has(showsSummary) ? history('show') : byHash();
      case 'cat-file':
        return has(/^-[est]$/) ? undefined : byHash();
      case 'log':
      case 'whatchanged':
        return isPatch ? history('log') : undefined;
      case 'reflog':
        return isPatch ? history('log', '-g') : undefined;
      case 'stash show':
      case 'stash list':
        if (has(/^(-u|--include-untracked)$/)) return 'obscure';
        return isPatch || (verb === 'stash show' && usage.given.length > 0 && !has(showsSummary))
          ? read('log', ['-g', '-m', '--first-parent', '--ignore-missing'], ['refs/stash'])
          : undefined;
      default:
        return verb.startsWith('diff-') && isPatch ? 'obscure' : undefined;
    }
  }

  function byHash(): Opening | undefined {
    const hashes = operands.filter((word) => /^[\da-f]{4,}(\^\{\w*\})?$/i.test(word));
    return hashes.length > 0 ? read('cat-file', [], hashes) : undefined;
  }

  const here = opening();
  if (here) for (const path of part.lists) if (path.word === '.') path.opening = here;
  if (verb !== 'ls-files' || usage.whole) return prints;
  return prints?.map((line) => scan.listed(line, state, read('ls-files', [], ['--', ...operands])));
}

function spelled([spelling, value]: [string, string]): string {
  if (spelling === '-#') return value;
  if (spelling === '--graph') return '--topo-order';
  return spelling + (value && spelling.startsWith('--') ? '=' : '') + value;
}
