// `prepack` of the root, and with `sdk` of the light package, so that both pack from a fresh clone.
import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { install, root } from './install.js';

install();
if (process.argv[2] === 'sdk') {
  const { buildSdk } = await import('./build-sdk.js');
  await buildSdk(join(root, 'packages/sdk/dist'));
  copyFileSync(join(root, 'LICENSE'), join(root, 'packages/sdk/LICENSE'));
} else {
  // Builds leave old chunks for services that are still running. `prepare` comes next.
  rmSync(join(root, 'dist'), { recursive: true, force: true });
}
