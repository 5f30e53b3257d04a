import { online, runner, tasks } from './code.ts';
import type { ProgramEntry, ProgramTable } from './format.ts';

/** Asks the package manager about what is installed. */
const query = (flags: string): ProgramEntry => ({ flags, operands: 'text...' });
const installs: ProgramEntry = { ...online, here: 'writes' };

/** A tool that the table knows is taken to be installed. Any other name is unknown, as it could be fetched. */
const execute: ProgramEntry = {
  flags: '-q --no --no-install --quiet --frozen --locked --no-sync',
  options: { text: '-p --package --with' },
  operands: 'command...',
  does: ['runs'],
  when: { '-yp --yes --package --with': { does: ['runs', 'network'] } },
};

const nodeManager: ProgramEntry = {
  flags: '-rs --silent --recursive --workspaces --if-present',
  options: { text: '-F --workspace --filter', folder: '-C --prefix --dir --cwd' },
  // With no subcommand, yarn installs.
  does: ['unknown'],
  when: { '-v': { does: [] } },
  commands: {
    'run run-script test t start build lint check typecheck format dev': tasks,
    'ls list why explain root bin prefix': query('-agl --all --depth= --json --long'),
    exec: execute,
    'install i ci add update up upgrade remove rm uninstall dlx create publish view info audit outdated':
      installs,
  },
};

const pip: ProgramEntry = {
  flags: '-qV',
  commands: {
    'list freeze show check': query('-efv --editable --files --format= --verbose'),
    'install download uninstall wheel index sync': installs,
  },
};

export const packages: ProgramTable = {
  'npm pnpm yarn': nodeManager,
  bun: {
    ...nodeManager,
    operands: 'script task...',
    does: [],
    commands: { ...nodeManager.commands, x: installs },
  },
  'npx bunx pnpx': execute,
  pip,
  'uv poetry pipenv pdm hatch': {
    commands: {
      run: execute,
      pip,
      'show tree': query('-t --tree'),
      'add remove sync lock install update publish': installs,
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
    commands: {
      'build b check c test t run r bench clippy fmt doc clean nextest tree metadata': runner,
      'add install update fetch publish search': installs,
    },
  },
  go: {
    commands: {
      'build test vet fmt generate list doc clean': runner,
      run: tasks,
      version: {},
      'get install mod': installs,
    },
  },
  'bundle composer': {
    commands: { exec: execute, 'test run-script': tasks, 'install update add require': installs },
  },
  'tox nox pre-commit uvx pipx gem twine apt apt-get apk brew dnf yum': installs,
};
