// Which files the programs that search really open.
import type { Walk } from '@secondkey/protocol';
import type { Usage } from './arguments.ts';
import { describeGit } from './git-reads.ts';
import type { Running } from './scan.ts';
import { everything } from './search.ts';
import type { Input } from './state.ts';
import { hasMarks, isUnknown, mark, shown } from './word.ts';

/** What rg's common types pick, in any version since 13. Another type may pick anything. */
const types: Record<string, string> = Object.fromEntries(
  Object.entries({
    c: '*.[chH] *.[chH].in *.cats',
    cpp: '*.[ChH] *.[ch]pp *.[ch]xx *.cc *.hh *.inl *.in',
    'cs csharp': '*.cs',
    css: '*.css *.scss',
    dart: '*.dart',
    elixir: '*.ex *.exs *.*eex *.livemd',
    go: '*.go',
    html: '*.ejs *.htm *.html',
    java: '*.java *.jsp *.jspx *.properties',
    js: '*.js *.[cm]js *.jsx *.vue',
    json: '*.json *.sarif composer.lock',
    kotlin: '*.kt *.kts',
    'md markdown': '*.markdown *.md* *.mkd*',
    php: '*.php* *.pht*',
    protobuf: '*.proto',
    'py python': '*.py *.pyi',
    ruby: '*.gemspec *.rake *.rb *.rbw .irbrc Gemfile Rakefile config.ru',
    rust: '*.rs',
    scala: '*.sbt *.scala',
    sql: '*.psql *.sql',
    svelte: '*.svelte *.svelte.ts',
    swift: '*.swift',
    toml: '*.toml Cargo.lock',
    'ts typescript': '*.ts *.[cm]ts *.tsx',
    vue: '*.vue',
    yaml: '*.yaml *.yml',
  }).flatMap(([names, globs]) => names.split(' ').map((name) => [name, globs])),
);

export const namesOfTypes = (given: string[]) =>
  given.flatMap((type) => (Object.hasOwn(types, type) ? (types[type] ?? '').split(' ') : '*'));

const valuesOf = ({ given }: Usage, ...spellings: string[]) =>
  given.filter(([spelling]) => spellings.includes(spelling)).map(([, value]) => value);

const has = (usage: Usage, spellings: string) => valuesOf(usage, ...spellings.split(' ')).length > 0;

const depthIn = (values: string[]) =>
  /^\d{1,4}$/.test(values.at(-1) ?? '') ? Number(values.at(-1)) : undefined;

/** A filter that may stand for more than it does is safe to take files in by. */
const taking = (word: string) => (isUnknown(word) || word.includes(mark.digits) ? '*' : shown(word));

/** To leave files out it must be exact, and an unquoted `[a]` has become a `*` by now. */
const leaving = (word: string, text: string) => (hasMarks(word) && /[[$`]/.test(text) ? '' : shown(word));

function grep(usage: Usage, text: string): Walk | undefined {
  if (!usage.whole) return undefined;
  const names = usage.given.flatMap(([spelling, value]) => {
    if (spelling === '--include') return /^[!^]/.test(value) ? '*' : taking(value);
    return spelling === '--exclude' ? `!${leaving(value, text)}` : [];
  });
  return {
    hidden: true,
    links: has(usage, '-R --dereference-recursive') ? 'all' : 'none',
    names,
    skips: valuesOf(usage, '--exclude-dir').map((word) => leaving(word, text)),
  };
}

function rg(usage: Usage, text: string): Walk {
  const unrestricted = valuesOf(usage, '-u', '--unrestricted').length;
  const ignoresNothing = unrestricted > 0 || usage.given.some(([each]) => each.startsWith('--no-ignore'));
  return {
    hidden: unrestricted > 1 || has(usage, '-. --hidden'),
    links: has(usage, '-L --follow') ? 'all' : 'none',
    ...(!ignoresNothing && { ignores: 'rg' }),
    // Those of --iglob come after the others, wherever they stand.
    globs: [...valuesOf(usage, '-g', '--glob'), ...valuesOf(usage, '--iglob')].map((word) =>
      word.startsWith('!') ? `!${leaving(word.slice(1), text)}` : taking(word),
    ),
    types: has(usage, '--type-add') ? ['*'] : namesOfTypes(valuesOf(usage, '-t', '--type')),
    depth: depthIn(valuesOf(usage, '-d', '--max-depth')),
  };
}

const namesOrCounts = '-c -l -q --count --quiet --files-with-matches --files-without-match';

interface Searcher {
  walk(usage: Usage, text: string): Walk | undefined;
  /** The options with which it shows no content, or true if it never does. */
  quiet: string | true;
}

const searchers: Record<string, Searcher> = {
  grep: { walk: grep, quiet: `${namesOrCounts} -L` },
  rg: { walk: rg, quiet: `${namesOrCounts} --count-matches --files` },
  diff: {
    walk: (usage) => ({ ...everything, depth: has(usage, '-r --recursive') ? undefined : 1 }),
    quiet: '-q --brief',
  },
  wc: { walk: () => undefined, quiet: true },
};

/** Says how a program that has been followed opens its paths, and gives the lines that it prints. */
export function describeReads(
  running: Running,
  usages: Usage[],
  input: Input,
  prints: string[] | undefined,
): string[] | undefined {
  const { part, scan, state } = running;
  const usage = usages.at(-1);
  if (!usage) return prints;
  noteHereDocument(running, usage, input);
  if (part.name === 'git') return describeGit(running, usages, prints);
  const name = part.name.replace(/^[ef](?=grep$)/, '');
  const searcher = Object.hasOwn(searchers, name) ? searchers[name] : undefined;
  if (!searcher) return prints;

  const usual = searcher.walk(usage, part.text);
  // The hook reads ignore files before the command starts, and one can let hidden names in too.
  const walk = usual?.ignores && scan.changesIgnores ? { ...usual, ignores: undefined, hidden: true } : usual;
  // rg's --json prints lines, whatever else is asked of it.
  const isQuiet = searcher.quiet === true || (has(usage, searcher.quiet) && !has(usage, '--json'));
  const operands = new Set(
    usage.args.flatMap(({ word, role, isOperand }) => (isOperand && role !== 'text' ? word : [])),
  );
  const named = new Set(usage.args.flatMap(({ word, isOperand }) => (isOperand ? [] : word)));
  const from = (under: string, how: Walk) => {
    scan.spend(JSON.stringify(how).length);
    return { under, walk: { ...how, operand: shown(under) } };
  };
  let operand = '';
  for (const path of part.reads) {
    // A filter's paths follow the operand that they lie under.
    const isOperand = operands.has(path.word);
    if (isOperand) operand = path.word;
    else if (!operand || !path.word.startsWith(`${operand}/`) || named.has(path.word)) continue;
    if (isQuiet) path.opening = 'quiet';
    // A listing has already said which files it names.
    else if (walk) path.opening ??= from(operand, walk);
  }
  if (!walk || usage.prints !== 'paths') return prints;
  return prints?.map((line) => {
    const folder = line.slice(0, line.search(/\/[\uFDD3\uFDD4][^\uFDD3\uFDD4]*$/));
    return operands.has(folder) ? scan.listed(line, state, from(folder, walk)) : line;
  });
}

function noteHereDocument({ part }: Running, usage: Usage, input: Input): void {
  const copies = part.name === 'tee' || (part.name === 'cat' && usage.args.length + usage.given.length === 0);
  if (copies && typeof input === 'object' && 'text' in input && !hasMarks(input.text))
    part.content = input.text;
}
