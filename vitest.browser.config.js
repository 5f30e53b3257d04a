import { defineConfig } from 'vitest/config';
import { browser } from './vitest.config.js';

// Apart from `npm test`, because each drill runs a deployment of its own through an outage or an overload.
export default defineConfig(browser);
