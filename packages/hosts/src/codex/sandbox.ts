import { existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { z } from 'zod';
import { listAt, valueAt } from '../changes.ts';
import { inWorkspace, outputOf, type Sandbox } from '../sandbox.ts';
import { secretNames } from '../variables.ts';
import { withCodex } from './app-server.ts';

const profile = 'secondkey';

/** Codex ends a command that calls an unlisted host, so npm's check for a new version would fail `npm test`. */
const quiet = { npm_config_update_notifier: 'false', NO_UPDATE_NOTIFIER: '1', DO_NOT_TRACK: '1' };

const Layers = z.object({
  layers: z.array(
    z.object({ name: z.object({ type: z.string() }), config: z.record(z.string(), z.unknown()) }),
  ),
});

const each = (paths: unknown[], access: string) =>
  Object.fromEntries(paths.map((path) => [String(path), access]));

/** Under the temporary folder Codex would have to create a missing path to hide it, and a read-only home forbids that. */
function mountable(path: string): string[] {
  if (existsSync(path) || !['/tmp', tmpdir()].some((folder) => path.startsWith(`${folder}/`))) return [path];
  const glob = path.replace(/\w$/, '[$&]');
  return [glob, `${glob}/**`];
}

export const sandbox: Sandbox = {
  needs: [],
  signIn: 'auth.json',

  read: () =>
    withCodex(async (ask) => {
      const { layers } = Layers.parse(await ask('config/read', { includeLayers: true }));
      return layers.find(({ name }) => name.type === 'user')?.config ?? {};
    }),

  write: (edits) =>
    withCodex(async (ask) => {
      await ask('config/batchWrite', {
        edits: edits.map(({ path, value = null }) => ({
          keyPath: path.map((key) => (/^[\w-]+$/.test(`${key}`) ? key : JSON.stringify(key))).join('.'),
          mergeStrategy: 'replace',
          value,
        })),
      });
    }),

  changesFor({ listed, hidden, variables }, own) {
    const chosen = own.sandbox_mode === 'read-only' ? ':read-only' : (own.default_permissions ?? profile);
    const base = chosen === profile || chosen === ':danger-full-access' ? ':workspace' : chosen;
    const roots = base === ':workspace' ? listAt(own, ['sandbox_workspace_write', 'writable_roots']) : [];
    const globs = inWorkspace(listed.secrets).flatMap((glob) => sparing(glob, listed.samples));
    const filesystem = {
      glob_scan_max_depth: 64,
      // Or a home under the temporary folder would be writable.
      [homedir()]: 'read',
      ...each(roots, 'write'),
      ...each(hidden.flatMap(mountable), 'deny'),
      ':workspace_roots': each(globs, 'deny'),
    };
    // Through its proxy, a command gets a loopback of its own for its tests, and no host but those that are listed.
    const hasProxy = valueAt(own, ['features', 'network_proxy']) ?? false;
    return [
      // The older setting would win over any profile.
      { path: ['sandbox_mode'], to: undefined },
      { path: ['default_permissions'], to: profile },
      { path: ['permissions', profile], to: { extends: base, filesystem, network: { enabled: true } } },
      ...(hasProxy ? [] : [{ path: ['features', 'network_proxy'], to: true }]),
      { path: ['shell_environment_policy', 'exclude'], add: [...secretNames, ...variables] },
      ...Object.entries(quiet)
        .map(([name, to]) => ({ path: ['shell_environment_policy', 'set', name], to }))
        .filter(({ path }) => valueAt(own, path) === undefined),
    ];
  },

  run: (command) => outputOf('codex', ['sandbox', '--', '/bin/sh', '-c', command]),
};

/** Globs for all that `START*` matches but these names, for a host that has `[!x]` and no way to make an exception. */
export function sparing(glob: string, samples: string[]): string[] {
  const start = glob.slice(0, -1);
  // Of a sample with a wildcard, the shortest name is spared.
  const spared = samples
    .map((sample) => sample.replace(/\*(?!.*\/)/g, ''))
    .filter((sample) => sample.startsWith(start) && /^[\w.]+$/.test(sample.slice(start.length)));
  if (!/[^*]\*$/.test(glob) || spared.length === 0) return [glob];
  const others = (stem: string): string[] => {
    const next = new Set(spared.flatMap((name) => (name.startsWith(stem) && name[stem.length]) || []));
    return [
      ...(spared.includes(stem) ? [] : [stem]),
      next.size > 0 ? `${stem}[!${[...next].join('')}]*` : `${stem}?*`,
      ...[...next].flatMap((letter) => others(stem + letter)),
    ];
  };
  return others(start);
}
