import { online, runner, tasks } from './code.ts';
import type { ProgramEntry, ProgramTable } from './format.ts';

/** Asks the package manager about what is installed. */
const query = (flags: string): ProgramEntry => ({ flags, operands: 'text...' });
/** Each package that is named makes a kind of its own. */
const installs: ProgramEntry = { ...online, does: ['fetches'], here: 'writes', kind: 'exact' };
/** Asks a registry about packages, and runs none of them. */
const looksUp: ProgramEntry = { ...online, does: ['fetches'], kind: 'checks' };
const publishes: ProgramEntry = { ...online, does: ['network', 'destroys'] };
/** It prints or changes the credentials for a registry, or opens a shell. */
const guarded: ProgramEntry = { ...online, does: ['unknown'] };
/** Any other subcommand, such as a plugin's. */
const other: ProgramEntry = { ...tasks, kind: 'exact' };

/** A tool that the table knows is taken to be installed. Any other name is unknown, as it could be fetched. */
const execute: ProgramEntry = {
  flags: '-q --no --no-install --quiet --frozen --locked --no-sync',
  options: { text: '-p --package --with' },
  operands: 'command...',
  does: ['runs'],
  kind: 'free',
  when: { '-yp --yes --package --with': { does: ['runs', 'fetches'] } },
};

const script = (name: string): ProgramEntry => ({ ...tasks, kind: 'script', as: `run ${name}`.trim() });

const nodeManager = (commands: ProgramTable): ProgramEntry => ({
  flags: '-rsw --silent --recursive --workspaces --if-present',
  options: { text: '-F --workspace --filter', folder: '-C --prefix --dir --cwd' },
  // With no subcommand, yarn installs.
  does: ['fetches'],
  kind: 'free',
  commands: {
    'run run-script': script(''),
    'test t': script('test'),
    ...Object.fromEntries(
      'start build lint check typecheck format dev'.split(' ').map((name) => [name, script(name)]),
    ),
    exec: execute,
    'install i': { ...installs, as: 'install' },
    'ci add update up upgrade remove rm uninstall dlx create audit': installs,
    'view info search outdated': looksUp,
    'publish unpublish deprecate dist-tag owner access': publishes,
    'config c get set token login adduser logout npm explore edit': guarded,
    ...commands,
  },
});

/** These load the project's hooks or plugins even to list packages, and take any other word for a script or a tool. */
const scriptsByName: ProgramTable = {
  'ls list why': runner,
  '*': { operands: 'module...', does: ['runs'], kind: 'script', as: 'run' },
};

const pip: ProgramEntry = {
  flags: '-qV',
  commands: {
    'list freeze show check': query('-efv --editable --files --format= --verbose'),
    'install download uninstall wheel sync compile': installs,
    index: looksUp,
  },
};

export const packages: ProgramTable = {
  npm: {
    ...nodeManager({
      'ls list why explain root bin prefix': query('-agl --all --depth= --json --long'),
      'pack rebuild dedupe init pkg': other,
    }),
    options: { text: '-w --workspace', folder: '-C --prefix' },
    when: { '-v': { does: [] } },
  },
  'pnpm yarn': { ...nodeManager(scriptsByName), when: { '-v': { does: ['runs'] } } },
  bun: {
    ...nodeManager({ ...scriptsByName, x: installs, test: runner, build: tasks }),
    options: { text: '-F --filter', folder: '--cwd', code: '-e --eval' },
    when: { '-v -e --eval': { does: [] } },
  },
  'npx bunx pnpx': execute,
  pip,
  'uv poetry pipenv pdm hatch': {
    kind: 'free',
    commands: {
      run: execute,
      pip,
      // To show the dependencies, they may first resolve and build them.
      'show tree add remove sync lock install update': installs,
      publish: publishes,
      'config auth shell': guarded,
      '*': other,
    },
  },
  'conda mamba micromamba': {
    commands: {
      'list info': query('-e --envs'),
      env: { commands: { list: {} } },
      'install create update': installs,
    },
  },
  cargo: {
    flags: '-qV',
    kind: 'free',
    commands: {
      'build b check c test t bench clippy fmt doc clean nextest tree metadata': {
        ...runner,
        options: { text: '-p --package --test --bin --features' },
      },
      'run r': { ...runner, kind: 'tasks', as: 'run' },
      'add remove install update fetch': installs,
      'search info': looksUp,
      'publish yank owner': publishes,
      'login logout config': guarded,
      '*': other,
    },
  },
  go: {
    commands: {
      'build test vet fmt generate list doc clean': runner,
      'run tool': { ...tasks, kind: 'exact' },
      version: {},
      'get install mod': installs,
    },
  },
  'bundle composer': {
    commands: { exec: execute, 'test run-script': tasks, 'install update add require': installs },
  },
  'tox nox pre-commit uvx pipx gem apt apt-get apk brew dnf yum': installs,
  twine: publishes,
};
