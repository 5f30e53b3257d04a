// `npm run test:slow [NAME [-- ARGS]]`: one of the suites that `npm test` leaves out, or all of them in turn.
// Arguments go to vitest, or to pytest.
import { install } from './install.js';
import { run, vitest } from './programs.js';

const suites = ['python', 'monitoring', 'integrations', 'browser', 'upgrade', 'drills', 'install'];
const commandOf = (suite) =>
  suite === 'python' ? ['scripts/python.sh'] : [...vitest, 'run', '--mode', suite];

const [name, ...args] = process.argv.slice(2);
if (name && !suites.includes(name)) {
  console.error(`There is no suite "${name}". Name one of ${suites.join(', ')}, or none to run them all.`);
  process.exit(2);
}

install();
const failed = (name ? [name] : suites).filter((suite) => run([...commandOf(suite), ...args]) !== 0);
if (failed.length > 0) {
  console.error(`Failed: ${failed.join(', ')}`);
  process.exitCode = 1;
}
