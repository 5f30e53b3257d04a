import { defineConfig } from 'vitest/config';
import { peers } from '../../vitest.config.js';

export default defineConfig(peers);
