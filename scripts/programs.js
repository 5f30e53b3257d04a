import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from './install.js';

export const vitest = [process.execPath, join(root, 'node_modules/vitest/vitest.mjs')];

/** Runs a program in the checkout, and gives its exit code. */
export function run([program, ...args], env = {}) {
  const { status, error } = spawnSync(program, args, {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: 'inherit',
  });
  if (error) console.error(`${program} did not start: ${error.message}`);
  return status ?? 1;
}
