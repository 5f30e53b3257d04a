// `npm test`: every suite that this machine can run. Arguments go to vitest.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { install, root } from './install.js';

install();

const reasons = await whyNoServers();
const advice = ['Start Docker, or install what is missing:', ...reasons].join('\n  ');
if (reasons.length > 0 && process.env.CI) {
  console.error(`CI is set, and the suites that need Kafka, PostgreSQL and MinIO cannot run.\n${advice}`);
  process.exit(1);
}

const vitest = join(root, 'node_modules', 'vitest', 'vitest.mjs');
const projects = reasons.length > 0 ? ['--project=embedded*'] : [];
const { status } = spawnSync(process.execPath, [vitest, 'run', ...projects, ...process.argv.slice(2)], {
  cwd: root,
  stdio: 'inherit',
});
if (reasons.length > 0) {
  console.error(`\nLEFT OUT: every *.servers.test.ts, as they need Kafka, PostgreSQL and MinIO.\n${advice}`);
}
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
