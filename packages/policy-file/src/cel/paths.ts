import type { ASTNode, Environment } from '@marcbachmann/cel-js';
import {
  accesses,
  accessPart,
  analyseCommand,
  asGitGrep,
  asRipgrep,
  followLinks,
  Part,
  Path,
  patchParts,
  pathAt,
  type Programs,
  searchPart,
  type Site,
  unknownPart,
} from '@secondkey/shell';
import { registerSql, sqlFields, sqlParts } from './sql.ts';

/** Where a call is made, what its programs do, and which functions its SQL may call. */
export interface Place {
  site: Site;
  programs: Programs;
  sqlFunctions: ReadonlySet<string>;
}

/** How many texts a function takes, its type and what it gives. */
type Definition = [count: number, type: string, apply: (place: Place, ...texts: string[]) => unknown];

function ofParts(count: number, partsOf: (place: Place, ...texts: string[]) => Part[]): Definition {
  return [count, 'list<Part>', (place, ...texts) => partsOf(place, ...texts).map(followLinks)];
}

const functions: Record<string, Definition> = {
  path: [1, 'Path', ({ site }, path = '') => pathAt(path, site)],
  shell: ofParts(1, ({ site, programs }, command = '') => analyseCommand(command, site, programs)),
  sql: ofParts(1, ({ sqlFunctions }, text = '') => sqlParts(text, sqlFunctions)),
  patch: ofParts(1, ({ site }, patch = '') => patchParts(patch, site)),
  reading: ofParts(1, ({ site }, path = '') => [accessPart('reads', path, site)]),
  writing: ofParts(1, ({ site }, path = '') => [accessPart('writes', path, site)]),
  deleting: ofParts(1, ({ site }, path = '') => [accessPart('deletes', path, site)]),
  searching: ofParts(2, ({ site }, folder = '', glob = '') => [searchPart('reads', folder, glob, site)]),
  counting: ofParts(2, ({ site }, folder = '', glob = '') => [
    searchPart('reads', folder, glob, site, 'quiet'),
  ]),
  ripgrep: ofParts(3, ({ site }, folder = '', glob = '', type = '') => [
    searchPart('reads', folder, glob, site, asRipgrep(glob, type)),
  ]),
  gitGrep: ofParts(3, ({ site }, folder = '', glob = '', pattern = '') =>
    [
      pattern.startsWith('-') ? unknownPart(pattern, 'git would take its pattern for an option') : [],
      searchPart('reads', folder, glob, site, asGitGrep(glob, pattern)),
    ].flat(),
  ),
  listing: ofParts(2, ({ site }, folder = '', glob = '') => [searchPart('lists', folder, glob, site)]),
  unknown: ofParts(1, (_place, why = '') => [unknownPart(why, why || 'policy says so')]),
};

export const needsPlace = (name: string) => Object.hasOwn(functions, name);

// cel-js has no types for what it hands a macro.
interface Scope {
  getValue(name: string): unknown;
}
interface Checker {
  check(node: ASTNode, scope: Scope): { name: string };
  getType(name: string): unknown;
}
interface Evaluator {
  run(node: ASTNode, scope: Scope): unknown;
}

function textOf(name: string, value: unknown): string {
  if (typeof value !== 'string') throw new TypeError(`${name}() takes text`);
  return value;
}

/** Asked for each path of a call, of which there can be thousands. */
const globsOf = (value: unknown) =>
  (Array.isArray(value) ? value : [value]).map((glob) => textOf('a glob function', glob));

const paths = Object.fromEntries([...accesses, 'finds', 'paths'].map((name) => [name, 'list<Path>']));
const flags = Object.fromEntries(
  ['runs', 'network', 'discards', 'secret', 'destroys', 'unknown', 'opaque', 'unseen'].map((name) => [
    name,
    'bool',
  ]),
);
const pathFields = {
  text: 'string',
  name: 'string',
  inWorkspace: 'bool',
  seen: 'bool',
  scratch: 'bool',
  neighbour: 'string',
};
const partFields = {
  text: 'string',
  name: 'string',
  kind: 'string',
  doubt: 'string',
  remote: 'string',
  target: 'string',
  args: 'list<string>',
  ...paths,
  ...flags,
  ...sqlFields,
};
export const fieldNames = Object.keys({ ...partFields, ...pathFields });

/** The functions are macros, as only a macro can see the variables of the expression that calls it. */
export function registerPaths(environment: Environment): void {
  registerSql(environment);
  environment
    .registerType('Path', { ctor: Path, fields: pathFields })
    .registerType('Part', { ctor: Part, fields: partFields })
    .registerFunction('list<list<Path>>.flatten(): list<Path>', (lists: Path[][]) => lists.flat())
    .registerFunction('list<list<string>>.flatten(): list<string>', (lists: string[][]) => lists.flat())
    .registerFunction('Path.within(string): bool', (path: Path, folder: string) => path.within(folder))
    .registerFunction('Path.holds(string): bool', (path: Path, other: string) => path.holds(other))
    .registerFunction('Path.matchesGlob(dyn): bool', (path: Path, globs: unknown) =>
      path.matchesGlob(globsOf(globs)),
    )
    .registerFunction('Path.mayMatch(dyn): bool', (path: Path, globs: unknown) =>
      path.mayMatch(globsOf(globs)),
    );

  for (const [name, [count, type, apply]] of Object.entries(functions)) {
    const signature = `${name}(${Array<string>(count).fill('ast').join(', ')}): ${type}`;
    environment.registerFunction(signature, ({ args }: { args: ASTNode[] }) => ({
      typeCheck(checker: Checker, _macro: unknown, scope: Scope) {
        if (args.some((each) => !['string', 'dyn'].includes(checker.check(each, scope).name)))
          throw new TypeError(`${name}() takes text`);
        return checker.getType(type);
      },
      evaluate: (evaluator: Evaluator, _macro: unknown, scope: Scope) =>
        apply(
          scope.getValue('#place') as Place,
          ...args.map((each) => textOf(name, evaluator.run(each, scope))),
        ),
    }));
  }
}
