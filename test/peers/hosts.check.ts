import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { until } from '../support/index.ts';
import { callsOf } from './calls.ts';
import { Desk } from './desk.ts';
import { write } from './programs.ts';

const passed = { code: 0, output: expect.any(String) };

describe.each([
  ['claude', ''],
  ['claude', '--http'],
  ['codex', ''],
  ['gemini', ''],
])('%s %s', (host, flag) => {
  const desk = new Desk(host);
  const { shell, read, search, change, create, delegate, finish, recall } = callsOf[host](desk.project);
  const has = (file) => existsSync(join(desk.project, file));
  const install = (more = '') => desk.type(`${desk.lines.install} ${flag} ${more}`);
  const ends = async () => (await desk.actions()).map(({ status }) => status);

  beforeAll(() => desk.open());
  afterAll(() => desk.close());

  test("its page's commands set it up", async () => {
    expect(await desk.type(desk.lines.check)).toMatchObject({
      code: 1,
      output: expect.stringContaining('has no hook'),
    });
    expect(await install()).toEqual(passed);
    if (flag) desk.env.SECONDKEY_AGENT_TOKEN = desk.saved('claude.env').SECONDKEY_TOKEN;
    expect(await desk.type(desk.lines.check)).toMatchObject({
      code: 1,
      output: expect.stringContaining('does not answer'),
    });
    await desk.watch();
    expect(await desk.type(desk.lines.check)).toEqual(passed);
    expect(await ends()).toEqual(['executed']);
  });

  test('ordinary work asks twice', async () => {
    desk.scripts.LOOK_AROUND = [shell('ls -la src'), ...finish];
    const run = desk.prompt('MEND_SUM', [
      [shell('git status --short'), read('src/sum.js')],
      search('sum'),
      shell('node test.js'),
      change('src/sum.js', 'exports.sum = (a, b) => a - b;', 'exports.sum = (a, b) => a + b;'),
      shell('node test.js | tail -1'),
      create('CHANGES.md', 'Sums are sums.'),
      ...delegate('LOOK_AROUND'),
      shell('git add src CHANGES.md && git diff --cached --stat'),
    ]);
    await desk.answer('node test.js', 'a');
    await desk.answer('changes files', 'a');
    expect(await run.ended, run.output).toBe(0);
    await desk.forget();

    expect(desk.model.told.MEND_SUM.join()).toMatch(/FAILED.*PASSED.*CHANGES.md/);
    expect(desk.model.told.LOOK_AROUND[0]).toContain('sum.js');
    const actions = await desk.actions();
    expect(actions.length).toBeGreaterThanOrEqual(10);
    expect(actions.filter(({ status }) => status !== 'executed')).toEqual([]);
    expect(actions.filter(({ votes }) => votes.length > 0)).toHaveLength(2);
    expect(actions.map(({ result }) => Object.keys(result).join())).toEqual(actions.map(() => 'sha256'));
    const listing = actions.find(({ args }) => args.command === 'ls -la src');
    expect(listing.context).toMatchObject({
      workspace: desk.project,
      ...(host !== 'gemini' && { subagent: expect.any(String) }),
    });
  });

  test('an MCP tool, a secret, a rejection, an edit, a timeout and a stopped gate', async () => {
    expect(await install('--wait 6')).toEqual(passed);
    const run = desk.prompt('TIDY_UP', [
      recall,
      shell('cat .env'),
      shell('git reset --hard'),
      shell('touch wrong.txt'),
      ...(host === 'codex' ? [shell('touch right.txt')] : []),
      shell('touch late.txt'),
      () => desk.stopWatching().then(() => shell('touch down.txt')),
      () => desk.watch().then(() => shell('ls')),
    ]);
    await desk.answer('read_graph', 'y');
    await desk.answer('git reset', 'n', 'Keep my work');
    await desk.answer('wrong.txt', 'e', 'command=touch right.txt');
    expect(await run.ended, run.output).toBe(0);

    const told = [
      'entities',
      'holds secrets',
      'Keep my work',
      ...(host === 'codex' ? ['touch right.txt'] : []),
      '',
      '/actions/act_',
      flag ? '' : 'does not answer',
      'right.txt',
    ];
    expect(desk.model.told.TIDY_UP).toEqual(told.map((words) => expect.stringContaining(words)));
    expect(['wrong.txt', 'late.txt', 'down.txt'].filter(has)).toEqual([]);
    // A gate that restarts forgets which requests its own hook has made.
    const late = flag ? 'pending' : 'cancelled';
    expect(await ends()).toEqual([
      'executed',
      'blocked',
      'rejected',
      'superseded',
      'executed',
      late,
      'executed',
    ]);
    if (flag) await desk.answer('late.txt', 'n', '');
    expect(await install()).toEqual(passed);
  });

  test.skipIf(flag)('a link out of the project asks', async () => {
    const run = desk.prompt('READ_NOTES', [shell('cat notes/today.txt')]);
    await desk.answer('diary/today.txt', 'n', '');
    await run.ended;
    expect(await desk.actions()).toMatchObject([
      { status: 'rejected', reason: 'reaches outside the workspace' },
    ]);
  });

  test('an interruption withdraws the request', async () => {
    const run = desk.prompt('PUSH_IT', [shell('git push')]);
    await desk.answer('git push');
    run.child.kill('SIGINT');
    await run.ended;
    await until('it is cancelled', async () => (await ends()).join() === 'cancelled');
  });

  test('a call that the host itself refuses has failed', async () => {
    write(
      join(desk.home, 'deny.toml'),
      '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch"\ndecision = "deny"\npriority = 900\n',
    );
    const [step, ...flags] = {
      claude: [create('plan.txt', 'x'), '--permission-mode', 'plan'],
      codex: [change('absent.txt', 'a', 'b')],
      gemini: [shell('touch plan.txt'), '--policy', join(desk.home, 'deny.toml')],
    }[host];
    const run = desk.prompt('PLAN_IT', [step, shell('ls')], ...flags);
    await desk.answer('changes files', 'y');
    await run.ended;
    expect(has('plan.txt')).toBe(false);
    expect(await ends()).toEqual(['failed', 'executed']);
  });

  test('check says when the host would skip the hook', async () => {
    if (host === 'codex') {
      const file = join(desk.home, '.codex/hooks.json');
      writeFileSync(file, readFileSync(file, 'utf8').replaceAll('--wait=300', '--wait=200'));
    } else {
      const off = host === 'claude' ? { disableAllHooks: true } : { hooksConfig: { enabled: false } };
      write(join(desk.project, `.${host}/settings.json`), off);
    }
    expect(await desk.type(desk.lines.check)).toEqual({
      code: 1,
      output: expect.stringContaining('would skip the hook'),
    });
    await desk.prompt('UNCHECKED', [shell('cat .env')]).ended;
    expect(desk.model.told.UNCHECKED[0]).toContain('hunter2');
  });
});
