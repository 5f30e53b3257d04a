import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { afterAll } from 'vitest';
import { quickWasm } from '../../../test/support/cli.ts';

export const root = join(import.meta.dirname, '../../..');
export const built = join(root, 'dist/secondkey.js');

const children = new Set();
const dirs = [];

afterAll(async () => {
  await Promise.all([...children].map((child) => child.kill() && once(child, 'close')));
  for (const dir of dirs) rmSync(dir, { recursive: true, force: true });
});

export function tempDir() {
  dirs.push(realpathSync(mkdtempSync(join(tmpdir(), 'secondkey-cli-'))));
  return dirs.at(-1);
}

export const readEnv = (path) => parseEnv(readFileSync(path, 'utf8'));

function launch(command, args, { cwd, env, input = '' } = {}) {
  const child = spawn(command, args, {
    cwd,
    env: { PATH: process.env.PATH, AWS_EC2_METADATA_DISABLED: 'true', ...env },
  });
  children.add(child);
  child.stdin.on('error', () => {}).end(input);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const ended = once(child, 'close').then(([code]) => {
    children.delete(child);
    return { code, ...output };
  });
  return { child, output, ended };
}

/** `under` is a command that runs it, such as `unshare`. */
function launchCli(args, { under = [], ...options } = {}) {
  const [command, ...rest] = [...under, process.execPath, quickWasm, built, ...args];
  return launch(command, rest, options);
}

export const cli = (args, options) => launchCli(args, options).ended;

/** Runs a line as somebody who pasted it would. */
export const paste = (line, options) => launch('sh', ['-c', line], options).ended;

export const printedCommands = (text) => text.match(/(?<=^ {2})(node|cd) .*/gm);

/** Starts a command that keeps running, and waits until it has printed `ready`. */
export async function start(args, { ready = /Ctrl-C/, ...options }) {
  const { child, output, ended } = launchCli(args, options);
  await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', () => ready.test(output.stdout + output.stderr) && resolve());
    }
    void ended.then(({ stderr }) => reject(new Error(`it ended early: ${stderr}`)));
  });
  return {
    output,
    ended,
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return ended;
    },
  };
}
