// `npm test`: every suite that this machine can run. Arguments go to vitest.
import { install, root } from './install.js';
import { run, vitest } from './programs.js';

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

const projects = leftOut ? ['--project=embedded*'] : [];
process.exitCode = run([...vitest, 'run', ...projects, ...process.argv.slice(2)]);
if (leftOut) console.error(`\n${leftOut}`);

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
