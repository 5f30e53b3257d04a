import { randomInt } from 'node:crypto';
import { cp, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { drawFaults } from './faults.ts';
import { figures } from './figures.ts';
import { judge } from './judges.ts';
import { Rig } from './rig.ts';
import { runFaults } from './run.ts';

const problemsShownMax = 30;

function count(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Give a whole number of up to nine digits.');
  return Number(text);
}

const { seed, actions, faults } = new Command('npm run faults --')
  .option('--seed <n>', 'picks the actions and the faults', count, randomInt(1e9))
  .option('--actions <n>', 'the least number of actions', count, 10_000)
  .option('--faults <n>', 'the number of faults', count, 100)
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts<{ seed: number; actions: number; faults: number }>();

// The rig cleans up when the process exits.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(2));

console.log(`Seed ${seed}: at least ${actions} actions and ${faults} faults`);
const rig = new Rig();
const kept = resolve(`.secondkey/faults-${seed}`);
try {
  await rig.startServers();
  await rig.startServices();
  const evidence = await runFaults(rig, { seed, actions, faults: drawFaults(seed, faults) }, console.log);
  const problems = judge(evidence);
  const verdict = problems.length > 0 ? `FAILED. Problems: ${problems.length}.` : 'Passed.';
  console.log(['', ...figures(evidence), '', ...problems.slice(0, problemsShownMax), verdict].join('\n'));
  if (problems.length > 0) {
    process.exitCode = 1;
    await writeFile(join(rig.dir, 'logs/evidence.json'), JSON.stringify({ problems, ...evidence }));
  }
} catch (error) {
  console.error('Could not finish the run.', error);
  process.exitCode = 2;
}
if (process.exitCode) {
  await cp(join(rig.dir, 'logs'), kept, { recursive: true });
  console.log(`Seed ${seed}. The logs are in ${kept}`);
}
await rig.close();
// kafkajs may still be retrying connections to the brokers that have gone.
process.exit();
