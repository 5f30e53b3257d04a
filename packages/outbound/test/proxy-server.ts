import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';

/**
 * A proxy that takes every name for loopback. `403.test` is refused with that status, `drop.test` and
 * `mute.test` get no answer, and a request that is not tunnelled gets a sign-in page.
 */
export async function startProxy() {
  const tunnels = [];
  const sockets = new Set();
  const server = createServer((_request, response) => response.end('{"page":"Sign in"}'));
  server.on('connect', ({ url, headers }, socket) => {
    sockets.add(socket.on('error', () => {}));
    tunnels.push({ to: url, headers });
    const [, name, port] = /^(\w+).*:(\d+)$/.exec(url);
    if (name === 'mute') return;
    if (name === 'drop') return void socket.destroy();
    if (/^\d+$/.test(name)) return void socket.end(`HTTP/1.1 ${name} No\r\n\r\n`);
    const target = connect(Number(port), '127.0.0.1', () => {
      socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
      socket.pipe(target).pipe(socket);
    });
    sockets.add(target.on('error', () => socket.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    address: `127.0.0.1:${server.address().port}`,
    tunnels,
    close() {
      for (const socket of sockets) socket.destroy();
      server.close();
    },
  };
}
