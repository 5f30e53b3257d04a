import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { folderStore } from '../../sdk/src/hooks/folder-store.ts';
import { confinementOf, guarded, underGuard, wasStopped } from '../../sdk/src/hooks/guard.ts';
import { Notes } from '../../sdk/src/hooks/notes.ts';
import { applyChanges, editsBetween, undoChanges } from '../../hosts/src/changes.ts';
import { sandbox as codex, sparing } from '../../hosts/src/codex/sandbox.ts';
import { refuseUnprovable } from '../src/hook/sandbox/index.ts';
import { probeOf } from '../src/hook/sandbox/probe.ts';
import { patternOf, placesAround } from '../src/hook/sandbox/secrets.ts';
import { secretVariables } from '../../hosts/src/variables.ts';

const listed = {
  secrets: [
    '**/.env*',
    '**/.ssh/**',
    '**/.aws/**',
    '**/.kube/**',
    '**/.secondkey/**',
    '**/*.pem',
    '/proc/*/environ',
  ],
  samples: ['**/.env.example', '**/.env.sample'],
};

let home;
function write(path, content = '') {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), typeof content === 'string' ? content : JSON.stringify(content));
  return join(home, path);
}
beforeEach(() => {
  home = realpathSync(mkdtempSync(join(tmpdir(), "it's a home-")));
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true });
});

const onLinux = describe.runIf(process.platform === 'linux');

onLinux.each(['/bin/sh', '/bin/bash', '/bin/zsh'].filter((shell) => existsSync(shell)))(
  'the guard in %s',
  (shell) => {
    const holds = () => ({
      outside: join(home, 'absent'),
      network: 'another',
      files: [join(home, 'hidden')],
      variables: [],
    });
    function run(command) {
      const env = { PATH: process.env.PATH, HOME: home, A_TOKEN: 'hunter2' };
      const { status, stdout, stderr } = spawnSync(shell, ['-c', command], {
        cwd: home,
        env,
        input: 'typed',
        encoding: 'utf8',
      });
      return { status, stdout, stderr };
    }
    const commands = [
      'echo ran',
      'false || echo ran',
      'echo ran & wait',
      '# a comment\necho ran $LINENO',
      'cat <<EOF\nran\nEOF',
      "trap 'echo ran' EXIT; set +e",
      'echo "$? $# $file $own"; cat; exit 3',
      '',
    ];

    test.each(commands)('leaves %j as it is, or stops all of it', (command) => {
      expect(run(guarded(command, 'act_1', holds()))).toEqual(run(command));
      const stopped = run(guarded(command, 'act_1', { ...holds(), files: [write('canary')] }));
      expect(stopped).toEqual({
        status: 77,
        stdout: '',
        stderr: expect.stringContaining('canary is readable'),
      });
      expect([wasStopped('act_1', stopped), wasStopped('act_2', stopped)]).toEqual([true, false]);
    });

    test.each(['|| echo ran', '&& echo ran', '| echo ran', '}; echo ran', "'; echo ran"])(
      'is not undone by %j',
      (command) => {
        expect(run(guarded(command, 'act_1', { ...holds(), outside: home })).stdout).toBe('');
      },
    );

    test('stops where the outside is writable or the network is open', () => {
      expect(run(guarded('true', 'act_1', { ...holds(), outside: home })).stderr).toContain('is writable');
      const network = run('readlink /proc/self/ns/net').stdout.trim();
      expect(run(guarded('true', 'act_1', { ...holds(), network })).stderr).toContain('the network is open');
    });

    test("takes secret variables away, and a file's name as text", () => {
      const probe = { ...holds(), files: ["$(echo a)'; echo b; '`echo c`.pem"], variables: ['A_TOKEN'] };
      const command = guarded('echo "[$A_TOKEN]"', 'act_1', probe);
      expect(run(command)).toEqual({ status: 0, stdout: '[]\n', stderr: '' });
      expect(wasStopped('act_1', command)).toBe(false);
    });
  },
);

describe('which calls are confined', () => {
  const probe = { outside: '/home/u', network: 'net', files: ['/canary'], variables: [] };
  const notes = () => new Notes(folderStore(home, 'session'));
  const of = (args, tool = 'Bash') => confinementOf({ tool, args }, notes(), () => probe, '/app');

  test('a command is, unless it asks to leave or a guard has failed', () => {
    expect(of({ command: 'ls' }).probe).toBe(probe);
    expect(of({ command: 'ls' }, 'Monitor')).toBeUndefined();
    expect(of({ command: '# unconfined\nls' })).toEqual({});
    expect(of({ command: 'ls', dangerouslyDisableSandbox: true })).toEqual({});
    notes().add('unconfined', '', true);
    expect(of({ command: 'ls' })).toEqual({});
  });

  test('the guard goes before what was approved, and the model hears once how to leave', () => {
    const run = () =>
      underGuard(of({ command: 'ls' }), notes(), { id: 'act_1', args: { command: 'ls -l', timeout: 5 } })
        .edit;
    const args = { command: guarded('ls -l', 'act_1', probe), timeout: 5 };
    expect([run(), run()]).toEqual([{ args, note: expect.stringContaining('# unconfined') }, { args }]);
  });
});

onLinux('what the hook sees first', () => {
  const install = () =>
    write('.secondkey/sandbox.json', {
      pattern: patternOf(listed).source,
      variables: secretVariables(process.env),
    });
  const probe = (host = 'claude') => probeOf(host, join(home, '.secondkey/sandbox.json'), join(home, 'app'));
  beforeEach(() => void vi.stubEnv('HOME', home));

  test('no canary, no confinement', () => expect(probe()).toMatch(/ENOENT.*--sandbox" again/));

  test("the guard tries the canary and the workspace's secrets", () => {
    const files = [install(), write('app/.env'), write('app/api/.aws/config')];
    write('app/.env.example');
    expect(probe()).toMatchObject({ outside: home, files });
  });

  test('a secret variable that the host was not told of', () => {
    install();
    vi.stubEnv('NEW_TOKEN', 'hunter2');
    expect(probe()).toContain('does not hide the variable NEW_TOKEN');
  });

  test.each([
    [{ sandbox: { enabled: false } }, 'string'],
    [{ sandbox: { filesystem: { allowRead: ['~/.aws'] } } }, 'string'],
    [{ permissions: { allow: ['Edit(~/.zshrc)'] } }, 'string'],
    ['{ not JSON', 'string'],
    [
      {
        sandbox: { enabled: true, filesystem: { denyRead: ['a'] } },
        permissions: { allow: ['Edit(src/**)'] },
      },
      'object',
    ],
  ])("a project's settings %j", (settings, kind) => {
    install();
    write('app/.claude/settings.local.json', settings);
    expect(probe()).toBeTypeOf(kind);
  });
});

describe('what is hidden', () => {
  test('the usual places, what is found, and where links lead', () => {
    const secrets = [write('other/api/.env'), write('vault/prod'), dirname(write('dotfiles/kube/config'))];
    const sample = write('other/.env.example');
    symlinkSync(secrets[1], join(home, 'other/.env.production'));
    symlinkSync(secrets[2], join(home, '.kube'));
    symlinkSync(secrets[0], join(home, 'other/.env.sample'));
    const { hidden, samples } = placesAround(home, listed, []);
    expect(hidden).toEqual(
      expect.arrayContaining([...secrets, join(home, '.ssh'), join(home, '.secondkey')]),
    );
    expect(hidden).not.toContain(join(home, '.kube'));
    expect(samples).toEqual([sample]);
  });

  test('globs that spare the samples match every other name', () => {
    const samples = ['.env.example', '.env.sample', '.env.ex'];
    const sources = sparing('.env*', ['.env*.example', ...samples.slice(1)]).map((glob) =>
      glob.replaceAll('.', '\\.').replace('[!', '[^').replace('?', '.').replace('*', '.*'),
    );
    const pattern = new RegExp(`^(${sources.join('|')})$`);
    const near = fc.tuple(
      fc.constantFrom(...samples),
      fc.integer({ min: 3, max: 13 }),
      fc.stringMatching(/^[.aemx]{0,2}$/),
    );
    fc.assert(
      fc.property(near, ([sample, length, end]) => {
        const name = sample.slice(0, length) + end;
        expect(pattern.test(name)).toBe(name.startsWith('.env') && !samples.includes(name));
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  test('variables, by name or by a password in a URL', () => {
    const secret = {
      GH_TOKEN: 'a',
      AWS_SECRET_ACCESS_KEY: 'a',
      PGPASSWORD: 'a',
      DB: 'postgres://app:pw@db/app',
    };
    const plain = { PWD: '/', TOKENIZERS_PARALLELISM: '1', API: 'http://localhost:3000/@me', NPM_TOKEN: '' };
    expect(secretVariables({ ...secret, ...plain })).toEqual(Object.keys(secret));
  });
});

describe("the user's own settings", () => {
  const own = { mode: 'old', box: { on: false, deny: ['mine', 'both'] } };
  const { settings, undo } = applyChanges(own, [
    { path: ['mode'], to: undefined },
    { path: ['box', 'on'], to: true },
    { path: ['box', 'deny'], add: ['both', 'ours'] },
    { path: ['new', 'list'], add: [{ name: 'A' }] },
  ]);
  const saved = JSON.parse(JSON.stringify(undo));

  test('are added to, and come back', () => {
    expect(settings).toEqual({
      box: { on: true, deny: ['mine', 'both', 'ours'] },
      new: { list: [{ name: 'A' }] },
    });
    expect(undoChanges(settings, saved)).toEqual(own);
    expect(editsBetween(settings, own).map(({ path }) => path.join('.'))).toEqual([
      'box.on',
      'box.deny',
      'new',
      'mode',
    ]);
  });

  test('keep what the user has changed since', () => {
    const later = { mode: 'newer', box: { on: true, deny: ['ours', 'later'] } };
    expect(undoChanges(later, saved)).toEqual({ mode: 'newer', box: { on: false, deny: ['later'] } });
  });

  test.each([
    [{}, ':workspace'],
    [{ sandbox_mode: 'read-only' }, ':read-only'],
    [{ default_permissions: 'mine' }, 'mine'],
    [{ default_permissions: ':danger-full-access' }, ':workspace'],
  ])('Codex builds on %j', (config, base) => {
    const changes = codex.changesFor({ listed, hidden: [], samples: [], variables: [] }, config);
    expect(applyChanges(config, changes).settings.permissions.secondkey.extends).toBe(base);
  });
});

test.each([
  [{ host: 'gemini' }, 'linux', 'cannot hide a secret outside the project'],
  [{ host: 'claude' }, 'darwin', 'only on Linux'],
  [{ host: 'claude', http: true }, 'linux', 'Leave out --http'],
  [{ host: 'claude' }, 'linux', 'needs bwrap and socat'],
])('%j on %s is refused', (options, platform, words) => {
  vi.stubEnv('PATH', home);
  expect(() => refuseUnprovable(options, platform)).toThrow(words);
});
