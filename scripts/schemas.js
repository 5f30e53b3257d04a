// `npm run schemas`: writes the JSON Schemas of the records.
import { execSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { install, root } from './install.js';

install();

// Node 20 cannot import TypeScript, so the kinds are bundled first.
const { build } = await import('esbuild');
await build({
  absWorkingDir: root,
  entryPoints: ['packages/protocol/src/schemas.ts'],
  outfile: 'node_modules/.cache/secondkey/schemas.mjs',
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
});
const { recordSchemas } = await import('../node_modules/.cache/secondkey/schemas.mjs');
for (const [name, schema] of Object.entries(recordSchemas)) {
  writeFileSync(join(root, 'schemas', name), JSON.stringify(schema, null, 2));
}
execSync('npx biome format --write schemas', { cwd: root, stdio: 'inherit' });
