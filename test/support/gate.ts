import { createPrivateKey } from 'node:crypto';
import { mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import type { Action, AnchorInfo } from '@secondkey/protocol';
import { Daemon, type Env, freePort, type Output, runCli, todaysBundle } from './cli.ts';
import { addTeam, Client, ok, type Team } from './client.ts';
import { copyEmptyPglite, type Sql, withPglite, withPostgres } from './database.ts';
import { Topics } from './kafka.ts';
import { type LogEntry, readLog } from './log.ts';
import { unique } from './names.ts';
import { type Policy, testPolicy } from './policy.ts';
import { Shop } from './shop.ts';
import { until } from './until.ts';
import type { Signer } from './wire.ts';

/** `secondkey dev`; `setup` and `serve`; `setup` and `serve NAME` four times. */
export type Way = 'dev' | 'serve' | 'kafka';

export const services = ['approval', 'policy', 'executor', 'audit'] as const;
export type Service = (typeof services)[number];

const stateful = ['approval', 'executor', 'audit'];

/** A deployment of its own, run from the built CLI and seen only from outside, with its shop. */
export class TestGate {
  readonly way: Way;
  readonly shop = new Shop();
  /** What the CLI needs to talk to this gate, and what its processes were given. */
  readonly env: Env = {};
  dir = '';
  databaseUrl = '';
  readonly #servers: Env;
  readonly #name = unique('gate');
  readonly #processes = new Map<Service, Daemon>();
  #bundle: string;
  #topics: Topics | undefined;
  #prober: Client | undefined;

  constructor(way: Way, servers: Env = {}, bundle = todaysBundle) {
    this.way = way;
    this.#servers = servers;
    this.#bundle = bundle;
  }

  /** Sets the deployment up and starts it. Pass `{ start: false }` to start services one by one. */
  async open({ start = true, policy = testPolicy('first') } = {}): Promise<this> {
    this.dir = await mkdtemp(join(tmpdir(), 'secondkey-'));
    await this.shop.start();
    await this.writePolicy(policy);
    Object.assign(this.env, { SHOP_URL: this.shop.url, SHOP_TOKEN: this.shop.token, ...this.env });
    if (this.way === 'dev') return this.#openDev();
    await this.#setUp();
    if (start) await this.start();
    return this;
  }

  /** The bucket stays, because its anchors cannot be deleted. */
  async close(): Promise<void> {
    await this.kill();
    await Promise.all([this.shop.stop(), this.#topics?.remove(), rm(this.dir, { recursive: true })]);
    if (!this.databaseUrl) return;
    await withPostgres(this.#servers.SECONDKEY_DATABASE_URL ?? '', async (sql) => {
      await sql(`DROP DATABASE ${this.#name} WITH (FORCE)`);
      await sql(`DROP ROLE IF EXISTS ${stateful.map((service) => `${this.#name}_${service}`).join(', ')}`);
    });
  }

  get url(): string {
    return this.process('approval').url;
  }

  get deployment(): string {
    return this.env.SECONDKEY_DEPLOYMENT ?? '';
  }

  /** The first admin, who is also an auditor. */
  get root(): Client {
    return new Client(this.url, 'admin', this.env.SECONDKEY_TOKEN ?? '');
  }

  get topics(): Topics {
    if (!this.#topics) throw new Error(`The way "${this.way}" has no Kafka`);
    return this.#topics;
  }

  team(): Promise<Team> {
    return addTeam(this.root);
  }

  cli(args: string[], env: Env = {}): Promise<Output> {
    return runCli(args, { ...this.env, ...env }, this.dir, this.#bundle);
  }

  /** The process that holds a service: the only one, unless the way is Kafka. */
  process(service: Service): Daemon {
    const daemon = this.#processes.get(service);
    if (!daemon) throw new Error('The gate is not open');
    return daemon;
  }

  /** Another copy of a service on Kafka, for the caller to start and stop. */
  async copyOf(service: Service, env: Env = {}): Promise<Daemon> {
    return this.#serve(service, await freePort(), env);
  }

  /** Starts those that are not running. With no names, this and the next two mean every service. */
  async start(...only: Service[]): Promise<void> {
    await Promise.all(this.#holding(only).map((daemon) => daemon.start()));
  }

  async stop(...only: Service[]): Promise<void> {
    await Promise.all(this.#holding(only).map((daemon) => daemon.stop()));
  }

  async kill(...only: Service[]): Promise<void> {
    await Promise.all(this.#holding(only).map((daemon) => daemon.stop('SIGKILL')));
  }

  /** Stops a gate that an earlier release made, and starts today's code on its data. */
  async upgrade(): Promise<void> {
    await this.stop();
    this.#bundle = todaysBundle;
    for (const daemon of this.#holding([])) daemon.bundle = todaysBundle;
    await this.start();
  }

  /** Stops the executor or, where it shares a process, halts the admin's tenant. Gives the way back. */
  async pauseExecution(admin: Client): Promise<() => Promise<void>> {
    if (this.way !== 'kafka') return admin.halt();
    await this.stop('executor');
    return () => this.start('executor');
  }

  async writePolicy(text: string): Promise<void> {
    await writeFile(`${this.#policyPath}.new`, text);
    await rename(`${this.#policyPath}.new`, this.#policyPath);
  }

  /** Writes the test policy with a change, waits until it is in force, and gives its version. */
  async setPolicy(change?: (policy: Policy) => void): Promise<string> {
    const mark = unique('version');
    await this.writePolicy(testPolicy(mark, change));
    const prober = (this.#prober ??= await this.root.addPrincipal({ id: 'prober', kind: 'agent' }));
    return until('the policy is in force', async () => {
      const { reason, policyVersion } = await prober.propose('probe', {});
      return reason === mark && policyVersion;
    });
  }

  log(from = 0): Promise<LogEntry[]> {
    return readLog(this.root, from);
  }

  /** The entries about an action, once this revision of it is among them. */
  logged({ id, revision }: Action): Promise<LogEntry[]> {
    const entries: LogEntry[] = [];
    return until(`revision ${revision} of ${id} is logged`, async () => {
      entries.push(...(await this.log(entries.length)));
      const own = entries.filter(({ statement }) => statement.subject === id);
      return own.some(({ statement }) => statement.claims.revision === revision) && own;
    });
  }

  anchor(): Promise<AnchorInfo> {
    return ok(this.root.send<AnchorInfo>('POST', '/v1/audit/anchors'));
  }

  /** A service's own key, as someone who owns the host would have it. */
  async signer(writer: Service): Promise<Signer> {
    const key = createPrivateKey(await readFile(join(this.env.SECONDKEY_KEYS ?? '', `${writer}.key`)));
    return { deployment: this.deployment, writer, key };
  }

  /** Works on the database as its owner, with triggers off, while some services are stopped. */
  async asOwner<T>(stopped: Service[], work: (sql: Sql) => Promise<T>): Promise<T> {
    const unguarded = async (sql: Sql) => {
      await sql('SET session_replication_role = replica');
      return work(sql);
    };
    await this.stop(...stopped);
    try {
      if (this.way !== 'dev') return await withPostgres(this.databaseUrl, unguarded);
      const folder = (await readdir(this.dir, { recursive: true })).find((path) => path.endsWith('pgdata'));
      return await withPglite(join(this.dir, folder ?? ''), unguarded);
    } finally {
      await this.start();
    }
  }

  get #policyPath(): string {
    return join(this.dir, 'policy.yaml');
  }

  #holding(only: readonly Service[]): Daemon[] {
    const names = only.length > 0 ? only : [...this.#processes.keys()];
    return [...new Set(names.map((service) => this.process(service)))];
  }

  async #readEnv(path: string): Promise<void> {
    Object.assign(this.env, parseEnv(await readFile(join(this.dir, path), 'utf8')));
  }

  async #openDev(): Promise<this> {
    const port = await freePort();
    if (this.#bundle === todaysBundle) await copyEmptyPglite(join(this.dir, 'data/database/pgdata'));
    const args = ['dev', '--dir', 'data', '--port', String(port), '--policy', this.#policyPath];
    const daemon = new Daemon(args, { ...this.env }, this.dir, port, this.#bundle);
    for (const service of services) this.#processes.set(service, daemon);
    await daemon.start();
    await until('dev has written its env file', () => this.#readEnv('data/env').then(() => true));
    return this;
  }

  async #setUp(): Promise<void> {
    const { env, way } = this;
    const { SECONDKEY_DATABASE_URL = '', SECONDKEY_KAFKA_BROKERS = '', ...bucketServer } = this.#servers;
    await this.#succeed('init');
    await this.#readEnv('.secondkey/env');
    await withPostgres(SECONDKEY_DATABASE_URL, (sql) => sql(`CREATE DATABASE ${this.#name}`));
    const urlWith = (parts: Partial<URL>) =>
      Object.assign(new URL(SECONDKEY_DATABASE_URL), { pathname: this.#name, ...parts }).href;
    this.databaseUrl = urlWith({});
    Object.assign(env, bucketServer, {
      SECONDKEY_POLICY: this.#policyPath,
      SECONDKEY_DATABASE_URL: this.databaseUrl,
      SECONDKEY_ANCHORS: `s3://${this.#name}`,
      SECONDKEY_ANCHOR_RETENTION: '1d',
    });

    if (way === 'kafka') {
      Object.assign(env, { SECONDKEY_KAFKA_BROKERS, SECONDKEY_TOPIC_PREFIX: this.#name });
      for (const service of stateful) {
        const role = { username: `${this.#name}_${service}`, password: unique('password') };
        env[`SECONDKEY_${service.toUpperCase()}_DATABASE_URL`] = urlWith(role);
      }
      const ports = await Promise.all(services.map(async (service) => [service, await freePort()] as const));
      for (const [service, port] of ports)
        env[`SECONDKEY_${service.toUpperCase()}_URL`] = `http://127.0.0.1:${port}`;
      for (const [service, port] of ports) this.#processes.set(service, this.#serve(service, port));
      this.#topics = new Topics(SECONDKEY_KAFKA_BROKERS, this.#name);
      await this.#topics.connect();
    } else {
      const daemon = new Daemon(['serve'], { ...env }, this.dir, await freePort(), this.#bundle);
      for (const service of services) this.#processes.set(service, daemon);
    }
    env.SECONDKEY_URL = this.url;
    await this.#succeed('setup');
  }

  /** A service is told of no database role but its own. */
  #serve(service: Service, port: number, env: Env = {}): Daemon {
    const own = Object.entries({ ...this.env, ...env }).filter(
      ([name]) => !name.endsWith('_DATABASE_URL') || name.includes(service.toUpperCase()),
    );
    return new Daemon(['serve', service], Object.fromEntries(own), this.dir, port, this.#bundle);
  }

  async #succeed(command: string): Promise<void> {
    const { code, stderr } = await this.cli([command]);
    if (code !== 0) throw new Error(`secondkey ${command} exited with ${code}:\n${stderr}`);
  }
}
