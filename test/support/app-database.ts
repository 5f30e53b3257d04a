import { connect, createServer, type Socket } from 'node:net';
import { type Sql, withPostgres } from './database.ts';
import { unique } from './names.ts';

/** A company's own database on the test server, with a role that reads and one that writes. */
export class AppDatabase {
  readonly #server: string;
  readonly #name = unique('app');
  readonly #password = unique('password');

  constructor(server: string) {
    this.#server = server;
  }

  urlFor(role: 'reader' | 'writer', port?: number): string {
    const account = { username: `${this.#name}_${role}`, password: this.#password, ...(port && { port }) };
    return Object.assign(new URL(this.#server), { pathname: this.#name, ...account }).href;
  }

  /** With `readerWrites`, only the gate stands between a read and the data. */
  async create(schema: string, { readerWrites = false } = {}): Promise<void> {
    const name = this.#name;
    await withPostgres(this.#server, async (sql) => {
      for (const role of ['reader', 'writer'])
        await sql(`CREATE ROLE ${name}_${role} LOGIN PASSWORD '${this.#password}'`);
      await sql(`CREATE DATABASE ${name} OWNER ${name}_writer`);
    });
    const rights = readerWrites ? 'ALL' : 'SELECT';
    await this.sql(`ALTER DEFAULT PRIVILEGES GRANT ${rights} ON TABLES TO ${name}_reader; ${schema}`);
  }

  async drop(): Promise<void> {
    await withPostgres(this.#server, async (sql) => {
      await sql(`DROP DATABASE ${this.#name} WITH (FORCE)`);
      await sql(`DROP ROLE ${this.#name}_reader, ${this.#name}_writer`);
    });
  }

  readonly sql: Sql = (text, params) => withPostgres(this.urlFor('writer'), (sql) => sql(text, params));

  async count(from: string): Promise<number> {
    return Number((await this.sql(`SELECT count(*) FROM ${from}`))[0]?.count);
  }

  /** A way to the server, on which the next message that holds a text can be held back. */
  async relay() {
    const { hostname, port } = new URL(this.#server);
    const sockets = new Set<Socket>();
    let trap: { text: string; spring(held: Held): void } | undefined;
    const server = createServer((near) => {
      const far = connect(Number(port), hostname);
      let isHeld = false;
      for (const socket of [near, far]) {
        sockets.add(socket);
        socket.on('error', () => {}).on('close', () => isHeld || [near, far].map((each) => each.destroy()));
      }
      far.on('data', (chunk) => isHeld || near.write(chunk));
      near.on('data', (chunk) => {
        if (isHeld) return;
        if (!trap || !chunk.includes(trap.text)) return void far.write(chunk);
        isHeld = true;
        const cut = () => void [near, far].map((each) => each.destroy());
        trap.spring({
          cut,
          pass() {
            isHeld = false;
            far.write(chunk);
          },
          deliver: () => new Promise((resolve) => far.once('data', () => resolve(cut())).write(chunk)),
        });
        trap = undefined;
      });
    });
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    return {
      port: (server.address() as { port: number }).port,
      hold: (text: string) => new Promise<Held>((spring) => (trap = { text, spring })),
      close() {
        server.close();
        for (const socket of sockets) socket.destroy();
      },
    };
  }
}

interface Held {
  pass(): void;
  /** The server never gets the message. */
  cut(): void;
  /** The server gets the message, and the client never gets the answer. */
  deliver(): Promise<void>;
}
