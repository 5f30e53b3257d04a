// `npm run bench NAME [-- ARGS]`: a benchmark of test/bench. The first line of each names its arguments.
import { install } from './install.js';
import { run, vitest } from './programs.js';

const benchmarks = [
  'compare',
  'profile',
  'scale',
  'growth',
  'floods',
  'report',
  'hook',
  'laptop',
  'backtest',
];

const [name, ...args] = process.argv.slice(2);
if (!benchmarks.includes(name)) {
  console.error(`Name a benchmark, as in \`npm run bench hook\`. They are ${benchmarks.join(', ')}.`);
  process.exit(2);
}

install();
const command =
  name === 'backtest'
    ? [...vitest, 'run', '--mode', name]
    : [process.execPath, 'scripts/run-source.js', `test/bench/${name}.ts`];
process.exitCode = run([...command, ...args]);
