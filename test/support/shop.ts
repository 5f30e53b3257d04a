import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { unique } from './names.ts';

export interface ShopCall {
  method: string;
  /** As it was on the wire. */
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface Answer {
  status: number;
  body: unknown;
}

/** Takes over a call. `perform` has the effect, and gives what the shop would have answered. */
export type Override = (response: ServerResponse, perform: () => Answer) => void;

const cents = (amount: number) => Math.round(amount * 100);

export function reply(response: ServerResponse, { status, body }: Answer): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

/** A shop that counts calls and effects apart. It refunds whatever it is told to: only the gate says no. */
export class Shop {
  readonly token = unique('shop-token-');
  readonly calls: ShopCall[] = [];
  readonly effects: ShopCall[] = [];
  readonly #orders = new Map<string, { paid: number; refunded: number }>();
  readonly #receipts = new Map<unknown, Answer>();
  readonly #overrides = new Map<string, Override[]>();
  readonly #server = createServer((request, response) => {
    const { method = '', url: path = '', headers } = request;
    text(request).then(
      (body) => this.#handle({ method, path, headers, body }, response),
      () => response.destroy(),
    );
  });

  async start(): Promise<void> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  addOrder({ id = unique('order'), paid = 1000, refunded = 0 } = {}): string {
    this.#orders.set(id, { paid, refunded });
    return id;
  }

  /** The calls that could change something and whose body holds `marker`, such as an order's id. */
  callsWith(marker: string): ShopCall[] {
    return this.calls.filter(({ method, body }) => method !== 'GET' && body.includes(marker));
  }

  effectsWith(marker: string): ShopCall[] {
    return this.effects.filter(({ body }) => body.includes(marker));
  }

  /** The next calls whose body holds `marker` go to these, one each. */
  override(marker: string, ...overrides: Override[]): void {
    this.#overrides.set(marker, overrides);
  }

  /** Resolves when the next such call has had its effect. Its reply is held until `release`. */
  hold(marker: string): Promise<{ answer: Answer; release: () => void }> {
    return new Promise((resolve) => {
      this.override(marker, (response, perform) => {
        const answer = perform();
        resolve({ answer, release: () => reply(response, answer) });
      });
    });
  }

  async stop(): Promise<void> {
    this.#server.close().closeAllConnections();
    await once(this.#server, 'close');
  }

  #handle(call: ShopCall, response: ServerResponse): void {
    this.calls.push(call);
    const marker = [...this.#overrides.keys()].find((candidate) => call.body.includes(candidate));
    const override = marker && this.#overrides.get(marker)?.shift();
    if (override) override(response, () => this.#perform(call));
    else reply(response, this.#perform(call));
  }

  #perform(call: ShopCall): Answer {
    if (call.method === 'GET') {
      const [, id = ''] = /^\/orders\/([^/?]+)$/.exec(call.path) ?? [];
      const order = this.#orders.get(decodeURIComponent(id));
      return order ? { status: 200, body: order } : { status: 404, body: { error: 'no such order' } };
    }
    if (call.path === '/refunds') return this.#refund(call);
    return { status: 200, body: { effect: this.effects.push(call) } };
  }

  #refund(call: ShopCall): Answer {
    if (call.headers.authorization !== `Bearer ${this.token}`) return { status: 401, body: {} };
    const key = call.headers['idempotency-key'];
    const earlier = this.#receipts.get(key);
    if (earlier) return earlier;

    const { orderId, amount } = JSON.parse(call.body) as { orderId: string; amount: number };
    const order = this.#orders.get(orderId);
    if (order) order.refunded = (cents(order.refunded) + cents(amount)) / 100;
    const receipt = { status: 201, body: { refund: this.effects.push(call), amount } };
    if (key) this.#receipts.set(key, receipt);
    return receipt;
  }
}
