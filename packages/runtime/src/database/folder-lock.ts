import { once } from 'node:events';
import { realpath, rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { ConfigError } from '@secondkey/config';
import { sha256 } from '@secondkey/protocol';

/**
 * Keeps a second process out of a folder, and returns the release. The lock is a listening socket, because
 * the system frees that when its process dies, and a busy or frozen process cannot lose it to a timeout.
 */
export async function lockFolder(folder: string): Promise<() => void> {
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
  try {
    await once(server.listen(address), 'listening');
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw cause;
    throw new ConfigError(
      `${folder} is in use by another Secondkey process. Stop it, or choose another folder.`,
    );
  }
  return () => server.close();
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
