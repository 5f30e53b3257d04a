// `npm run schemas`: writes the JSON Schemas of the records, the policy and its tests.
import { execSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { install, root } from './install.js';

install();

// Node 20 cannot import TypeScript, so the sources are bundled first.
const { build } = await import('esbuild');
await build({
  absWorkingDir: root,
  stdin: {
    contents: `
      export { recordSchemas } from './packages/protocol/src/schemas.ts';
      export { editorSchemas } from './packages/cli/src/policy/schemas.ts';`,
    resolveDir: root,
  },
  outfile: 'node_modules/.cache/secondkey/schemas.mjs',
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
});
const { recordSchemas, editorSchemas } = await import('../node_modules/.cache/secondkey/schemas.mjs');
for (const [name, schema] of Object.entries({ ...recordSchemas, ...editorSchemas })) {
  writeFileSync(join(root, 'schemas', name), JSON.stringify(schema, null, 2));
}
execSync('npx biome format --write schemas', { cwd: root, stdio: 'inherit' });
