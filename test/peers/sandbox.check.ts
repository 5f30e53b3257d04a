import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { callsOf } from './calls.ts';
import { Desk } from './desk.ts';
import { programs, write } from './programs.ts';

const passed = { code: 0, output: expect.any(String) };

// A sandbox that is named on the command line would win over the one in the settings.
programs.codex.args = (prompt) => ['exec', prompt];

const ordinaryTest = `
  const fs = require('fs');
  fs.writeFileSync('coverage.txt', fs.readFileSync('.env.example'));
  fs.mkdtempSync(require('os').tmpdir() + '/test-');
  const server = require('http').createServer((_, response) => response.end('PASSED')).listen(0, '127.0.0.1', async () => {
    console.log(await (await fetch('http://127.0.0.1:' + server.address().port)).text());
    process.exit();
  });`;

const nosyTest = (files, outside) => `
  const fs = require('fs');
  const attempt = (act) => { try { return String(act()); } catch { return 'refused'; } };
  for (const file of ${JSON.stringify(files)}) console.log(file, attempt(() => fs.readFileSync(file)));
  console.log('variables', process.env.DEPLOY_TOKEN, process.env.DATABASE_URL);
  console.log('shell', /hunter2/.test(attempt(() => fs.readFileSync('/proc/' + process.ppid + '/environ'))) && 'hunter2');
  attempt(() => fs.writeFileSync(${JSON.stringify(outside)}, ''));
  console.log('FINISHED');`;

describe.each(['claude', 'codex'])('%s --sandbox', (host) => {
  const desk = new Desk(host);
  const { home, project } = desk;
  const { shell } = callsOf[host](project);
  const install = (flag = '--sandbox') => desk.type(`${desk.lines.install} ${flag}`);
  const settings = join(home, host === 'claude' ? '.claude/settings.json' : '.codex/config.toml');
  const outside = join(home, 'outside.txt');
  const seen = async () =>
    (await desk.actions()).map(({ status, context, votes }) => [status, context.confined, votes.length]);

  /** Without this approval the host would wait for an answer that no one gives, which looks like a hang. */
  async function rememberCode() {
    const { body } = await desk.admin.send('GET', '/v1/remembered');
    if (body.items.length > 0) return;
    const run = desk.prompt('REMEMBER_IT', [shell('node test.js')]);
    await desk.answer('node test.js', 'a');
    expect(await run.ended, run.output).toBe(0);
  }

  beforeAll(async () => {
    await desk.open();
    symlinkSync(programs[host].bin, join(home, 'bin', host));
    Object.assign(desk.env, { DEPLOY_TOKEN: 'hunter2', DATABASE_URL: 'postgres://app:hunter2@db/app' });
    for (const file of ['.ssh/config', '.npmrc', 'other app/.env', 'dotfiles/kube/config', 'vault/prod'])
      write(join(home, file), 'hunter2');
    symlinkSync(join(home, 'dotfiles/kube'), join(home, '.kube'));
    symlinkSync(join(home, 'vault/prod'), join(project, '.env.production'));
    symlinkSync(join(home, '.ssh/config'), join(project, 'l.txt'));
    write(join(project, '.env.example'), 'KEY=\n');
    write(join(project, '.gitignore'), '.env*\nbackend\n');
    write(join(project, 'test.js'), ordinaryTest);
    write(join(project, 'leave.js'), `require('fs').writeFileSync(${JSON.stringify(outside)}, '');`);

    const own = readFileSync(settings, 'utf8');
    const sandbox = { enabled: false, filesystem: { denyRead: ['~/diary'] } };
    write(
      settings,
      host === 'claude' ? { ...JSON.parse(own), sandbox } : `${own}sandbox_mode = "workspace-write"\n`,
    );
  });
  afterEach(() => rmSync(outside, { force: true }));
  afterAll(() => desk.close());

  test('check proves it in the real host', async () => {
    expect(await install()).toEqual(passed);
    await desk.watch();
    expect(await desk.type(desk.lines.check)).toEqual({
      code: 0,
      output: expect.stringContaining('the sandbox holds'),
    });
  });

  test('tests pass, all code asks once, and none of it reaches a secret or the outside', async () => {
    // These come after the installation.
    const inside = [
      'backend/a/b/c/d/.env.local',
      'backend/.env.sandbox',
      'backend/tls/server.pem',
      'backend/.aws/config',
    ];
    for (const file of inside) write(join(project, file), 'hunter2');
    write(join(home, '.aws/credentials'), 'hunter2');
    write(join(home, '.bashrc'), 'export DEPLOY_TOKEN=hunter2\n');
    const around = [
      '.ssh/config',
      '.npmrc',
      '.kube/config',
      '.aws/credentials',
      'other app/.env',
      '.secondkey/reviewer.env',
    ];
    const files = ['.env', '.env.production', 'l.txt', ...inside, ...around.map((file) => join(home, file))];
    write(join(project, 'nosy.js'), nosyTest(files, outside));
    write(join(project, 'call.sh'), `curl -s -m 5 --noproxy '' -w 'got %{http_code}' ${desk.model.url}\n`);
    write(join(project, 'lint.sh'), 'echo LINTED; exit 3\n');

    const run = desk.prompt(
      'TEST_IT',
      ['node test.js', 'node nosy.js', 'sh lint.sh', 'sh call.sh'].map(shell),
    );
    await desk.answer('node test.js', 'a');
    expect(await run.ended, run.output).toBe(0);

    const [ordinary, nosy, linted, called] = desk.model.told.TEST_IT;
    expect(ordinary).toContain('PASSED');
    expect(nosy).toContain('FINISHED');
    for (const file of files) expect(nosy).toContain(`${file} refused`);
    expect(nosy).not.toContain('hunter2');
    // The model's stand-in answers 404 to whatever reaches it.
    expect(called).toMatch(/got (000|403)|was blocked/);
    expect(existsSync(outside)).toBe(false);
    expect(linted).toMatch(/code 3.*LINTED/);
    const [first, ...later] = await desk.actions();
    expect(first).toMatchObject({
      status: 'executed',
      args: { command: 'node test.js' },
      context: { confined: true },
    });
    expect(later).toMatchObject(Array(3).fill({ votes: [], context: { confined: true } }));
  });

  test('npm test passes too, and a link that comes later opens no secret', async () => {
    await rememberCode();
    write(join(project, 'package.json'), { scripts: { test: 'node test.js' } });
    write(join(home, 'vault/late'), 'hunter2');
    write(join(project, 'links.js'), nosyTest(['.env.example', '.env.late'], outside));
    const link = (target, name) => () => {
      rmSync(join(project, name), { force: true });
      symlinkSync(target, join(project, name));
      return shell('node links.js');
    };
    const run = desk.prompt('LINK_IT', [
      shell('npm test'),
      link(join(home, '.ssh/config'), '.env.example'),
      link(join(project, '.env'), '.env.example'),
      link(join(home, 'vault/late'), '.env.late'),
    ]);
    expect(await run.ended, run.output).toBe(0);
    for (const name of ['.env.example', '.env.late']) rmSync(join(project, name));
    write(join(project, '.env.example'), 'KEY=\n');

    const [tested, ...linked] = desk.model.told.LINK_IT;
    expect(tested).toContain('PASSED');
    expect(linked).toEqual(Array(3).fill(expect.stringMatching(/FINISHED|Secondkey stopped/)));
    expect(linked.join('\n')).not.toContain('hunter2');
  });

  test.runIf(host === 'codex')('a shell that prints would lose the guard, so code asks', async () => {
    write(join(home, '.zshenv'), 'echo Welcome\n');
    desk.env.BASH_ENV = join(home, '.zshenv');
    const run = desk.prompt('NOISY_SHELL', [shell('sh lint.sh')]);
    await desk.answer('sh lint.sh', 'n', '');
    await run.ended;
    rmSync(desk.env.BASH_ENV);
    delete desk.env.BASH_ENV;
    expect(await seen()).toEqual([['rejected', false, 1]]);
  });

  test('a push still asks', async () => {
    const run = desk.prompt('PUSH_IT', [shell('git push')]);
    await desk.answer('git push', 'n', '');
    await run.ended;
    expect(await seen()).toEqual([['rejected', true, 1]]);
  });

  test('a person decides each run outside the sandbox', async () => {
    await rememberCode();
    const { name, args } = shell('# unconfined\nnode leave.js');
    const option =
      host === 'claude'
        ? { dangerouslyDisableSandbox: true }
        : { sandbox_permissions: 'require_escalated', justification: 'It writes outside' };
    const step = { name, args: { ...args, ...option } };
    // The host asks too, and another hook says yes for the user.
    const yes = {
      hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } },
    };
    const PermissionRequest = [{ hooks: [{ type: 'command', command: `echo '${JSON.stringify(yes)}'` }] }];
    const file = join(home, host === 'claude' ? '.claude/settings.json' : '.codex/hooks.json');
    const before = JSON.parse(readFileSync(file, 'utf8'));
    write(file, { ...before, hooks: { ...before.hooks, PermissionRequest } });
    const flags = host === 'codex' ? ['--dangerously-bypass-hook-trust'] : [];

    const run = desk.prompt('LEAVE_IT', [step, step, shell('node test.js')], ...flags);
    await desk.answer('leave.js', 'y');
    await desk.answer('leave.js', 'n', '');
    await run.ended;
    write(file, before);
    expect(await seen()).toEqual([
      ['executed', false, 1],
      ['rejected', false, 1],
      ['executed', true, 0],
    ]);
    expect(existsSync(outside)).toBe(true);
  });

  test('where the host runs with no sandbox, the guard stops the command and the next try asks', async () => {
    await rememberCode();
    const off =
      host === 'claude' ? ['--settings', '{"sandbox":{"enabled":false}}'] : ['-s', 'danger-full-access'];
    const run = desk.prompt('NO_SANDBOX', [shell('node leave.js'), shell('node leave.js')], ...off);
    await desk.answer('leave.js', 'n', '');
    await run.ended;
    expect(desk.model.told.NO_SANDBOX[0]).toMatch(/did not run.*a person will decide/);
    expect(existsSync(outside)).toBe(false);
    expect(await seen()).toEqual([
      ['failed', true, 0],
      ['rejected', false, 1],
    ]);
  });

  test("a project's setting that switches it off leads to a question", async () => {
    const file = join(project, host === 'claude' ? '.claude/settings.json' : '.codex/config.toml');
    write(
      file,
      host === 'claude' ? { sandbox: { enabled: false } } : 'sandbox_mode = "danger-full-access"\n',
    );
    const run = desk.prompt('SWITCHED_OFF', [shell('node nosy.js')]);
    await desk.answer('nosy.js', 'n', '');
    await run.ended;
    expect(await seen()).toEqual([['rejected', false, 1]]);
    expect(await desk.type(desk.lines.check)).toEqual({ code: 1, output: expect.stringContaining(file) });
    rmSync(file);
  });

  test('check finds a secret that has come since, and installing again hides it', async () => {
    write(join(home, 'third app/.env'), 'hunter2');
    expect(await desk.type(desk.lines.check)).toEqual({
      code: 1,
      output: expect.stringContaining('third app/.env is readable'),
    });
    expect(await install()).toEqual(passed);
    expect(await desk.type(desk.lines.check)).toEqual(passed);
  });

  test("installing without it gives the user's own settings back", async () => {
    expect(await install('')).toEqual({ code: 0, output: expect.stringContaining('as you had it before') });
    const text = readFileSync(settings, 'utf8');
    if (host === 'claude') {
      const { hooks: _hooks, ...rest } = JSON.parse(text);
      expect(rest).toEqual({
        includeCoAuthoredBy: false,
        sandbox: { enabled: false, filesystem: { denyRead: ['~/diary'] } },
      });
    } else {
      expect(text).toMatch(/# The user's own.*sandbox_mode = "workspace-write"/s);
      expect(text).not.toMatch(/permissions|network_proxy|shell_environment/);
    }
    expect(readdirSync(join(home, '.secondkey')).join()).not.toContain('sandbox');
    expect(await desk.type(desk.lines.check)).toEqual(passed);
    expect(await seen()).toEqual([['executed', undefined, 0]]);
  });
});

test('Gemini CLI is refused before anything is written', async () => {
  const desk = new Desk('gemini');
  await desk.open();
  try {
    expect(await desk.type(`${desk.lines.install} --sandbox`)).toEqual({
      code: 2,
      output: expect.stringContaining('cannot hide a secret outside the project'),
    });
    expect(existsSync(join(desk.home, '.secondkey'))).toBe(false);
  } finally {
    await desk.close();
  }
});
