import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { targetsIn } from '../src/hooks/targets.ts';

function homeWith(files: Record<string, string>) {
  const home = mkdtempSync(join(tmpdir(), 'targets-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  return home;
}

const found = (command, home, env = {}, cwd = home) => targetsIn({ command }, { home, cwd }, env);
const daemon = (name, Host) => ({
  '.docker/config.json': JSON.stringify({ currentContext: name }),
  [`.docker/contexts/meta/${createHash('sha256').update(name).digest('hex')}/meta.json`]: JSON.stringify({
    Endpoints: { docker: { Host } },
  }),
});

test.each([
  [
    'kubectl',
    { '.kube/config': '\uFEFFcurrent-context: "prod-eu" # ours\r\nkind: Config\r\n' },
    {},
    'prod-eu',
  ],
  ['kubectl', { a: 'current-context: ""\n', b: '{"current-context":"b"}' }, { KUBECONFIG: 'none:a:b' }, 'b'],
  ['kubectl', { '.kube/config': 'current-context: >\n  prod\n' }, {}, ''],
  ['kubectl', { '.kube/config/folder': '' }, {}, ''],
  ['helm', { '.kube/config': 'current-context: a' }, { HELM_KUBECONTEXT: 'b' }, 'b'],
  ['aws', {}, {}, 'default'],
  ['aws', {}, { AWS_PROFILE: 'prod' }, 'prod'],
  ['aws', {}, { AWS_PROFILE: 'test', AWS_ACCESS_KEY_ID: 'a' }, ''],
  [
    'gcloud',
    {
      '.config/gcloud/active_config': 'b\n',
      '.config/gcloud/configurations/config_b': '[billing]\nproject = x\n[core]\nproject = shop\n',
    },
    {},
    'shop',
  ],
  [
    'az',
    { '.azure/azureProfile.json': '\uFEFF{"subscriptions":[{"name":"A"},{"name":"B","isDefault":true}]}' },
    {},
    'B',
  ],
  ['terraform', { '.terraform/environment': 'prod' }, {}, 'prod'],
  ['docker', {}, {}, 'local'],
  ['docker', daemon('desktop-linux', 'unix:///a.sock'), {}, 'local'],
  ['docker', daemon('prod', 'ssh://prod'), {}, 'prod'],
  ['docker', {}, { DOCKER_HOST: 'ssh://me:pw@build' }, 'ssh://build'],
  ['docker', { '.docker/config.json': '{' }, {}, ''],
])('%s with %j and %j reaches %j', (program, files, env, target) =>
  expect(found(`${program} x`, homeWith(files), env)).toEqual({ [program]: target }),
);

test('a command that needs no target is told none', () => {
  expect(found('npm test && git status', homeWith({ '.kube/config': 'current-context: a' }))).toBeUndefined();
});

test("git's origin is named only while git would print no credential", () => {
  const home = homeWith({ 'app/sub/a': '' });
  const git = (line) =>
    execFileSync('git', line.split(' '), {
      cwd: join(home, 'app'),
      env: { PATH: process.env.PATH, HOME: home },
      stdio: 'pipe',
    }).toString();
  const origins = () =>
    ['app/sub', 'tree'].map((folder) => found('git remote -v', home, {}, join(home, folder)).git);
  git('init');
  git('-c user.name=a -c user.email=a@example.com commit --allow-empty -m a');
  git('worktree add ../tree');
  git('remote add origin git@example.com:o/r.git');
  git('remote add fork https://example.com/me/r');
  expect(origins()).toEqual(['example.com/o/r', 'example.com/o/r']);

  git('config --global url.https://token@example.com/.insteadOf https://example.com/');
  expect(git('remote -v')).toContain('token');
  expect(origins()).toEqual(['', '']);
  rmSync(join(home, '.gitconfig'));
  git('remote set-url fork https://me:token@example.com/me/r');
  expect(origins()).toEqual(['', '']);
});
