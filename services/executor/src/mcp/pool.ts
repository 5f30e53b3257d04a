// One server's sessions, one for each agent, so that no agent sees what another has left in the server.
import { randomHex } from '@secondkey/protocol';

export interface Bounds {
  countMax: number;
  idleMs: number;
}

/** A session, for as long as one call needs it. */
export interface Use<Link> {
  id: string;
  link: Promise<Link>;
  /** The agent's next call gets a new session. This one is closed when its last call has ended. */
  retire: () => void;
  release: () => void;
}

interface Session<Link> {
  id: string;
  key: string;
  version: string;
  link: Promise<Link>;
  users: number;
  idle?: NodeJS.Timeout;
}

export class Pool<Link> {
  /** The least recently used first. */
  readonly #current = new Map<string, Session<Link>>();
  /** Also those that are retired. They and the closing ones take room until they are gone. */
  readonly #open = new Set<Session<Link>>();
  readonly #closing = new Set<Promise<void>>();
  readonly #disconnect: (link: Link) => Promise<void>;

  constructor(disconnect: (link: Link) => Promise<void>) {
    this.#disconnect = disconnect;
  }

  get keys(): string[] {
    return [...this.#current.keys()];
  }

  /** Gives nothing if there is no room and every session is in use. A session of another `version` is replaced. */
  use(key: string, version: string, bounds: Bounds, connect: () => Promise<Link>): Use<Link> | undefined {
    const known = this.#current.get(key);
    if (known && known.version !== version) this.#retire(known);
    const session = this.#current.get(key) ?? this.#add(key, version, bounds, connect);
    if (!session) return undefined;
    clearTimeout(session.idle);
    session.users++;
    this.#current.delete(key);
    this.#current.set(key, session);

    let isReleased = false;
    const retire = () => this.#retire(session);
    const release = () => {
      if (isReleased) return;
      isReleased = true;
      if (--session.users > 0) return;
      if (this.#current.get(key) === session) session.idle = setTimeout(retire, bounds.idleMs).unref();
      else void this.#close(session);
    };
    return { id: session.id, link: session.link, retire, release };
  }

  async close(): Promise<void> {
    for (const session of this.#open) void this.#close(session);
    await Promise.all(this.#closing);
  }

  #add(key: string, version: string, { countMax }: Bounds, connect: () => Promise<Link>) {
    let room = Promise.resolve();
    if (this.#open.size + this.#closing.size >= countMax) {
      const idle = [...this.#current.values()].find(({ users }) => users === 0);
      if (!idle) return undefined;
      // The new session takes its place in the count, and starts only when it is gone.
      room = this.#close(idle);
      this.#closing.delete(room);
    }
    const session: Session<Link> = { id: randomHex(), key, version, link: room.then(connect), users: 0 };
    session.link.catch(() => this.#retire(session));
    this.#open.add(session);
    return session;
  }

  #retire(session: Session<Link>): void {
    if (this.#current.get(session.key) === session) this.#current.delete(session.key);
    if (session.users === 0) void this.#close(session);
  }

  #close(session: Session<Link>): Promise<void> {
    if (!this.#open.delete(session)) return Promise.resolve();
    if (this.#current.get(session.key) === session) this.#current.delete(session.key);
    clearTimeout(session.idle);
    const closed: Promise<void> = session.link
      .then(this.#disconnect)
      .catch(() => {})
      .finally(() => this.#closing.delete(closed));
    this.#closing.add(closed);
    return closed;
  }
}
