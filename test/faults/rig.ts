import { execFile, spawnSync } from 'node:child_process';
import { setMaxListeners } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cp, mkdir, readFile, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { install } from '../../packages/stack/src/native/install.ts';
import { kafka, kafkaCluster } from '../../packages/stack/src/native/kafka.ts';
import { superviseServers } from '../../packages/stack/src/native/servers.ts';
import { accepts, answersOk, freePort } from '../../packages/stack/src/processes/ports.ts';
import { finishAll, run } from '../../packages/stack/src/processes/run.ts';
import { type Program, type Supervisor, supervise } from '../../packages/stack/src/processes/supervisor.ts';
import { serviceEnv, type Variables } from '../../packages/stack/src/environments.ts';
import { roleUrls, stackSettings, urlOf } from '../../packages/stack/src/settings.ts';
import { ensureDeployment } from '../../packages/cli/src/deployment.ts';
import { until } from '../support/until.ts';
import { balance } from './balancer.ts';
import { policyText } from './policy.ts';

const services = ['approval', 'policy', 'executor', 'audit'] as const;
const comeBackMs = 240_000;

/**
 * Three brokers, Postgres, MinIO, a shop and two copies of each service, in a temporary folder. Whatever is
 * killed is started again. Paths are relative to the checkout's root.
 */
export class Rig {
  readonly dir = mkdtempSync(join(tmpdir(), 'secondkey-faults-'));
  readonly ledger = join(this.dir, 'ledger.jsonl');
  readonly env: Variables = {};
  readonly #cli = join(this.dir, 'dist/secondkey.js');
  readonly #clocks = join(this.dir, 'clocks');
  readonly #policy = join(this.dir, 'refunds.yaml');
  readonly #executorsPolicy = join(this.dir, 'executors.yaml');
  #policyChanges = 0;
  readonly #programs = new Map<string, Program>();
  readonly #closing = new AbortController();
  readonly #supervisor = supervise(this.dir, () => {});

  constructor() {
    setMaxListeners(0, this.#closing.signal);
    process.on('exit', this.#destroy);
  }

  async startServers(): Promise<void> {
    const { signal } = this.#closing;
    const supervisor = { ...(await this.#supervisor), start: this.#start } satisfies Supervisor;
    const others = superviseServers(supervisor, () => {}, signal, ['postgres', 'minio']);
    Object.assign(this.env, ...(await finishAll([others, this.#startBrokers()])));
  }

  async startServices(): Promise<void> {
    const { dir, env } = this;
    const { signal } = this.#closing;
    await this.#copyBuild();
    await writeFile(this.ledger, '');
    await mkdir(this.#clocks);
    const settings = await stackSettings(dir);
    Object.assign(env, await ensureDeployment(dir), roleUrls(settings, env), {
      SECONDKEY_POLICY: this.#policy,
      SECONDKEY_ANCHORS: 's3://anchors',
      SHOP_URL: urlOf(settings.ports.shop),
      SHOP_TOKEN: settings.shopToken,
    });

    const copies = [];
    for (const service of services) {
      const ports = [await freePort(), await freePort()];
      env[`SECONDKEY_${service.toUpperCase()}_URL`] = await balance(ports, signal);
      copies.push(...ports.map((port, index) => ({ service, port, name: `${service}-${index + 1}` })));
    }
    env.SECONDKEY_URL = env.SECONDKEY_APPROVAL_URL;
    await run('set up the servers', { argv: [process.execPath, this.#cli, 'setup'], env }, signal);

    const { shop } = settings.ports;
    await this.#start([
      {
        name: 'shop',
        argv: [process.execPath, join(dir, 'shop.js'), `${shop}`, this.ledger],
        env: {},
        ports: [shop],
        isReady: () => accepts(shop),
      },
      ...copies.map(
        ({ service, port, name }): Program => ({
          name,
          argv: [process.execPath, '--import', join(dir, 'clock.js'), this.#cli, 'serve', service],
          env: {
            ...serviceEnv(service, {}, env),
            SECONDKEY_PORT: `${port}`,
            SECONDKEY_ANCHOR_EVERY: '5s',
            CLOCKS: this.#clocks,
            ...(service === 'executor' && { SECONDKEY_POLICY: this.#executorsPolicy }),
          },
          ports: [port],
          isReady: () => answersOk(port, '/readyz'),
        }),
      ),
    ]);
  }

  cli(...args: string[]): Promise<{ code: unknown; stdout: string; stderr: string }> {
    return new Promise((ended) => {
      const options = { env: this.env, maxBuffer: Infinity };
      execFile(process.execPath, [this.#cli, ...args], options, (error, stdout, stderr) =>
        ended({ code: error ? error.code : 0, stdout, stderr }),
      );
    });
  }

  /** With no names, waits for every program. */
  async ready(...names: string[]): Promise<void> {
    for (const [name, program] of this.#programs) {
      if (names.length > 0 && !names.includes(name)) continue;
      await until(`${name} is ready`, () => program.isReady(), comeBackMs);
    }
  }

  /** Signals all of a program's processes. False if it has none. */
  signal(name: string, signal: 'SIGKILL' | 'SIGSTOP' | 'SIGCONT'): boolean {
    const file = join(this.dir, `${name}.pid`);
    if (!existsSync(file)) return false;
    const pid = Number(readFileSync(file, 'utf8'));
    if (name !== 'postgres') return send(pid, signal);
    // Each of its processes has a group of its own. While it is stopped, it starts no more of them.
    if (!send(pid, 'SIGSTOP')) return false;
    const { stdout, error } = spawnSync('pgrep', ['-P', `${pid}`], { encoding: 'utf8' });
    for (const child of stdout?.match(/\d+/g) ?? []) send(Number(child), signal);
    send(pid, signal);
    if (error) throw error;
    return true;
  }

  /** Sets a service's clock off. Gives the way back. */
  async setClock(name: string, offsetMs: number): Promise<() => Promise<void>> {
    const file = join(this.#clocks, `${this.#programs.get(name)?.ports[0]}`);
    await writeFile(file, `${offsetMs}`);
    return () => rm(file);
  }

  /** Gives `send_email` a new definition, for the policy service. Gives the way to pass it to the executors. */
  async changePolicy(): Promise<() => Promise<void>> {
    const policy = parseDocument(await readFile(this.#policy, 'utf8'));
    policy.setIn(['tools', 'send_email', 'run', 'http', 'timeout'], `${10_000 + ++this.#policyChanges}ms`);
    const save = async (file: string) => {
      await writeFile(`${file}.new`, policy.toString());
      await rename(`${file}.new`, file);
    };
    await save(this.#policy);
    return () => save(this.#executorsPolicy);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    const killing = setInterval(this.#killAll, 100);
    await (await this.#supervisor).stop().finally(() => clearInterval(killing));
    process.off('exit', this.#destroy);
    this.#destroy();
  }

  readonly #start = async (programs: readonly Program[]): Promise<void> => {
    for (const program of programs) this.#programs.set(program.name, program);
    await (await this.#supervisor).start(programs, this.#closing.signal);
  };

  /** Postgres is left for the supervisor to stop, because only then does it free its shared memory. */
  readonly #killAll = (): void => {
    for (const name of this.#programs.keys()) this.signal(name, name === 'postgres' ? 'SIGCONT' : 'SIGKILL');
  };

  readonly #destroy = (): void => {
    this.#killAll();
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
  };

  async #startBrokers(): Promise<Variables> {
    const { signal } = this.#closing;
    const downloaded = await install(kafka.download, console.error, signal);
    const brokers = await finishAll(
      (await kafkaCluster()).map(async (broker, index) => {
        const name = `kafka-${index + 1}`;
        await mkdir(join(this.dir, name));
        const { program, env } = await broker.prepare(join(this.dir, name), downloaded, signal);
        return { program: { name, ...program }, env };
      }),
    );
    await this.#start(brokers.map(({ program }) => program));
    return brokers[0].env;
  }

  /** Processes start again all through a run, and a build in the meantime must not change what they run. */
  async #copyBuild(): Promise<void> {
    // The entry point is first, as a build writes it last. A name that ends in a number is still being written.
    await cp('dist/secondkey.js', this.#cli);
    await cp('dist', join(this.dir, 'dist'), {
      recursive: true,
      force: false,
      filter: (path) => !/\.\d+$/.test(path),
    });
    await cp('package.json', join(this.dir, 'package.json'));
    const policy = await policyText();
    for (const file of [this.#policy, this.#executorsPolicy]) await writeFile(file, policy);
    for (const name of ['shop.js', 'clock.js']) await cp(`test/faults/${name}`, join(this.dir, name));
    await symlink(resolve('node_modules'), join(this.dir, 'node_modules'));
  }
}

function send(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ESRCH') return false;
    throw error;
  }
}
