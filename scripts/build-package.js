// The root's `prepare`. An install from git runs it on npm's own node_modules, so it never calls pnpm.
import './build.js';
import { join } from 'node:path';
import { buildSdk } from './build-sdk.js';
import { root } from './install.js';

await buildSdk(join(root, 'dist/sdk'));
