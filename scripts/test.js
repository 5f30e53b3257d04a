// `npm test`: every suite that this machine can run. Arguments go to vitest.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { install, root } from './install.js';

install();

const reasons = await whyNoServers();
const leftOut =
  reasons.length > 0 &&
  [
    'LEFT OUT: every *.servers.test.ts, as they need Kafka, PostgreSQL and MinIO.\nStart Docker, or install what is missing:',
    ...reasons,
  ].join('\n  ');
if (leftOut && process.env.CI) {
  console.error(`CI is set, so every suite has to run.\n${leftOut}`);
  process.exit(1);
}

const vitest = join(root, 'node_modules', 'vitest', 'vitest.mjs');
const projects = leftOut ? ['--project=embedded*'] : [];
const { status } = spawnSync(process.execPath, [vitest, 'run', ...projects, ...process.argv.slice(2)], {
  cwd: root,
  stdio: 'inherit',
});
if (leftOut) console.error(`\n${leftOut}`);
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
