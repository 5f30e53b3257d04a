import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { ConfigError } from '@secondkey/config';

export const loopback = '127.0.0.1';

/** Below the ports that systems lend to outgoing connections, one of which could take ours during a restart. */
const portRange = [15_000, 32_768] as const;
const probeTimeoutMs = 2000;
const handedOut = new Set<number>();

export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(...portRange);
    if (handedOut.has(port)) continue;
    handedOut.add(port);
    if (await isFree(port)) return port;
  }
}

export async function requireFree(port: number, user: string): Promise<void> {
  if (await isFree(port)) return;
  throw new ConfigError(`Port ${port}, which ${user} needs, is in use. Stop what is on it.`);
}

async function isFree(port: number): Promise<boolean> {
  const server = createServer((socket) => socket.destroy());
  try {
    await once(server.listen(port, loopback), 'listening');
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
    throw new ConfigError(`Cannot listen on port ${port}: ${(cause as Error).message}`, { cause });
  }
  await once(server.close(), 'close');
  return true;
}

export async function accepts(port: number): Promise<boolean> {
  const socket = connect(port, loopback);
  await once(socket, 'connect').finally(() => socket.destroy());
  return true;
}

export async function answersOk(port: number, path: string): Promise<boolean> {
  const signal = AbortSignal.timeout(probeTimeoutMs);
  const response = await fetch(`http://${loopback}:${port}${path}`, { signal });
  await response.body?.cancel();
  return response.ok;
}
