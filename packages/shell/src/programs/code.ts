import type { ProgramEntry, ProgramTable } from './format.ts';

const open: ProgramEntry = { anyOption: true, operands: 'mentions...', does: ['runs'] };
/** Whatever its options say, it can do no more than the code that it runs. */
export const runner: ProgramEntry = { ...open, kind: 'checks' };
export const tasks: ProgramEntry = { ...open, operands: 'task...', kind: 'tasks' };
export const online: ProgramEntry = { ...open, does: ['network'] };

const interpreter = (entry: ProgramEntry): ProgramEntry => ({
  operands: 'script task...',
  input: 'code',
  kind: 'free',
  ...entry,
});
const inline = { operands: 'mentions...' };
/** It goes on to run whatever is typed into it. */
const prompts: ProgramEntry = { does: ['runs', 'unknown'] };

const preloads = '-r --require --import --loader';
const node = interpreter({
  flags: `--enable-source-maps --no-warnings --trace-warnings --watch --expose-gc --experimental-strip-types
    --experimental-vm-modules --input-type= --max-old-space-size= --test-name-pattern= --test-reporter=`,
  options: { code: '-ep --eval --print', mentions: preloads, reads: '--env-file' },
  when: {
    '-ep --eval --print': inline,
    '--test': { ...inline, does: ['runs'], input: 'none', kind: 'checks' },
    '-v': { input: 'none' },
    '-i --interactive': prompts,
  },
});

export const code: ProgramTable = {
  'python pypy py': interpreter({
    flags: '-bBdEIOqsSuv',
    options: { text: '-WX', code: '-c', module: '-m' },
    when: { '-c': inline, '-V': { input: 'none' }, '-i': prompts },
  }),
  node: {
    ...node,
    when: {
      '-c --check': { operands: 'reads', input: 'none' },
      // Even a check of syntax runs what is preloaded, and a file of variables can name that too.
      [`${preloads} --env-file`]: { does: ['runs'] },
      ...node.when,
    },
    commands: { inspect: { ...open, ...prompts } },
  },
  'tsx ts-node': { ...node, commands: { watch: node } },
  'perl ruby': interpreter({
    flags: '-0aclnpw7',
    options: { code: '-eE', mentions: '-I', suffix: '-i=' },
    when: {
      '-eE': { operands: 'reads...' },
      '-i': { inPlace: true },
      '-v': { input: 'none' },
      '-d': prompts,
    },
  }),
  php: interpreter({
    options: { code: '-r' },
    when: {
      '-r': inline,
      '-v': { input: 'none' },
      '-l': { ...inline, does: ['runs'], kind: 'checks' },
      '-a': prompts,
    },
  }),
  'bash sh zsh dash': {
    flags: '-eluvx',
    options: { text: '-o' },
    operands: 'script task...',
    input: 'shell',
    kind: 'free',
    when: {
      '-c': { operands: 'shell text...' },
      '-n': { operands: 'reads', input: 'none' },
      '-is': prompts,
    },
  },
  'sqlite3 duckdb': interpreter({
    flags: '--header --column --json --csv --line --table --box --readonly',
    oneDash: true,
    operands: 'reads code...',
  }),
  'cross-env': { operands: 'command...' },
  'source .': { operands: 'script task...', kind: 'free', as: 'source' },

  'pytest py.test': {
    ...runner,
    when: { '--pastebin': { does: ['runs', 'network', 'destroys'] }, '--trace': prompts },
  },
  'unittest nosetests trial sphinx-build sphinx-apidoc cython py_compile compileall json.tool': runner,
  'mypy pyright pylint flake8 pyflakes pycodestyle ruff black isort autopep8 yapf bandit': runner,
  'jest vitest mocha ava tap tsc vue-tsc svelte-check eslint prettier biome oxlint stylelint knip xo standard':
    runner,
  'rspec rubocop standardrb phpunit phpstan ctest shellcheck markdownlint markdownlint-cli2 yamllint': runner,
  'gofmt goimports golangci-lint staticcheck rustfmt clang-format swiftlint swiftformat ktlint': runner,
  'gcc g++ cc c++ clang clang++ rustc javac kotlinc': runner,
  // Their operands are programs or commands to run.
  'coverage c8 nyc java Rscript': { ...open, kind: 'exact' },
  'django-admin karma': { ...open, kind: 'tasks' },
  'vite webpack rollup esbuild next turbo nx mkdocs': tasks,
  playwright: { ...tasks, commands: { test: runner } },
  'make gmake ninja cmake meson just rake rails mvn mvnw gradle gradlew bazel sbt dotnet mix swift': {
    ...tasks,
    when: { '--install --eval': { does: ['unknown'] } },
  },

  // Modules of Python's own, as `python -m` names them.
  // It serves every file of its folder to whoever asks.
  'http.server': { ...online, kind: 'free', operands: 'text...', here: 'searches', whole: true },
  'smtpd smtplib ftplib imaplib poplib telnetlib webbrowser urllib.request xmlrpc.server ensurepip': online,
};
