import { defineConfig } from 'vitest/config';
import { browser } from './vitest.config.js';

// Apart from `npm test`, because these need Chromium.
export default defineConfig(browser);
