// Containers, and what runs them.
import { runner } from './code.ts';
import type { ProgramEntry, ProgramTable } from './format.ts';
import {
  changes,
  deploys,
  group,
  reads,
  reveals,
  revealsHere,
  switches,
  unclear,
  withShared,
} from './remote.ts';

const resources = reads(
  '-Aw --all-namespaces --watch --no-headers --show-labels --show-kind --ignore-not-found --show-events= --containers',
  '-lL --selector --label-columns --field-selector --sort-by --chunk-size --for --timeout --raw',
  {
    options: { data: '-o --output', reads: '-fk --filename --kustomize' },
    operands: 'resource...',
    when: {
      // The manifest may name a Secret.
      '-fk --filename --kustomize': { does: ['secret'] },
      // Any path of the API, those that are passed on to a pod or a node too.
      '--raw': { does: ['secret'], remote: 'unknown' },
    },
  },
);

const kubectl = group(
  {
    'get describe top wait': resources,
    logs: reads(
      '-fp --follow --previous --timestamps --prefix --all-containers= --all-pods',
      '-cl --container --selector --tail --since --since-time --limit-bytes',
    ),
    'events explain api-resources api-versions': reads(
      '-Aw --all-namespaces --watch --recursive --namespaced=',
      '--for --types --api-group --verbs',
    ),
    'cluster-info': reads('', '', { commands: { dump: reveals } }),
    version: reads('--short', '-o --output', { when: { '--client': { remote: 'none' } } }),
    auth: group({ 'can-i whoami': reads('-A --all-namespaces --list'), reconcile: changes }),
    rollout: group({
      'status history': reads('-w --watch=', '--timeout --revision'),
      'restart undo pause resume': changes,
    }),
    config: group({
      'current-context get-contexts get-clusters': { options: { text: '-o --output' }, operands: 'text...' },
      // Even without --raw, it shows the variables that a credential plugin is given.
      view: revealsHere,
      '*': switches,
    }),
    create: { ...changes, commands: { token: { ...changes, does: ['secret'] } } },
    [`apply delete edit patch replace scale autoscale set label annotate expose run drain cordon uncordon taint
      certificate debug`]: changes,
    'exec attach cp port-forward proxy diff': unclear,
  },
  { aims: 'kubectl' },
);

const helm = group(
  {
    'list ls history hist': reads(
      '-aAdqr --all --all-namespaces --short --deployed --failed --pending',
      '-fo --filter --output --max',
    ),
    // A release's values, manifests and notes hold its passwords.
    'get status': reveals,
    'install upgrade uninstall delete del un rollback test': deploys,
    push: { ...deploys, operands: 'reads target' },
    template: { ...unclear, does: ['runs'] },
    lint: runner,
    version: { flags: '--short' },
  },
  { aims: 'helm' },
);

/** Names and states, which are the machine's own business unless the daemon is another's. */
const listing = reads(
  '-alqs --all --latest --quiet --size --no-trunc --digests --no-stream --services --short',
  '-fn --filter --format --last --status',
  { nearby: true },
);
const logs = reads('-ft --follow --timestamps --no-color --no-log-prefix', '-n --tail --since --until');
const starts: ProgramEntry = { ...changes, does: ['runs'] };
/** On this machine's own daemon, it is code like any other. Options that push or drop something are left out. */
const routine = (flags: string, more?: ProgramEntry): ProgramEntry => ({
  flags,
  operands: 'mentions...',
  does: ['runs'],
  remote: 'changes',
  nearby: true,
  kind: 'tasks',
  ...more,
});
const enters: ProgramEntry = { ...unclear, does: ['runs'] };
const lifecycle = 'create kill pause unpause rm rmi remove rename tag update prune';
const push: ProgramEntry = { ...deploys, operands: 'target' };

const compose = group(
  {
    'ps ls images version port': listing,
    logs,
    // It prints the file with the values of .env put in.
    'config convert': revealsHere,
    up: routine('-d --detach --build --wait --no-deps --force-recreate'),
    'build start stop restart': routine('-q --no-cache --pull'),
    'run watch': starts,
    exec: enters,
    [`${lifecycle} down pull push`]: changes,
  },
  { options: { text: '-p --project-name --profile', reads: '-f --file --env-file' } },
);

const objects: ProgramTable = {
  'ls list ps images info version stats port df': listing,
  logs,
  // These show a container's variables, or those that an image was built with.
  'inspect history': reveals,
  build: routine('-q --quiet --no-cache --pull --load', {
    options: { text: '-t --tag --progress', mentions: '-f --file --build-arg --platform --target' },
    kind: 'checks',
  }),
  run: starts,
  exec: enters,
  push,
  [`${lifecycle} start stop restart pull connect disconnect load import commit`]: changes,
};

const daemon = { target: '-cH --context --host --connection --url', elsewhere: '--config' };
const docker = group(
  {
    ...objects,
    'container image network volume system builder buildx': group(objects),
    compose,
    context: group({ 'ls list show': { flags: '-q --quiet' }, '*': switches }),
  },
  { options: daemon, aims: 'docker', when: { '-v': { remote: 'none' } } },
);

export const clusters: ProgramTable = {
  kubectl: withShared(
    {
      options: {
        text: '-n --namespace --request-timeout',
        target: '--context',
        elsewhere: '-s --server --cluster --kubeconfig --user --as',
      },
    },
    kubectl,
  ),
  helm: withShared(
    {
      options: {
        text: '-n --namespace',
        target: '--kube-context',
        elsewhere: '--kubeconfig --kube-apiserver',
      },
    },
    helm,
  ),
  'kubectx kubens': switches,
  docker,
  podman: { ...docker, aims: 'podman' },
  'docker-compose': { ...compose, options: { ...compose.options, ...daemon }, aims: 'docker' },
};
