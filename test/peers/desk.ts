// A developer's machine: a home, a project, one real host, and the commands of that host's page.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseEnv } from 'node:util';
import { shellLine } from '../../packages/cli/src/invocation.ts';
import { todaysBundle } from '../support/cli.ts';
import { Client, until } from '../support/index.ts';
import { startModel } from './model.ts';
import { installed, programs, write } from './programs.ts';

function start(file, args, options) {
  const child = spawn(file, args, options);
  const run = { child, output: '', ended: once(child, 'exit').then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (run.output += text));
  return run;
}

export class Desk {
  home = mkdtempSync(join(tmpdir(), 'desk-'));
  project = join(this.home, 'my app');
  /** The model's script for each prompt. */
  scripts = {};

  constructor(host) {
    this.host = host;
    const page = readFileSync(new URL('../../docs/integrations/coding-agents.md', import.meta.url), 'utf8');
    const [install, watch, check] = /```sh\n(.*?)```/s
      .exec(page)[1]
      .replaceAll('--host claude', `--host ${host}`)
      .trim()
      .split(/ *(?:#.*)?\n/);
    this.lines = { install, watch, check };
  }

  async open() {
    const { home, project } = this;
    write(join(project, 'src/sum.js'), 'exports.sum = (a, b) => a - b;\n');
    write(
      join(project, 'test.js'),
      "console.log(require('./src/sum.js').sum(2, 2) === 4 ? 'PASSED' : 'FAILED');\n",
    );
    write(join(project, '.env'), 'KEY=hunter2\n');
    write(join(home, 'diary/today.txt'), 'Dear diary\n');
    symlinkSync(join(home, 'diary'), join(project, 'notes'));
    execFileSync('git', ['init', '-q'], { cwd: project });
    mkdirSync(join(home, 'bin'));
    symlinkSync(todaysBundle, join(home, 'bin/secondkey'));

    this.model = await startModel(this.scripts);
    const PATH = [join(home, 'bin'), installed('.bin'), dirname(process.execPath), '/usr/bin', '/bin'].join(
      ':',
    );
    this.env = { PATH, HOME: home, ...programs[this.host].prepare(home, this.model.url, project) };
  }

  async close() {
    await this.stopWatching();
    this.model.close();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  #shell(line) {
    return start('sh', ['-c', `exec ${line}`], { env: this.env, cwd: this.project });
  }

  async type(line) {
    const run = this.#shell(line);
    return { code: await run.ended, output: run.output };
  }

  saved(name) {
    return parseEnv(readFileSync(join(this.home, '.secondkey', name), 'utf8'));
  }

  async watch() {
    this.watcher = this.#shell(this.lines.watch);
    this.seen = 0;
    await until('it watches', () => this.watcher.output.includes('Watching'), 60_000);
    const { SECONDKEY_URL, SECONDKEY_TOKEN } = this.saved('gate/env');
    this.admin = new Client(SECONDKEY_URL, 'admin', SECONDKEY_TOKEN);
  }

  async stopWatching() {
    this.watcher?.child.kill();
    await this.watcher?.ended;
  }

  /** Waits until `secondkey watch` asks about a call that shows these words, and types the lines. */
  async answer(words, ...lines) {
    const shown = () => this.watcher.output.slice(this.seen).split(' asks to use ').at(-1);
    await until(
      `it asks about ${words}`,
      () => shown().includes(words) && shown().endsWith('s skip: '),
      90_000,
    ).catch((error) => {
      throw new Error(
        `${error.message}\n${this.watcher.output}\n${JSON.stringify(this.model.told, null, 1)}`,
      );
    });
    this.seen = this.watcher.output.length;
    for (const line of lines) {
      await sleep(600);
      this.watcher.child.stdin.write(`${line}\n`);
    }
  }

  /** Starts the host on a prompt for which the model has these steps. */
  prompt(prompt, steps, ...flags) {
    this.scripts[prompt] = steps;
    const { bin, args } = programs[this.host];
    const options = { env: this.env, cwd: this.project, stdio: ['ignore', 'pipe', 'pipe'], timeout: 200_000 };
    return start(bin, [...args(prompt, this.home), ...flags], options);
  }

  /** The same in the host's full-screen interface, which stays until it is killed. */
  converse(prompt, steps) {
    this.scripts[prompt] = steps;
    const { bin, args } = programs[this.host];
    const line = shellLine(bin, ...args(prompt, this.home)).replace('--prompt=', '--prompt-interactive=');
    const options = { env: { ...this.env, TERM: 'xterm' }, cwd: this.project, timeout: 200_000 };
    return start('script', ['-qc', `stty cols 120 rows 40; exec ${line}`, '/dev/null'], options);
  }

  /** Ends every remembered approval, which would outlast the session. */
  async forget() {
    const { body } = await this.admin.send('GET', '/v1/remembered');
    for (const { id } of body.items) await this.admin.send('DELETE', `/v1/remembered/${id}`);
  }

  /** Those of the latest session, oldest first. */
  async actions() {
    const { items } = await this.admin.list('?limit=200');
    return items.filter(({ context }) => context.runId === items[0].context.runId).toReversed();
  }
}
