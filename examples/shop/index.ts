// A small shop for an agent to work on. It has never heard of Secondkey.
import { once } from 'node:events';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { type Answer, type Books, getOrder, newBooks, refund, refuse, sendEmail } from './books.ts';
import { getCustomer, getTicket } from './desk.ts';

export { orderIds } from './books.ts';

type Ledger = Pick<Books, 'calls' | 'refunds' | 'emails'>;

interface ShopOptions {
  /** Any free port unless given. */
  port?: number;
  /** Loopback unless given. */
  host?: string;
  /** The bearer token that a refund needs. */
  token: string;
  /** Keeps the books across restarts. */
  stateFile?: string;
}

export interface Shop {
  url: string;
  /** Calls and effects, counted apart. Also served as `GET /ledger`. */
  ledger(): Ledger;
  stop(): Promise<void>;
}

const bodyBytesMax = 4 * 1024 * 1024;

export async function startShop({
  port = 0,
  host = '127.0.0.1',
  token,
  stateFile,
}: ShopOptions): Promise<Shop> {
  const books: Books =
    stateFile && existsSync(stateFile) ? JSON.parse(readFileSync(stateFile, 'utf8')) : newBooks();
  const ledger = () => structuredClone({ calls: books.calls, refunds: books.refunds, emails: books.emails });

  function save(): void {
    if (!stateFile) return;
    writeFileSync(`${stateFile}.new`, JSON.stringify(books), { flush: true });
    renameSync(`${stateFile}.new`, stateFile);
  }

  async function route(request: IncomingMessage): Promise<Answer> {
    const { method, headers, url: path = '' } = request;
    const [, kind, id = ''] = (method === 'GET' && /^\/(\w+)\/([^/?]+)$/.exec(path)) || [];
    if (kind === 'orders') return getOrder(books, decodeURIComponent(id));
    if (kind === 'tickets') return getTicket(decodeURIComponent(id));
    if (kind === 'customers') return getCustomer(decodeURIComponent(id));
    if (method === 'GET' && path === '/ledger') return { status: 200, body: ledger() };
    if (method !== 'POST' || !['/refunds', '/emails'].includes(path)) return refuse(404, 'no such route');

    const key = headers['idempotency-key']?.toString() ?? null;
    books.calls.push({ path, key });
    try {
      if (Number(headers['content-length']) > bodyBytesMax) return refuse(413, 'the body is too large');
      const body = Object(await json(request));
      if (path === '/emails') return sendEmail(books, body);
      if (headers.authorization !== `Bearer ${token}`) return refuse(401, 'wrong token');
      return refund(books, body, key);
    } finally {
      save();
    }
  }

  const server = createServer((request, response) => {
    void route(request)
      .catch((error) =>
        error instanceof SyntaxError || error instanceof URIError
          ? refuse(400, 'malformed request')
          : refuse(500, 'internal error'),
      )
      .then(({ status, body }) =>
        response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body)),
      );
  });
  await once(server.listen(port, host), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    ledger,
    async stop() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
