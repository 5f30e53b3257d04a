import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { fileURLToPath } from 'node:url';
import { until } from './until.ts';

export type Env = Record<string, string>;

export const todaysBundle = fileURLToPath(new URL('../../dist/secondkey.js', import.meta.url));

/** Optimising PGlite's WebAssembly doubles the cost of a start, and no test runs long enough to gain by it. */
export const quickWasm = '--liftoff-only';

const running = new Set<ChildProcess>();
process.once('exit', () => running.forEach((child) => child.kill('SIGKILL')));

export interface Output {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** The child gets only `env`, so that a developer's own deployment and credentials are never touched. */
function launch(args: string[], env: Env, cwd: string, bundle: string) {
  const flags = args[0] === 'dev' ? [quickWasm] : [];
  const child = spawn(process.execPath, [...flags, bundle, ...args], {
    env,
    cwd,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output: Output = { code: null, stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
  running.add(child);
  const ended = once(child, 'close').then(() => {
    running.delete(child);
    return { ...output, code: child.exitCode };
  });
  return { child, output, ended };
}

/** For a command that waits on the test. */
export const startCli = (args: string[], env: Env, cwd: string) => launch(args, env, cwd, todaysBundle);

export function runCli(args: string[], env: Env, cwd: string, bundle = todaysBundle): Promise<Output> {
  return launch(args, env, cwd, bundle).ended;
}

/** A long-running command that can be stopped, killed and started again on the same port. */
export class Daemon {
  readonly url: string;
  /** The CLI that the next start runs. */
  bundle: string;
  readonly #launch: () => ReturnType<typeof launch>;
  #current: ReturnType<typeof launch> | undefined;

  constructor(args: string[], env: Env, cwd: string, port: number, bundle = todaysBundle) {
    this.bundle = bundle;
    this.url = `http://127.0.0.1:${port}`;
    this.#launch = () => launch(args, { ...env, SECONDKEY_PORT: String(port) }, cwd, this.bundle);
  }

  get pid(): number | undefined {
    return this.#current?.child.pid;
  }

  /** What the latest process has printed. */
  get log(): string {
    return `${this.#current?.output.stdout ?? ''}${this.#current?.output.stderr ?? ''}`;
  }

  /** Resolves once it is ready. Starting what is running changes nothing. */
  async start(): Promise<void> {
    if (!this.#current || !running.has(this.#current.child)) this.#current = this.#launch();
    const { child } = this.#current;
    const isReady = async () => (await fetch(`${this.url}/readyz`, { method: 'HEAD' })).ok;
    await until(`${this.url} is ready`, () => !running.has(child) || isReady(), 60_000);
    if (!running.has(child)) throw new Error(`${child.spawnargs.slice(1).join(' ')} exited:\n${this.log}`);
  }

  async stop(signal: 'SIGTERM' | 'SIGKILL' = 'SIGTERM'): Promise<void> {
    this.#current?.child.kill(signal);
    await this.#current?.ended;
  }
}

/**
 * Below the range from which systems take ports for outgoing connections, so that the port is still free
 * when its process is started again.
 */
export async function freePort(): Promise<number> {
  return until('a port is free', async () => {
    const server = createServer().listen(20_000 + Math.floor(Math.random() * 12_000), '127.0.0.1');
    await once(server, 'listening');
    const { port } = server.address() as AddressInfo;
    await once(server.close(), 'close');
    return port;
  });
}
