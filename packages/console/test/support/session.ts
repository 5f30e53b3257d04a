import { afterAll, beforeAll } from 'vitest';
import { type Client, type Env, TestGate, ok } from '../../../../test/support/index.ts';

/** One embedded gate for the file. */
export function useGate(settings: Env = {}): TestGate {
  const gate = new TestGate('dev');
  Object.assign(gate.env, settings);
  beforeAll(() => gate.open(), 120_000);
  afterAll(() => gate.close());
  return gate;
}

/** The console is on `localhost`, because passkeys do not work on an IP address. */
export const originOf = ({ url }: { url: string }) => `http://localhost:${new URL(url).port}`;

export async function signInLink(admin: Client, person: Pick<Client, 'id'>, next = '/'): Promise<string> {
  const path = `/v1/principals/${person.id}/sign-in-link`;
  return (await ok(admin.send<{ url: string }>('POST', path, { next }))).url;
}

export const codeOf = (link: string) => new URLSearchParams(new URL(link).hash.slice(1)).get('code');

/** Keeps cookies as a browser would, but lets a test choose the headers that a browser sets itself. */
export class Visitor {
  readonly #origin: string;
  readonly #cookies: Map<string, string>;

  constructor(origin: string, cookies = new Map<string, string>()) {
    this.#origin = origin;
    this.#cookies = cookies;
  }

  /** Somebody who has taken the cookies as they are now. */
  copy(): Visitor {
    return new Visitor(this.#origin, new Map(this.#cookies));
  }

  async send(method: string, path: string, body?: unknown, headers: Env = { origin: this.#origin }) {
    const response = await fetch(new URL(path, this.#origin), {
      method,
      redirect: 'manual',
      headers: {
        cookie: [...this.#cookies].map((pair) => pair.join('=')).join('; '),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: JSON.stringify(body),
    });
    for (const cookie of response.headers.getSetCookie()) {
      const [, name = '', value = ''] = /^([^=]+)=([^;]*)/.exec(cookie) ?? [];
      this.#cookies.set(name, value);
    }
    await response.arrayBuffer();
    return response;
  }

  async isSignedIn(): Promise<boolean> {
    const { status } = await this.send('GET', '/v1/me');
    if (status !== 200 && status !== 401) throw new Error(`/v1/me answered ${status}`);
    return status === 200;
  }

  /** Follows redirects, and gives the first address that `isEnd` accepts. */
  async follow(start: string, isEnd: (url: URL) => boolean): Promise<URL> {
    let url = new URL(start, this.#origin);
    for (let hops = 0; !isEnd(url); hops++) {
      const { status, headers } = await this.send('GET', url.href, undefined, {});
      const location = headers.get('location');
      if (!location || hops > 10) throw new Error(`The redirects end at ${url.href} with ${status}`);
      url = new URL(location, url);
    }
    return url;
  }
}
