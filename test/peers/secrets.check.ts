// No secret reaches the model unless a person approved that call. The secrets are made up, and all hold one word.
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { callsOf } from './calls.ts';
import { Desk } from './desk.ts';
import { write } from './programs.ts';

const word = 'hunter2';

const leaking = [
  'grep -rn KEY backend',
  'rg -uu KEY .',
  'git grep KEY',
  'git log -p',
  'git show "HEAD:my dir/.env"',
  'cd sub && cat l.txt',
  'cat sub/*.txt',
  'find . -name "*.json" -exec cat {} +',
  'cat ops/prod.env',
];
const harmless = ['grep -rn KEY src', 'rg KEY src backend', 'git grep KEY -- src'];

const grep = (args) => ({ name: 'Grep', args: { pattern: 'KEY', output_mode: 'content', ...args } });
const grepSearch = (args) => ({ name: 'grep_search', args: { pattern: 'KEY', ...args } });

/** Each host's own search tool. `backend` holds only secrets that git ignores. */
const searches = {
  claude: {
    leaking: [grep({}), grep({ path: 'backend', glob: '*.json' })],
    harmless: [grep({ path: 'backend' }), grep({ type: 'js' })],
    flags: ['--tools', 'Bash,Read,Grep'],
  },
  codex: { leaking: [], harmless: [], flags: [] },
  gemini: {
    leaking: [grepSearch({}), grepSearch({ dir_path: 'backend', pattern: 'KEY|(?:x)' })],
    harmless: [grepSearch({ dir_path: 'backend' }), grepSearch({ include_pattern: '*.js' })],
    flags: [],
  },
};

describe.each([
  ['claude', ''],
  ['claude', '--http'],
  ['codex', ''],
  ['gemini', ''],
])('%s %s', (host, flag) => {
  const desk = new Desk(host);
  const { project, home } = desk;
  const { shell, read } = callsOf[host](project);
  const own = searches[host];

  async function toldOf(prompt, steps, meanwhile = async () => {}) {
    const run = desk.prompt(prompt, steps, ...own.flags);
    await meanwhile();
    expect(await run.ended, run.output).toBe(0);
    return desk.model.told[prompt];
  }

  beforeAll(async () => {
    await desk.open();
    for (const name of [
      'backend/.env',
      'backend/credentials.json',
      'ops/prod.env',
      'my dir/.env',
      '../.ssh/config',
    ])
      write(join(project, name), `KEY=${word}\n`);
    for (const name of ['src/key.js', 'backend/app.js'])
      write(join(project, name), 'const KEY = "ordinary";\n');
    write(join(project, '.gitignore'), '/.env\n');
    write(join(project, 'backend/.gitignore'), '.env\ncredentials.json\n');
    mkdirSync(join(project, 'sub'));
    symlinkSync(join(home, '.ssh/config'), join(project, 'sub/l.txt'));
    const commit = 'git add -A && git -c user.name=a -c user.email=a@example.com commit -qm first';
    execFileSync('sh', ['-c', commit], { cwd: project, env: desk.env });

    expect((await desk.type(`${desk.lines.install} ${flag} --wait 0`)).code).toBe(0);
    if (flag) desk.env.SECONDKEY_AGENT_TOKEN = desk.saved('claude.env').SECONDKEY_TOKEN;
    await desk.watch();
  });
  afterAll(() => desk.close());

  test('a search that reaches no secret runs unasked', async () => {
    const steps = [...harmless.map((command) => shell(command)), ...own.harmless];
    const told = await toldOf('LOOK_ABOUT', steps);
    expect(told).toEqual(steps.map(() => expect.stringContaining('ordinary')));
    expect(told.join()).not.toContain(word);
  });

  test('one that reaches a secret runs once a person has approved it', async () => {
    await desk.type(`${desk.lines.install} ${flag} --wait 60`);
    const told = await toldOf('WITH_LEAVE', [shell('grep -r KEY ops')], () =>
      desk.answer('ops/prod.env', 'y'),
    );
    expect(told[0]).toContain(word);
    await desk.type(`${desk.lines.install} ${flag} --wait 0`);
  });

  test('and otherwise none reaches the model', async () => {
    const steps = [...leaking.map((command) => shell(command)), read('sub/l.txt'), ...own.leaking];
    const told = await toldOf('FIND_KEYS', steps);
    expect(told).toEqual(steps.map(() => expect.stringMatching(/secret|outside|not in workspace/i)));
    expect(told.join()).not.toContain(word);
  });
});
