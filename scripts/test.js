// `npm test`: every suite that this machine can run. Arguments go to vitest.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { findChromium } from '../packages/console/test/support/chromium.js';
import { install, root } from './install.js';

install();

const suites = [
  { project: 'embedded*', reasons: [] },
  {
    project: 'servers*',
    what: 'every *.servers.test.ts, as they need Kafka, PostgreSQL and MinIO',
    advice: 'Start Docker, or install what is missing:',
    reasons: await whyNoServers(),
  },
  {
    project: 'browser',
    what: 'every *.browser.test.ts, as they need Chromium',
    advice: 'Install Chromium, or set SECONDKEY_TEST_CHROMIUM to the path of Chromium or Chrome:',
    reasons: findChromium() ? [] : ['No chromium is on PATH.'],
  },
];
const leftOut = suites
  .filter(({ reasons }) => reasons.length > 0)
  .map(({ what, advice, reasons }) => `LEFT OUT: ${what}.\n${[advice, ...reasons].join('\n  ')}`);
if (leftOut.length > 0 && process.env.CI) {
  console.error(['CI is set, so every suite has to run.', ...leftOut].join('\n'));
  process.exit(1);
}

const vitest = join(root, 'node_modules', 'vitest', 'vitest.mjs');
const runnable = suites.filter(({ reasons }) => reasons.length === 0);
const projects = leftOut.length > 0 ? runnable.map(({ project }) => `--project=${project}`) : [];
const { status } = spawnSync(process.execPath, [vitest, 'run', ...projects, ...process.argv.slice(2)], {
  cwd: root,
  stdio: 'inherit',
});
for (const notice of leftOut) console.error(`\n${notice}`);
process.exitCode = status ?? 1;

/** Node 20 cannot import TypeScript, so the check is bundled first. */
async function whyNoServers() {
  const { build } = await import('esbuild');
  await build({
    absWorkingDir: root,
    entryPoints: ['infra/testing/available.ts'],
    outfile: 'node_modules/.cache/secondkey/available.mjs',
    tsconfig: 'tsconfig.base.json',
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  });
  return (await import('../node_modules/.cache/secondkey/available.mjs')).whyNoServers();
}
