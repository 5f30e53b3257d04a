import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { createServer } from 'node:net';
import { sha256 } from '@secondkey/protocol';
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

test.runIf(process.platform === 'linux')(
  "the first release's lock and this one exclude each other",
  async () => {
    const { dir } = deployment();
    const server = createServer();
    const lockAsReleased = () =>
      once(server.listen(`\0secondkey-${sha256(realpathSync(dir)).slice(0, 32)}`), 'listening');

    await lockAsReleased();
    await expect(lockFolder(dir)).rejects.toThrow('is in use');
    await once(server.close(), 'close');

    onTestFinished(await lockFolder(dir));
    await expect(lockAsReleased()).rejects.toThrow('EADDRINUSE');
  },
);
