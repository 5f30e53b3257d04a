import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { realpath, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { connect, createServer, type Server } from 'node:net';
import { join } from 'node:path';
import { ConfigError } from '@secondkey/config';
import { sha256 } from '@secondkey/protocol';

// Loaded late, because it has no build for musl and `serve` locks nothing. Its 1.6 crashes Node 20.
const tryLock = (file: number): boolean =>
  createRequire(import.meta.url)('fs-native-extensions').tryLock(file);

/**
 * Keeps a second process out of a folder, and returns the release. The system frees the lock when its process
 * dies, and a busy or frozen process cannot lose it to a timeout.
 */
export async function lockFolder(folder: string): Promise<() => void> {
  // The file stays behind, since a process that locked a deleted one would exclude nobody.
  const file = openSync(join(folder, '.lock'), 'a', 0o600);
  try {
    if (!tryLock(file)) throw inUse(folder);
    const socket = await takeSocket(folder);
    return () => {
      if (!socket.listening) return;
      socket.close();
      closeSync(file);
    };
  } catch (error) {
    closeSync(file);
    // EBUSY is how Windows says that the file is locked.
    const { code } = error as NodeJS.ErrnoException;
    throw code === 'EBUSY' || code === 'EADDRINUSE' ? inUse(folder) : error;
  }
}

const inUse = (folder: string) =>
  new ConfigError(`${folder} is in use by another Secondkey process. Stop it, or choose another folder.`);

/** The first release's lock, which only processes in one network namespace can see. */
async function takeSocket(folder: string): Promise<Server> {
  const name = `secondkey-${sha256(await realpath(folder)).slice(0, 32)}`;
  // Not `tmpdir()`: two processes whose TMPDIR differs must still meet.
  const socketFile = `/tmp/${name}.sock`;
  const nameless: Partial<Record<NodeJS.Platform, string>> = {
    linux: `\0${name}`,
    win32: `\\\\.\\pipe\\${name}`,
  };
  const address = nameless[process.platform] ?? socketFile;
  if (address === socketFile && !(await answers(socketFile))) await rm(socketFile, { force: true });

  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(address), 'listening');
  return server;
}

async function answers(socketFile: string): Promise<boolean> {
  const socket = connect(socketFile);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
