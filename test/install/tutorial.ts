import { exec, execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { until } from '../support/until.ts';

/**
 * Does what docs/tutorial.md says, as it is written, from the clone onwards. A comment after a command is how its
 * output starts.
 */
export async function followTutorial(clone: string, home: string, env): Promise<void> {
  const page = readFileSync(join(clone, 'docs/tutorial.md'), 'utf8');
  const values = new Map([
    ['/path/to/clone', clone],
    ['~', home],
  ]);
  const project = join(home, 'billing-agent');
  let cwd = clone;
  let gate;
  async function stopGate() {
    if (gate?.exitCode !== null || gate.signalCode) return;
    process.kill(-gate.pid, 'SIGINT');
    await once(gate, 'close');
  }

  async function type(line) {
    const [typed, expected = ''] = line.split(' # ');
    const command = [...values].reduce((text, [name, value]) => text.replaceAll(name, value), typed);
    if (command.endsWith(' dev')) {
      gate = spawn('sh', ['-c', command], { cwd, env, detached: true });
      let printed = '';
      gate.stdout.on('data', (text) => (printed += text));
      await until('the gate is ready', () => printed.includes('Ctrl-C'), 120_000);
      return;
    }
    const { error, stdout } = await new Promise((resolve) =>
      exec(command, { cwd, env }, (error, stdout) => resolve({ error, stdout })),
    );
    expect([error?.code ?? 0, stdout.slice(0, expected.length)], `${command}\n${stdout}${error}`).toEqual([
      Number(expected === 'Tampered'),
      expected,
    ]);
    if (command.includes('&& cd')) cwd = project;
    const token = /sk2_\S+/.exec(stdout)?.[0];
    if (token) values.set(command.includes('--kind agent') ? 'AGENT_TOKEN' : 'REVIEWER_TOKEN', token);
    if (expected === 'pending') values.set('ACTION_ID', /act_\w+/.exec(stdout)[0]);
  }

  try {
    for (const [, prose, language, block] of page.matchAll(/(.*?)```(\w+)\n(.*?)```/gs)) {
      if (prose.includes('Stop the gate')) await stopGate();
      if (language === 'sh') for (const line of block.trim().split('\n')) await type(line);
      else writeFileSync(join(cwd, /Save this as `(.*?)`/.exec(prose)[1]), block);
    }
  } finally {
    await stopGate();
  }
  expect(readFileSync(join(project, 'ledger.txt'), 'utf8')).toBe('acme 5\nacme 50\n');
  expect(
    String(execSync('git init -q && git status --short --untracked-files .secondkey', { cwd, env })),
  ).toBe('');
}
