import { defineConfig } from 'vitest/config';
import { upgrade } from '../../vitest.config.js';

// Apart from `npm test`, because it needs git's history and builds each release.
export default defineConfig(upgrade);
