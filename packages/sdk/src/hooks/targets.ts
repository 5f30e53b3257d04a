// Which cluster, profile or project a command would reach, read from where each program keeps it. No program is started.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import type { Context, JsonObject } from '@secondkey/protocol';

const fileBytesMax = 4 * 1024 * 1024;
const nameLengthMax = 256;

interface Place {
  env: NodeJS.ProcessEnv;
  home: string;
  cwd: string;
}

/** Empty if there is no such file. A pipe is refused, as reading it could take for ever. */
function textOf(...path: string[]): string {
  const stats = statSync(join(...path), { throwIfNoEntry: false });
  if (!stats) return '';
  if (!stats.isFile() || stats.size > fileBytesMax) throw new Error('it is no file of settings');
  return new TextDecoder().decode(readFileSync(join(...path)));
}

const settingsOf = <Settings>(...path: string[]) => JSON.parse(textOf(...path) || '{}') as Partial<Settings>;

/** A daemon that is reached by a socket or a pipe is this machine's. */
const daemonAt = (address: string) =>
  /^(unix|npipe):/.test(address) ? 'local' : address.replace(/\/\/.*@/, '//');

function kubeContext({ env, home, cwd }: Place): string {
  const files = env.KUBECONFIG ? env.KUBECONFIG.split(delimiter) : [join(home, '.kube', 'config')];
  for (const file of files.filter(Boolean)) {
    const text = textOf(resolve(cwd, file));
    const written = text.trimStart().startsWith('{')
      ? (JSON.parse(text) as Record<string, string>)['current-context']
      : /^["']?current-context["']?:[ \t]*(.*)/m.exec(text)?.[1]?.replace(/\s#.*/, '').trim();
    const name = written?.replace(/^(["'])(.*)\1$/, '$2');
    // Anything else is YAML that a line cannot tell.
    if (name || written === '') return /^\w[\w.:/@-]*$/.test(name ?? '') ? (name ?? '') : '';
  }
  return '';
}

function gcloudProject({ env, home }: Place): string | undefined {
  const folder =
    env.CLOUDSDK_CONFIG || (env.APPDATA ? join(env.APPDATA, 'gcloud') : join(home, '.config', 'gcloud'));
  const name = env.CLOUDSDK_ACTIVE_CONFIG_NAME || textOf(folder, 'active_config').trim() || 'default';
  const core = textOf(folder, 'configurations', `config_${name}`)
    .split(/^\[/m)
    .find((each) => each.startsWith('core]'));
  return env.CLOUDSDK_CORE_PROJECT || /^project[ \t]*[=:][ \t]*(\S+)/m.exec(core ?? '')?.[1];
}

function azureSubscription({ env, home }: Place): string | undefined {
  const { subscriptions } = settingsOf<{ subscriptions: { name: string; isDefault: boolean }[] }>(
    env.AZURE_CONFIG_DIR || join(home, '.azure'),
    'azureProfile.json',
  );
  return subscriptions?.find(({ isDefault }) => isDefault)?.name;
}

function dockerDaemon({ env, home }: Place): string {
  if (env.DOCKER_HOST) return daemonAt(env.DOCKER_HOST);
  const folder = env.DOCKER_CONFIG || join(home, '.docker');
  const name =
    env.DOCKER_CONTEXT || settingsOf<{ currentContext: string }>(folder, 'config.json').currentContext;
  if (!name || name === 'default') return 'local';
  const id = createHash('sha256').update(name).digest('hex');
  const { Endpoints } = settingsOf<{ Endpoints: { docker: { Host: string } } }>(
    folder,
    'contexts',
    'meta',
    id,
    'meta.json',
  );
  return daemonAt(Endpoints?.docker.Host ?? '') === 'local' ? 'local' : name;
}

/** The configuration of the repository that holds a folder. A worktree shares that of its main one. */
function repositorySettings(folder: string): string {
  const dotGit = join(folder, '.git');
  if (!existsSync(dotGit)) return dirname(folder) === folder ? '' : repositorySettings(dirname(folder));
  const own = statSync(dotGit).isDirectory()
    ? dotGit
    : resolve(folder, textOf(dotGit).replace('gitdir:', '').trim());
  return textOf(resolve(own, textOf(own, 'commondir').trim()), 'config') + textOf(own, 'config.worktree');
}

/** Empty if an address holds a password or a token, which `git remote -v` would print, or if one could. */
function gitOrigin({ env, home, cwd }: Place): string {
  if (env.GIT_DIR || env.GIT_CONFIG_COUNT || env.GIT_CONFIG_PARAMETERS || env.GIT_CONFIG_GLOBAL) return '';
  const own = repositorySettings(cwd);
  const texts = [
    own,
    textOf(home, '.gitconfig'),
    textOf(env.XDG_CONFIG_HOME || join(home, '.config'), 'git', 'config'),
  ];
  const included = [...texts.join('\n').matchAll(/^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]+)/gim)].map(
    ([, path = '']) => textOf(resolve(home, path.trim().replace(/^~\//, ''))),
  );
  const all = [...texts, ...included, textOf('/etc/gitconfig')].join('\n');
  if (/^[ \t]*\[include/im.test([own, ...included].join('\n'))) return '';
  if (/(?<!ssh):\/\/[^\s/]*@|:\/\/[^\s/:]*:[^\s/]*@|:\/\/[^\s?]{0,2048}\?/.test(all)) return '';
  const origin = own.split(/^[ \t]*\[/m).find((section) => section.startsWith('remote "origin"]')) ?? '';
  // A push could go elsewhere than a fetch.
  const urls = [...origin.matchAll(/^[ \t]*(?:push)?url[ \t]*=[ \t]*(\S+)/gim)].map(([, url = '']) =>
    url
      .replace(/^(\w+:\/\/)?([^/]*@)?/, '')
      .replace(/:(?!\d+\/)/, '/')
      .replace(/\.git$/, ''),
  );
  return [...new Set(urls)].join(' ') || 'origin';
}

/** For each, the words of a command that could need it. Undefined says that the program's own default holds. */
const finders: Record<string, [needs: RegExp, find: (place: Place) => string | undefined]> = {
  kubectl: [/\bkubectl\b/, kubeContext],
  helm: [
    /\bhelm\b/,
    (place) => (place.env.HELM_KUBEAPISERVER ? '' : place.env.HELM_KUBECONTEXT || kubeContext(place)),
  ],
  aws: [
    /\baws\b/,
    // A key in the environment comes before any profile but that of --profile.
    ({ env }) =>
      env.AWS_ACCESS_KEY_ID || env.AWS_ENDPOINT_URL || env.AWS_DEFAULT_PROFILE
        ? ''
        : env.AWS_PROFILE || 'default',
  ],
  gcloud: [/\b(gcloud|gsutil)\b/, gcloudProject],
  az: [/\baz\b/, azureSubscription],
  terraform: [
    /\b(terraform|tofu)\b/,
    ({ env, cwd }) =>
      env.TF_WORKSPACE ||
      textOf(resolve(cwd, env.TF_DATA_DIR || '.terraform'), 'environment').trim() ||
      'default',
  ],
  docker: [/\bdocker\b/, dockerDaemon],
  podman: [
    /\bpodman\b/,
    ({ env }) => env.CONTAINER_CONNECTION || (env.CONTAINER_HOST && daemonAt(env.CONTAINER_HOST)),
  ],
  gh: [/\bgh\b/, ({ env }) => env.GH_REPO],
  git: [/\b(origin|remote)\b/, gitOrigin],
};

function attempt(find: () => string | undefined): string | undefined {
  try {
    const name = find();
    return name === undefined || name.length <= nameLengthMax ? name : '';
  } catch {
    // Settings that cannot be read leave the target unknown, and policy then asks.
    return '';
  }
}

/** Gives `context.targets`. */
export function targetsIn(
  { command }: JsonObject,
  { workspace, cwd = workspace, home }: Context,
  env = process.env,
): Context['targets'] {
  if (typeof command !== 'string' || !cwd || !home || command.trimStart().startsWith('*** Begin Patch'))
    return undefined;
  const found = Object.entries(finders).flatMap(([program, [needs, find]]) => {
    const name = needs.test(command) ? attempt(() => find({ env, home, cwd })) : undefined;
    return name === undefined ? [] : [[program, name] as const];
  });
  return found.length > 0 ? Object.fromEntries(found) : undefined;
}
