import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { pause } from '@secondkey/async';
import { answersOk, loopback } from '../../packages/stack/src/processes/ports.ts';

const probeEveryMs = 1000;

/**
 * One address for a service's copies. New connections go to those that are ready, in turn. Open ones stay
 * where they are, so that a copy which thaws gives its stale answers.
 */
export async function balance(ports: number[], signal: AbortSignal): Promise<string> {
  let ready: number[] = [];
  let turn = 0;
  const server = createServer({ noDelay: true }, (client) => {
    const choice = ready.length > 0 ? ready : ports;
    const copy = connect({ host: loopback, port: choice[turn++ % choice.length], noDelay: true });
    pipeline(client, copy, client, () => [client, copy].forEach((socket) => socket.destroy()));
  });
  await once(server.listen({ host: loopback, port: 0, signal }), 'listening');

  void (async () => {
    while (!signal.aborted) {
      const answers = await Promise.all(ports.map((port) => answersOk(port, '/readyz').catch(() => false)));
      ready = ports.filter((_, index) => answers[index]);
      await pause(probeEveryMs, signal);
    }
  })();
  return `http://${loopback}:${(server.address() as AddressInfo).port}`;
}
