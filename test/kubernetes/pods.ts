// Runs rendered manifests as processes. Only what a pod gets from its own namespaces is changed: the root of its mounts,
// its port, and the addresses of Services.
import { mkdirSync, mkdtempSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Daemon, freePort, runCli } from '../support/index.ts';

/** As the kubelet does it: each file is a link through `..data`, which is swapped whole. */
function project(folder: string, files: Record<string, string>, isUpdate = false): void {
  mkdirSync(folder, { recursive: true });
  const version = mkdtempSync(join(folder, '..version'));
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(version, name), text, { mode: 0o440 });
    if (!isUpdate) symlinkSync(join('..data', name), join(folder, name));
  }
  symlinkSync(version, join(folder, '..next'));
  renameSync(join(folder, '..next'), join(folder, '..data'));
}

/** `stored` has the files of each Secret and ConfigMap, by its name. */
export async function podsOf(manifests, stored, dir: string) {
  const ofKind = (kind) => manifests.filter((manifest) => manifest.kind === kind);
  const ports = {};
  for (const { metadata } of ofKind('Deployment')) ports[metadata.name] = await freePort();
  const mounted = [];

  function prepare({ metadata, spec: { template } }) {
    const { containers, volumes } = template.spec;
    const [{ args, env, volumeMounts }] = containers;
    const root = join(dir, metadata.name);
    for (const { name, mountPath } of volumeMounts) {
      const volume = volumes.find((each) => each.name === name);
      const names = (volume.projected?.sources ?? [volume]).flatMap(
        ({ secret, configMap }) => (secret ?? configMap)?.name ?? [],
      );
      const files = () => Object.assign({}, ...names.map((each) => stored[each] ?? missing(each)));
      project(root + mountPath, files());
      mounted.push(() => project(root + mountPath, files(), true));
    }
    const here = (text) => {
      if (volumeMounts.some(({ mountPath }) => text.startsWith(mountPath))) return root + text;
      const service = ofKind('Service').find(
        (each) => text === `http://${each.metadata.name}:${each.spec.ports[0].port}`,
      );
      const target = service && ofKind('Deployment').find((each) => selects(service.spec.selector, each));
      return target ? `http://127.0.0.1:${ports[target.metadata.name]}` : text;
    };
    const variables = Object.fromEntries(env.map(({ name, value }) => [name, here(value)]));
    return [args.map(here), { ...variables, SECONDKEY_HOST: '127.0.0.1' }, root] as const;
  }

  return {
    runJob: () => runCli(...prepare(ofKind('Job')[0])),
    daemons: Object.fromEntries(
      ofKind('Deployment').map((each) => [
        each.metadata.name,
        new Daemon(...prepare(each), ports[each.metadata.name]),
      ]),
    ),
    /** After a change to `stored`. */
    sync: () => mounted.forEach((update) => update()),
  };
}

export const selects = (labels, { spec }) =>
  Object.entries(labels).every(([name, value]) => spec.template.metadata.labels[name] === value);

function missing(name: string): never {
  throw new Error(`The chart mounts ${name}, which the manual does not have you make`);
}
