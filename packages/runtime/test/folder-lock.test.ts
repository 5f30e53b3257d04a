import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { lockFolder } from '../src/index.ts';
import { deployment } from './deployment.ts';

test('a folder has one holder at a time, and a child process does not inherit it', async () => {
  const { dir } = deployment();
  const unlock = await lockFolder(dir);
  await expect(lockFolder(dir)).rejects.toThrow('is in use');
  const child = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
  onTestFinished(() => void child.kill());
  await once(child, 'spawn');
  unlock();
  (await lockFolder(dir))();
});
