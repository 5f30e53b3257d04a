import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { onTestFinished } from 'vitest';
import { type Env, runCli, startCli } from './cli.ts';
import { Client } from './client.ts';
import { until } from './until.ts';

/** A developer's home folder, for one test. Every laptop has the same host name and login name. */
export class Laptop {
  readonly home = mkdtempSync(join(tmpdir(), 'laptop-'));
  readonly env: Env = { HOME: this.home, PATH: process.env.PATH ?? '' };

  constructor() {
    onTestFinished(() => rmSync(this.home, { recursive: true, force: true }));
  }

  run(args: string[], env: Env = {}) {
    return runCli(args, { ...this.env, ...env }, this.home);
  }

  /** Starts `secondkey login`, and resolves once it shows a link. */
  async login(url: string) {
    const { child, output, ended } = startCli(['login', url], this.env, this.home);
    onTestFinished(() => void child.kill());
    const says = (words: RegExp) => until(`login says ${words}`, () => words.exec(output.stdout));
    const [, link = ''] = await says(/^ {2}(http\S+)\n/m);
    const interrupt = () => (child.kill('SIGINT'), ended);
    return { link, code: new URL(link).searchParams.get('code') ?? '', says, ended, interrupt };
  }

  /** The holder of the token in one of its files. */
  client(file = 'agent.env'): Client {
    const saved = parseEnv(readFileSync(join(this.home, '.secondkey', file), 'utf8'));
    return new Client(saved.SECONDKEY_URL ?? '', '', saved.SECONDKEY_TOKEN ?? '');
  }

  /** Every token that is anywhere in the home folder. */
  tokens(): string[] {
    const files = readdirSync(this.home, { recursive: true, withFileTypes: true }).filter((each) =>
      each.isFile(),
    );
    return files.flatMap(
      ({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1').match(/sk2_[\w-]{43}/g) ?? [],
    );
  }
}
