import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { eventFor, shell } from './host.ts';
import { bash, envOf, gate, pending, root, settingsFor } from './fixture.ts';

const hookLines = ['secondkey-hook.cjs', 'secondkey.js hook'].map(
  (entry) => `'${process.execPath}' '${root}'/dist/${entry}`,
);

describe.concurrent.each(hookLines)('%s exits 2', (hookLine) => {
  const event = JSON.stringify(eventFor('PreToolUse', bash('ls')));
  const start = (flags = '', options = {}) =>
    shell(`exec ${hookLine} --state-dir notes --gate-timeout 20 ${flags}`, {
      cwd: gate.dir,
      env: envOf(),
      ...options,
    });
  const blocked = (words) => ({
    code: 2,
    stdout: expect.not.stringContaining('{'),
    stderr: expect.stringContaining(words),
  });

  test('on input that never ends', async () => {
    expect(await start().ended).toEqual(blocked('did not end'));
  });

  test.each([
    ['an unknown flag', '--wiat 5', event, 'nknown option'],
    ['a bad wait', '--wait soon', event, 'number'],
    ['a missing dotenv file', '--dotenv absent', event, 'Cannot read absent'],
    ['cut-off input', '', event.slice(0, -9), 'JSON'],
    ['another event', '', '{"hook_event_name":"Stop"}', 'hook_event_name'],
    ['too much input', '', ' '.repeat(33 * 1024 * 1024), 'over'],
  ])('on %s', async (_what, flags, input, words) => {
    const { child, ended } = start(flags);
    child.stdin.end(input);
    expect(await ended).toEqual(blocked(words));
  });

  test("without a token, even beside the dev admin's", async () => {
    const cwd = join(gate.dir, 'project');
    mkdirSync(join(cwd, '.secondkey/dev'), { recursive: true });
    writeFileSync(join(cwd, '.secondkey/dev/env'), readFileSync(join(gate.dir, 'data/env')));
    const { child, ended } = start('', { cwd, env: {} });
    child.stdin.end(event);
    expect(await ended).toEqual(blocked("an agent's SECONDKEY_TOKEN"));
  });

  test('on an uncaught exception', async () => {
    const fault = "process.on('newListener', (name) => name === 'SIGTERM' && setImmediate(() => null.x))";
    writeFileSync(join(gate.dir, 'fault.cjs'), fault);
    const { ended } = start('', { env: { ...envOf(), NODE_OPTIONS: '--require ./fault.cjs' } });
    expect(await ended).toEqual(blocked('TypeError'));
  });

  test('on a signal during the wait', async () => {
    const call = bash('make docs');
    const { child, ended } = start();
    child.stdin.end(JSON.stringify(eventFor('PreToolUse', call)));
    await pending(call);
    child.kill('SIGTERM');
    expect(await ended).toEqual(blocked('SIGTERM'));
  });

  test('when the program in the printed settings is missing', async () => {
    const [{ command, ...rest }] = (await settingsFor({ wait: 60 })).hooks.PreToolUse[0].hooks;
    expect(rest).toMatchObject({ type: 'command', timeout: 90, onFailure: 'block' });
    for (const part of [process.execPath, 'secondkey-hook.cjs'])
      expect((await shell(command.replace(part, `${part}.gone`)).ended).code).toBe(2);
  });
});
