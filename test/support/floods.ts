// Clients that behave badly, on sockets of their own, since `fetch` would read and finish for them.
import { connect } from 'node:net';
import type { Client } from './client.ts';
import { unique } from './names.ts';

function open({ url, token }: Client, line: string, ...headers: string[]) {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname).on('error', () => {});
  const all = [`host: ${hostname}`, `authorization: Bearer ${token}`, ...headers];
  socket.write(`${line} HTTP/1.1\r\n${all.join('\r\n')}\r\n\r\n`);
  return socket;
}

/** Asks for something, and never reads the answer. */
export const neverRead = (client: Client, path: string) => open(client, `GET ${path}`).pause();

/** Announces a body, and never sends it. `answer` is what has come back so far. */
export function neverSend(client: Client, path: string, bytes: number) {
  const headers = ['content-type: application/json', `idempotency-key: ${unique('key')}`];
  const socket = open(client, `POST ${path}`, ...headers, `content-length: ${bytes}`);
  const request = { answer: '', destroy: () => void socket.destroy() };
  socket.setEncoding('utf8').on('data', (text: string) => (request.answer += text));
  return request;
}
