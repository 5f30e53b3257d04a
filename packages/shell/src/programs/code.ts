import type { ProgramEntry, ProgramTable } from './format.ts';

/** Whatever its options say, it can do no more than the code that it runs. */
export const runner: ProgramEntry = { anyOption: true, operands: 'mentions...', does: ['runs'] };
export const tasks: ProgramEntry = { ...runner, operands: 'task...' };
export const online: ProgramEntry = { ...runner, does: ['network'] };

const interpreter = (entry: ProgramEntry): ProgramEntry => ({
  operands: 'script task...',
  input: 'code',
  ...entry,
});
const inline = { operands: 'mentions...' };

export const code: ProgramTable = {
  'python pypy py': interpreter({
    flags: '-bBdEiIOqsSuv',
    options: { text: '-WX', code: '-c', module: '-m' },
    when: { '-c': inline, '-V': { input: 'none' } },
  }),
  'node tsx ts-node': interpreter({
    flags: `--enable-source-maps --no-warnings --trace-warnings --watch --expose-gc --experimental-strip-types
      --experimental-vm-modules --input-type= --max-old-space-size= --test-name-pattern= --test-reporter=`,
    options: { code: '-ep --eval --print', mentions: '-r --require --import --loader', reads: '--env-file' },
    when: {
      '-ep --eval --print': inline,
      '--test': { ...inline, does: ['runs'], input: 'none' },
      '-c --check': { operands: 'reads', input: 'none' },
      '-v': { input: 'none' },
    },
  }),
  'perl ruby': interpreter({
    flags: '-0alnpw7',
    options: { code: '-eE', mentions: '-I', suffix: '-i=' },
    when: { '-eE': { operands: 'reads...' }, '-i': { inPlace: true }, '-cv': { input: 'none' } },
  }),
  php: interpreter({ flags: '-l', options: { code: '-r' }, when: { '-r': inline, '-v': { input: 'none' } } }),
  'bash sh zsh dash': {
    flags: '-eluvx',
    options: { text: '-o' },
    operands: 'script task...',
    input: 'shell',
    when: { '-c': { operands: 'shell text...' }, '-n': { operands: 'reads', input: 'none' } },
  },
  'source .': { operands: 'script task...' },

  'pytest py.test': { ...runner, when: { '--pastebin': { does: ['runs', 'network'] } } },
  'unittest nosetests trial coverage django-admin sphinx-build sphinx-apidoc cython': runner,
  'mypy pyright pylint flake8 pyflakes pycodestyle ruff black isort autopep8 yapf bandit': runner,
  'jest vitest mocha ava tap karma c8 nyc tsc eslint prettier biome oxlint stylelint': runner,
  'vite webpack rollup esbuild next turbo nx playwright mkdocs': tasks,
  'rspec rubocop phpunit phpstan ctest shellcheck gofmt goimports golangci-lint rustfmt clang-format': runner,
  'gcc g++ cc c++ clang clang++ rustc javac java kotlinc Rscript': runner,
  'make gmake ninja cmake meson just rake rails mvn mvnw gradle gradlew bazel sbt dotnet mix swift': {
    ...tasks,
    when: { '--install --eval': { does: ['unknown'] } },
  },

  // Modules of Python's own, as `python -m` names them.
  'http.server smtpd smtplib ftplib imaplib poplib telnetlib webbrowser urllib.request xmlrpc.server ensurepip':
    online,
};
