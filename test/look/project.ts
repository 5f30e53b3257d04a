// A scratch project with made-up secrets, and the shipped policy's verdict on a call there once the hook has looked.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { loadPolicy, planLook } from '@secondkey/policy-file';
import { Context } from '@secondkey/protocol';
import { lookAt, memoryStore, Notes, noteMade } from '@secondkey/sdk/internal';
import { evaluate, payload } from '../../packages/policy-file/test/support.ts';

export const policy = loadPolicy(join(import.meta.dirname, '../../examples/coding-agents.yaml'));

export class Project {
  home = realpathSync(mkdtempSync(join(tmpdir(), 'look-')));
  workspace = join(this.home, 'app');
  env = { PATH: process.env.PATH, HOME: this.home, GIT_CONFIG_NOSYSTEM: '1', LC_ALL: 'C' };
  notes = new Notes(memoryStore());
  store = memoryStore();

  /** A content that starts with `->` makes a link. */
  constructor(files) {
    mkdirSync(this.workspace);
    this.write(files);
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      const path = join(this.workspace, name);
      mkdirSync(dirname(path), { recursive: true });
      if (content.startsWith('->')) symlinkSync(content.slice(2), path);
      else writeFileSync(path, content);
    }
  }

  /** Gives what a command prints, however it ends. */
  run(command) {
    const options = { cwd: this.workspace, env: this.env, stdio: ['ignore', 'pipe', 'ignore'] };
    return String(execFileSync('bash', ['-c', `${command}\ntrue`], options));
  }

  commit(add = 'add -A') {
    this.run(`git init -q; git ${add}; git -c user.name=a -c user.email=a@example.com commit -qm change`);
  }

  async judge(call, given = {}, ms?) {
    const [tool, args] = typeof call === 'string' ? ['Bash', { command: call }] : call;
    const base = { workspace: this.workspace, home: this.home, runId: 'run', ...given };
    const look = planLook(policy, { tool, args, context: base, agent: 'agent' });
    const seen = await lookAt(look, base, { notes: this.notes, store: () => this.store }, ms);
    const context = Context.parse({ ...base, ...seen });
    const evaluation = evaluate(policy, payload(tool, args, context), null, {});
    noteMade(look, this.notes);
    const { verdict, asks, code, reason } = evaluation;
    if (code === 'condition_error') throw new Error(reason);
    const outcome = verdict === 'ask' && asks.every(({ remember }) => remember) ? 'once' : verdict;
    return { ...evaluation, context, outcome };
  }

  remove() {
    rmSync(this.home, { recursive: true, force: true });
  }
}
