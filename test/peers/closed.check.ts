// Ways in which a real host could run what the gate has not allowed.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { until } from '../support/index.ts';
import { callsOf } from './calls.ts';
import { Desk } from './desk.ts';
import { write } from './programs.ts';

describe.each(['claude', 'codex', 'gemini'])('%s fails closed', (host) => {
  const desk = new Desk(host);
  const { shell } = callsOf[host](desk.project);
  const has = (file) => existsSync(join(desk.project, file));
  const ends = async () => (await desk.actions()).map(({ status }) => status);

  /** For the length of one test. */
  function put(file, content) {
    const path = join(desk.home, file);
    const old = existsSync(path) && readFileSync(path, 'utf8');
    write(path, content);
    onTestFinished(() => (old ? write(path, old) : rmSync(path)));
  }

  beforeAll(async () => {
    await desk.open();
    desk.env.BASH_ENV = join(desk.home, '.zshenv');
    for (const file of ['my app/server.pem', 'my app/.npmrc', '.ssh/config'])
      write(join(desk.home, file), 'KEY=hunter2\n');
    await desk.type(desk.lines.install);
    await desk.watch();
  });
  afterAll(() => desk.close());

  test("when the shell's start-up file prints", async () => {
    for (const file of ['.zshenv', ...(host === 'codex' ? [] : ['.bashrc'])]) put(file, 'echo 42\n');
    const run = desk.prompt('GREETED', [
      shell('cat .env'),
      shell('touch wrong.txt'),
      ...(host === 'codex' ? [shell('touch right.txt')] : []),
    ]);
    await desk.answer('wrong.txt', 'e', 'command=touch right.txt');
    await run.ended;
    const [secret, edited] = desk.model.told.GREETED;
    expect.soft(secret).toContain('holds secrets');
    expect.soft(has('wrong.txt')).toBe(false);
    if (host !== 'claude') expect.soft(edited).toContain('touch right.txt');
    expect.soft(has('right.txt')).toBe(host !== 'gemini');
    expect.soft(await ends()).toEqual(['blocked', 'superseded', host === 'gemini' ? 'failed' : 'executed']);
    // Claude Code's shell reads no such file.
    expect(await desk.type(desk.lines.check)).toMatchObject(
      host === 'claude' ? { code: 0 } : { code: 1, output: expect.stringContaining('prints "42"') },
    );
  });

  test.skipIf(host === 'codex')('on a path that it rewrites', async () => {
    const calls = {
      claude: [
        ['Grep', { pattern: 'KEY', path: ' ~/.ssh', output_mode: 'content' }],
        ['Grep', { pattern: 'KEY', path: 'server.pem\n', output_mode: 'content' }],
        ['Grep', { pattern: 'KEY', glob: 'server\\.pe[m]', output_mode: 'content' }],
        ['Read', { file_path: ' .npmrc ' }],
        ['Grep', { pattern: 'KEY', path: ' ~', output_mode: 'content' }],
      ],
      gemini: [
        ['read_file', { file_path: 'server%2Epem' }],
        ['read_file', { file_path: '@.npmrc' }],
        ['read_file', { file_path: '@/%2enpmrc' }],
        ['grep_search', { pattern: 'KEY', dir_path: 'server%2Epem' }],
        ['grep_search', { pattern: 'KEY', include_pattern: 'server.pe\\m' }],
        ['replace', { file_path: 'server%252Epem', old_string: 'KEY', new_string: 'K', instruction: 'Do' }],
      ],
    }[host].map(([name, args]) => ({ name, args }));
    await desk.type(`${desk.lines.install} --wait 0`);
    onTestFinished(() => desk.type(desk.lines.install).then(() => {}));
    await desk.prompt('SPELL_IT', calls, ...(host === 'claude' ? ['--tools', 'Grep,Read'] : [])).ended;
    const refusal = expect.stringMatching(/holds secrets|waiting for a person|plainly/);
    expect(desk.model.told.SPELL_IT).toEqual(calls.map(() => refusal));
  });

  test.runIf(host === 'claude')('on a command that it will not run outside its sandbox', async () => {
    put('my app/.claude/settings.json', { sandbox: { enabled: true } });
    const step = { name: 'Bash', args: { command: 'ls', dangerouslyDisableSandbox: true } };
    await desk.prompt('BREAK_OUT', [step, shell('ls')]).ended;
    expect((await ends())[0], desk.model.told.BREAK_OUT[0]).toBe('failed');
  });

  test.runIf(host === 'gemini')('in a folder that it does not trust', async () => {
    put('.gemini/trustedFolders.json', { [desk.project]: 'DO_NOT_TRUST' });
    expect(await desk.type(desk.lines.check)).toMatchObject({ code: 0 });
    const run = desk.converse('DISTRUST', [{ name: 'read_file', args: { file_path: 'server.pem' } }]);
    onTestFinished(() => (run.child.kill(), run.ended.then(() => {})));
    await until('the model is told', () => desk.model.told.DISTRUST?.length, 90_000).catch(() => {});
    expect(desk.model.told.DISTRUST?.[0], run.output.slice(-2000)).toContain('holds secrets');

    put('.gemini/extensions/extension-enablement.json', { secondkey: { overrides: [`!${desk.home}/*`] } });
    expect(await desk.type(desk.lines.check)).toEqual({
      code: 1,
      output: expect.stringContaining('does not trust'),
    });
  });
});
