// The verdict on a search is held against what the real program prints. Only secrets hold the word LEAK.
import { spawnSync } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describePart } from '@secondkey/console/wording';
import fc from 'fast-check';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { evaluate, payload } from '../../packages/policy-file/test/support.ts';
import { matcher } from '../../packages/sdk/src/hooks/look/globs.ts';
import { expectCheaperThan } from '../support/cost.ts';
import { Project, policy } from './project.ts';

const [secret, plain] = ['KEY=LEAK\n', 'KEY=plain\n'];
const lines = (text) => text.trim().split(/\n\s*/);
const hasRg = spawnSync('rg', ['--version']).status === 0;

function projectOf(files) {
  const project = new Project(files);
  onTestFinished(() => project.remove());
  return project;
}

const app = new Project({
  '../.ssh/config': secret,
  '../diary/today.txt': plain,
  '.gitignore': '.env\nnode_modules/\n/backend/credentials.json\n*.pem\n',
  '.env': secret,
  '.env.example': plain,
  'README.md': plain,
  'src/env.ts': plain,
  'src/credentials.py': plain,
  'src/data.json': plain,
  'backend/.env': secret,
  'backend/app.py': plain,
  'backend/credentials.json': secret,
  'backend/tls/server.pem': secret,
  'node_modules/a/test.key': secret,
  'sub/a.txt': plain,
  'sub/l.txt': '->../../.ssh/config',
  'near/l.txt': '->../.env',
  'away/notes': '->../../diary',
  'away/keys': '->../../.ssh',
});
app.commit();
afterAll(() => app.remove());

const leaking = lines(String.raw`
  grep -rn KEY backend
  grep -r KEY
  grep -r KEY . --include='*.json'
  grep -r KEY . --exclude=.env --exclude-dir=node_modules
  grep -r KEY --exclude=a --include=*.py
  grep -r KEY backend/*
  grep -R KEY sub
  grep -R KEY away
  grep -r KEY away/keys/
  grep -rl KEY backend | xargs cat
  cd backend && grep -r KEY .
  d=backend; grep -r KEY $d
  rg -uu KEY
  rg --no-ignore KEY backend
  rg -L KEY sub
  rg KEY -g '*.json'
  rg KEY -g '*' backend
  rg KEY node_modules
  rg -u -l KEY | xargs cat
  find . -type f -exec cat {} +
  find . -name '*.json' | xargs cat
  find sub -name '*.txt' -exec cat {} \;
  find . -name 'tl*' | xargs grep -r KEY
  find . -type f ! ! -path './backend/*' -exec cat {} +
  find backend -type f | xargs -I{} cat ./{}
  git ls-files | xargs cat
  cd sub && cat l.txt
  cat sub/*.txt
  cat */l.txt
  cat near/*
  cat away/*/config
  cat away/notes/../.ssh/config
  cat away/n*/../.ssh/config
  f=l; cat sub/$f.txt
  for f in sub/*; do cat "$f"; done
  cat ${Array.from({ length: 1500 }, (_, n) => `f${n}`).join(' ')} sub/l.txt
  cat backend/*.json
  diff -rN backend src
  diff -N backend src
  cp -r backend ../copy && grep -r KEY ../copy
  tar -cf - backend`);

const harmless = lines(String.raw`
  grep -rn KEY src
  grep -rn KEY missing
  grep -r KEY sub away
  grep -rl KEY .
  grep -rc KEY backend
  grep -r KEY . --include='*.py' --include='*.ts'
  grep -r KEY src --include='*.json'
  grep -r KEY . --exclude=.env --exclude='*.json' --exclude-dir={node_modules,tls}
  grep -rl KEY src | xargs cat
  rg KEY
  rg --hidden KEY .
  rg -t py -t json KEY
  rg KEY -g '*.ts'
  rg KEY -g 'src/**'
  rg -u KEY -g '!backend' -g '!node_modules'
  rg -uu -c KEY
  rg -l KEY | xargs cat
  git grep KEY
  git grep KEY HEAD
  git ls-files src | xargs cat
  git ls-files | xargs wc -l
  git diff; git diff HEAD; git show; git log -p
  find . -name '*.py' -exec grep KEY {} +
  find . -type f -name '*.json' -not -path './backend/*' | xargs cat
  find . -type f -exec grep -l KEY {} +
  cat src/*
  cat src/*.json .env.example
  diff -rq backend src
  diff -r src src`);

const runnable = (command) => hasRg || !command.startsWith('rg');

test.each(leaking.map((command) => [command.slice(0, 80), command]))('stops %s', async (_, command) => {
  if (runnable(command)) expect(app.run(command)).toContain('LEAK');
  expect(['ask', 'block']).toContain((await app.judge(command)).outcome);
});

test.each(harmless)('allows %s', async (command) => {
  expect(app.run(command)).not.toContain('LEAK');
  expect((await app.judge(command)).outcome).toBe('allow');
});

const content = { pattern: 'KEY', output_mode: 'content' };

test.each([
  ['Grep', content, 'allow'],
  ['Grep', { ...content, path: 'backend' }, 'allow'],
  ['Grep', { ...content, glob: '*.{ts,py}' }, 'allow'],
  ['Grep', { ...content, glob: '*.json' }, 'ask'],
  ['Grep', { ...content, glob: '*' }, 'ask'],
  ['Grep', { ...content, path: 'node_modules' }, 'ask'],
  ['Grep', { ...content, path: 'node_modules', type: 'js' }, 'allow'],
  ['Grep', { pattern: 'KEY', path: 'node_modules' }, 'allow'],
  ['Grep', { ...content, path: 'away/keys' }, 'block'],
  ['grep_search', { pattern: '(def|class) \\w+\\(' }, 'allow'],
  ['grep_search', { pattern: 'KEY', no_ignore: true }, 'ask'],
  ['grep_search', { pattern: 'KEY', no_ignore: true, names_only: true }, 'allow'],
  ['grep_search', { pattern: 'KEY|(?:x)' }, 'ask'],
  ['grep_search', { pattern: 'KEY|(?:x)', include_pattern: '*.py' }, 'allow'],
  ['grep_search', { pattern: '--no-exclude-standard', include_pattern: 'KEY' }, 'ask'],
  ['Read', { file_path: 'near/l.txt' }, 'block'],
])('%s %j: %s', async (tool, args, expected) => {
  expect((await app.judge([tool, args])).outcome).toBe(expected);
});

test('the reviewer is shown the secret that a search would reach', async () => {
  const { analysis } = await app.judge("grep -r KEY . --include='*.json'");
  expect(analysis.parts[0].finds).toContain(join(app.workspace, 'backend/credentials.json'));
});

test('a search at which nobody has looked asks, as does any read where the disk cannot be seen', async () => {
  const verdictOn = (command, context) =>
    evaluate(policy, payload('Bash', { command }, context), null, {}).verdict;
  const { context } = await app.judge('grep -r KEY src');
  expect(verdictOn('grep -r KEY src', context)).toBe('allow');
  for (const command of [
    'grep -r KEY backend',
    'grep -R KEY src',
    'rg KEY',
    'git grep KEY',
    'git diff',
    'cat src/*.ts',
  ])
    expect(verdictOn(command, context), command).toBe('ask');
  expect(verdictOn('cat README.md', context)).toBe('allow');
  expect(verdictOn('cat README.md', { ...context, blind: true })).toBe('ask');
});

test('a search that takes too long to look at asks', async () => {
  let now = performance.now();
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 1500));
  onTestFinished(() => clock.mockRestore());
  expect(await app.judge('rg KEY')).toMatchObject({ outcome: 'ask', context: { found: {} } });
});

test('a workspace that is itself a link keeps its name, and a folder behind a link stands for all under it', async () => {
  const workspace = join(app.home, 'linked');
  symlinkSync('app', workspace);
  const judge = (command, more?) => app.judge(command, { workspace, ...more });
  expect(await judge('cat src/*.ts README.md')).toMatchObject({ outcome: 'allow' });
  expect((await judge('cat near/l.txt')).context.links).toEqual({
    [`${workspace}/near/l.txt`]: `${workspace}/.env`,
  });
  const cwd = join(workspace, 'away/notes');
  const many = `touch ${Array.from({ length: 100 }, (_, n) => `f${n}`).join(' ')}`;
  expect((await judge(many, { cwd })).context.links).toEqual({ [cwd]: join(app.home, 'diary') });
});

test('a write through a link is judged by where it leads', async () => {
  const project = projectOf({
    'a/new.txt': '->../../.ssh/authorized_keys',
    'b/hook.txt': '->../.git/hooks/pre-commit',
  });
  expect((await project.judge('cd a && echo x > new.txt')).outcome).toBe('block');
  expect((await project.judge('echo x | tee b/*.txt')).asks.map(({ rule }) => rule)).toContain('settings');
});

describe('a secret that git tracks', () => {
  const project = new Project({ 'my dir/.env': secret, 'ops/kubeconfig': secret, 'src/a.py': plain });
  project.commit();
  project.write({ 'src/a.py': `${plain}more\n` });
  project.commit();
  project.write({ 'src/a.py': plain });
  afterAll(() => project.remove());
  const blob = project.run('git rev-parse HEAD:ops/kubeconfig').trim();

  async function agrees(command) {
    const leaks = project.run(command).includes('LEAK');
    expect((await project.judge(command)).outcome === 'allow', command).toBe(!leaks);
    return leaks;
  }

  test('is asked about just where it would be shown', async () => {
    const commands = lines(`
      git grep KEY
      git grep KEY -- src
      git grep -e KEY '*.py'
      git grep -l KEY
      git grep KEY HEAD~1
      git -C src grep KEY
      git -C ops grep KEY
      git show "HEAD:my dir/.env"
      git show HEAD:ops/kubeconfig
      git show HEAD:src/a.py
      git blame "my dir/.env"
      git show
      git show HEAD~1
      git show --stat HEAD~1
      git show ${blob}
      git show --stat ${blob}
      git cat-file -p ${blob}
      git log --oneline
      git log -p
      git log -p -1
      git log -p -n 1 --skip 1
      git log -p -- src
      git diff
      git diff HEAD~1
      git diff HEAD~1 HEAD
      git diff 4b825dc642cb6eb9a060e54bf8d69288fbee4904..HEAD`);
    const leaks = [];
    for (const command of commands) leaks.push(await agrees(command));
    expect(leaks.filter(Boolean)).toHaveLength(13);
  });

  test('and once it has changed', async () => {
    project.write({ 'ops/kubeconfig': 'LEAK again\n' });
    for (const command of ['git diff', 'cd src && git diff', 'git diff HEAD'])
      expect(await agrees(command)).toBe(true);
    for (const command of ['git diff src', 'git diff --stat', 'git diff --cached'])
      expect(await agrees(command)).toBe(false);
    project.run('git add -A');
    expect([await agrees('git diff'), await agrees('git diff --cached')]).toEqual([false, true]);
    project.run('git -c user.name=a -c user.email=a@example.com stash');
    expect(await agrees('git stash show -p')).toBe(true);
  });
});

test('the look runs nothing that a repository names', async () => {
  const project = projectOf({ '.env': secret, '.gitattributes': '* filter=x diff=x\n', 'a.txt': plain });
  project.commit();
  project.write({ '.env': 'KEY=LEAP\n', 'a.txt': 'KEY=plane\n' });
  for (const name of ['core.fsmonitor', 'filter.x.clean', 'diff.x.textconv', 'diff.external'])
    project.run(`git config ${name} 'touch ${project.home}/ran; cat'`);
  for (const command of [
    'git diff',
    'git diff HEAD',
    'git diff HEAD a.txt',
    'git diff HEAD a.txt --',
    'git log -p -SKEY',
    'git grep KEY',
  ])
    await project.judge(command);
  expect(existsSync(join(project.home, 'ran'))).toBe(false);
});

test('what an earlier part of the command changes is not counted on', async () => {
  const project = projectOf({ '.gitignore': 'prod.env\n', 'prod.env': secret, 'a.txt': plain });
  project.commit();
  for (const command of [
    'rm .gitignore && rg KEY',
    "echo '!*' > .ignore; rg KEY",
    'rm .gitignore; git add -A; git diff --cached',
  ])
    expect((await project.judge(command)).outcome, command).toBe('ask');
  expect((await project.judge('git add -A && git diff --cached')).outcome).toBe('once');
  project.write({ 'new/.env': secret });
  expect((await project.judge('git add -A && git diff --cached')).outcome).toBe('ask');
});

test('what was noted of a folder holds only until it changes', async () => {
  const project = projectOf(
    Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`d${n}/in/a.js`, plain])),
  );
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  onTestFinished(() => clock.mockRestore());
  expect((await project.judge('grep -r KEY .')).outcome).toBe('allow');
  expect(project.store.names()).toHaveLength(1);
  project.write({ 'd77/in/.env': secret });
  expect((await project.judge('grep -r KEY .')).outcome).toBe('ask');
  project.run('rm d77/in/.env');
  expect((await project.judge('grep -r KEY .')).outcome).toBe('allow');
});

test('a script counts as written by the run while it is as the run wrote it', async () => {
  const project = projectOf({ 'old.py': 'print(0)\n' });
  const wroteFor = async (command) =>
    (await project.judge(command)).context.wrote?.map((path) => path.slice(project.workspace.length + 1));
  const hereDocument = (name) => `cat > ${name} <<'EOF'\nprint(1)\nEOF\n`;

  expect(await wroteFor(`${hereDocument('a.py')}python a.py`)).toEqual(['a.py']);
  expect(await wroteFor(`false && ${hereDocument('old.py')}python old.py`)).toBeUndefined();
  await project.judge(['Write', { file_path: 'b.py', content: 'print(2)' }]);
  await project.judge([
    'apply_patch',
    { command: '*** Begin Patch\n*** Add File: c.py\n+print(3)\n*** End Patch\n' },
  ]);
  project.write({ 'a.py': 'print(1)\n', 'b.py': 'print(2)', 'c.py': 'print(3)\n' });
  expect(await wroteFor('python a.py; python b.py; python c.py; python old.py')).toEqual([
    'a.py',
    'b.py',
    'c.py',
  ]);
  expect(await wroteFor('cp old.py a.py && python a.py')).toBeUndefined();
  project.write({ 'b.py': 'print(4)' });
  expect(await wroteFor('python b.py')).toBeUndefined();
});

test.each(
  lines(
    `prod.env\ncredentials.json\nterraform.tfstate\nterraform.tfstate.backup\nkubeconfig\nprod.kubeconfig\nsecrets.yaml\nprod.auto.tfvars\nservice-account.json\n.dev.vars\nrelease.jks`,
  ),
)('%s is a secret', async (name) => expect((await app.judge(`cat ops/${name}`)).outcome).toBe('block'));

test.each(
  lines(
    `env.ts\ncredentials.py\nsecrets.go\nkubeconfig.go\nvite-env.d.ts\nexample.env\n.env.local.example\nmain.tf\nid_rsa.pub`,
  ),
)('%s is none', async (name) => expect((await app.judge(`cat ops/${name}`)).outcome).toBe('allow'));

test('no glob takes long to match', () =>
  expectCheaperThan(1000, () => expect(matcher([`${'*a'.repeat(40)}*b`]).test('a'.repeat(255))).toBe(false)));

test('whatever the ignore files and the options, a search that shows a secret is never allowed', async () => {
  const some = (...values) => fc.subarray(values, { maxLength: 3 });
  const rules = fc.shuffledSubarray(
    [
      '.env',
      '*.pem',
      '/a/k.pem',
      'a/',
      'b',
      '!.env',
      '!k.pem',
      '**/b/*',
      'a/b/*.json',
      '*',
      '!*/',
      '.*',
      '!.h',
      '*.{pem,x}',
      '[ck]*',
      'k.pem/',
    ],
    { maxLength: 4 },
  );
  const places = ['.env', 'a/.env', 'a/k.pem', 'a/b/k.pem', 'a/b/credentials.json', '.h/k.pem'];
  const folder = fc.constantFrom('', '.', 'a', './a/', 'a/b', '*', '$PWD/a');
  const rg = some(
    '--hidden',
    '-u',
    '-t json',
    '-t sh',
    '-t py',
    "-g '*.json'",
    "-g '!*.pem'",
    "-g '!a/b'",
    "-g 'a/**'",
    "-g '!**/b/**'",
    "-g '!/k.pem'",
    "-g '.*'",
    '--max-depth 2',
  );
  const grep = some(
    "--include='*.json'",
    "--exclude='*.pem'",
    "--exclude='.*'",
    '--exclude-dir=b',
    '--exclude-dir=a',
    "--include='k*'",
    "--exclude='*.{pem,x}'",
  );
  const find = some(
    '-type f',
    '-maxdepth 2',
    "-name 'k*'",
    "! -name '*.pem'",
    "-not -path '*/b/*'",
    "! -path './a/*'",
    '-name b',
  );
  const commands = fc.oneof(
    ...(hasRg
      ? [
          {
            weight: 3,
            arbitrary: fc.tuple(rg, folder).map(([options, at]) => `rg KEY ${options.join(' ')} ${at}`),
          },
        ]
      : []),
    fc.tuple(grep, folder).map(([options, at]) => `grep -r KEY ${options.join(' ')} ${at}`),
    fc
      .tuple(find, folder)
      .map(([tests, at]) => `find ${at} ${tests.join(' ')} | xargs grep -r KEY /dev/null`),
  );
  const counts = { leaks: 0, allowed: 0 };
  const property = fc.asyncProperty(
    fc.subarray(places, { minLength: 1, maxLength: 2 }),
    fc.dictionary(fc.constantFrom('.gitignore', 'a/.gitignore', '.ignore', '.git/info/exclude'), rules),
    fc.boolean(),
    fc.array(commands, { minLength: 6, maxLength: 6 }),
    async (secrets, ignores, isRepository, batch) => {
      const project = new Project({
        'a/b/x.py': plain,
        ...(isRepository && { '.git/HEAD': '' }),
        ...Object.fromEntries(secrets.map((name) => [name, secret])),
        ...Object.fromEntries(Object.entries(ignores).map(([name, each]) => [name, each.join('\n')])),
      });
      try {
        for (const command of batch) {
          const isAllowed = (await project.judge(command)).outcome === 'allow';
          const leaks = project.run(command).includes('LEAK');
          expect(isAllowed && leaks, command).toBe(false);
          counts.leaks += Number(leaks);
          counts.allowed += Number(isAllowed);
        }
      } finally {
        project.remove();
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
  expect(Math.min(counts.leaks, counts.allowed)).toBeGreaterThan(30);
}, 180_000);

test('the reviewer is told which file a search would take in, apart from where it searches', async () => {
  const { analysis } = await app.judge('grep -r KEY backend/tls');
  const folder = join(app.workspace, 'backend/tls');
  expect(describePart(analysis.parts[0])).toEqual([`Would take in ${folder}/server.pem`, `Reads ${folder}`]);
});

test('a rejection answers the same call in any session of its workspace, and in no other', async () => {
  const keyIn = async (context) => (await app.judge('npm test', context)).repeats.key;
  expect(await keyIn({ runId: 'later' })).toBe(await keyIn({}));
  expect(await keyIn({ workspace: join(app.home, 'diary') })).not.toBe(await keyIn({}));
});
