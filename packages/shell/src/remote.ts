// What a program does at a distance, and where.
import type { Usage } from './arguments.ts';
import type { Part } from './part.ts';
import type { Aim } from './programs/format.ts';
import { followRequest, localMethod } from './requests.ts';
import type { Running } from './scan.ts';
import { namesRemote, printsSecret } from './secrets.ts';
import { hasMarks, shown } from './word.ts';

/** How a program finds its target when no option names one. */
interface Finding {
  /** The variable that names it. */
  variable?: string;
  /** Those that could send it anywhere else. */
  steering: RegExp;
  /** Whether it keeps a current one in a file, so that the command alone does not say where it goes. */
  keeps?: boolean;
  /** Whether that is each folder's own. */
  byFolder?: boolean;
}

const findings: Record<Aim, Finding> = {
  kubectl: { steering: /^KUBE/, keeps: true },
  helm: { variable: 'HELM_KUBECONTEXT', steering: /^(HELM_)?KUBE/, keeps: true },
  aws: { variable: 'AWS_PROFILE', steering: /^AWS_(?!(DEFAULT_)?REGION$|PAGER$)/, keeps: true },
  gcloud: { variable: 'CLOUDSDK_CORE_PROJECT', steering: /^(CLOUDSDK|GOOGLE)_/, keeps: true },
  az: { steering: /^AZURE_/, keeps: true },
  terraform: {
    variable: 'TF_WORKSPACE',
    steering: /^TF_(WORKSPACE|DATA_DIR|CLI_)/,
    keeps: true,
    byFolder: true,
  },
  docker: { variable: 'DOCKER_HOST', steering: /^DOCKER_(HOST|CONTEXT|CONFIG)/ },
  podman: { variable: 'CONTAINER_HOST', steering: /^CONTAINERS?_/ },
  gh: { variable: 'GH_REPO', steering: /^(GH|GITHUB)_(REPO|HOST|CONFIG)/ },
  glab: { steering: /^(GITLAB|GLAB|GL)_/ },
  hosting: { steering: /^(VERCEL|CLOUDFLARE|CF|WRANGLER|FLY|NETLIFY)_/ },
};

const isWhereItBegan = ({ state, scan }: Running) =>
  state.cwd.every((folder) => String(folder) === String(scan.site.cwd));

/** Whether it could have changed a program's settings, which lie outside the workspace or in a hidden folder. */
const mayReconfigure = (part: Part) =>
  part.unknown ||
  (part.runs && !part.network) ||
  [...part.writes, ...part.deletes].some((path) => path.mayMatch(['**/.*/**', '**/*config*']));

/** The target where no option names one: empty if it cannot be known, and undefined if nothing speaks of it. */
function currentTarget(running: Running, aim: Aim): string | undefined {
  const { part, scan, state } = running;
  const { variable, steering, keeps, byFolder } = findings[aim];
  const told = scan.site.targets[aim];
  const set = scan.assigned.filter(({ name }) => steering.test(name));
  const last = set.at(-1);
  if (last) {
    const { name, value = '' } = last;
    const holds = last.part === part || state.variables.get(name) === value;
    // What kept the hook from naming one, such as a key in the environment, comes before a variable too.
    return holds && told !== '' && set.every((each) => each.name === variable) && !hasMarks(value)
      ? value
      : '';
  }
  if (scan.hasSwitched || (byFolder && !isWhereItBegan(running))) return '';
  if (!keeps) return told;
  scan.spend(16 * scan.parts.length);
  return scan.parts.some((each) => each !== part && mayReconfigure(each)) ? '' : (told ?? '');
}

function targetOf(running: Running, aim: Aim | undefined, named: string[]): string | undefined {
  const { scan } = running;
  if (named.length === 0) return aim && currentTarget(running, aim);
  const isSteered =
    aim &&
    scan.assigned.some(({ name }) => findings[aim].steering.test(name) && name !== findings[aim].variable);
  return isSteered || named.includes('') ? '' : [...new Set(named)].join(' ');
}

/** The words that choose what a read does. */
function actionOf(usage: Usage, isRequest: boolean): string {
  const [resource] = usage.args.filter(({ role }) => role === 'resource');
  return shown(
    [usage.name, isRequest && 'GET', resource?.word.replace(/\/.*/s, '')].filter(Boolean).join(' '),
  );
}

/** Sets `remote`, `target` and `secret`, and the kind of a read or of a request to this machine. The usages end with that of the last subcommand. */
export function followRemote(running: Running, aim: Aim | undefined, usages: Usage[]): void {
  const { part, scan } = running;
  const usage = usages.at(-1);
  if (!usage) return;
  const isOnlyUse = !part.network;
  const args = usages.flatMap((each) => each.args);
  // The hook names git's origin only if no address in the configuration holds a credential.
  const origin = isWhereItBegan(running) && scan.site.targets.git;
  const named = args.flatMap((argument) =>
    argument.role === 'repository' && argument.word === 'origin' && origin
      ? origin
      : (followRequest(running, argument) ?? []),
  );
  const showsRemotes = usage.does?.includes('remotes') || args.some(namesRemote);
  part.secret ||= printsSecret(usage, part.args) || (showsRemotes && !origin);
  // A policy that does not ask about `secret` must not take it for harmless.
  if (part.secret && !usage.remote) running.doubt('it may print a secret');

  if (usage.remote && usage.remote !== 'none') {
    const target = targetOf(running, aim, named);
    const isHere = usage.nearby && (target === undefined || target === 'local') && !part.unknown;
    if (isHere) return;
    part.reach(usage.remote);
    if (part.unknown) part.reach('unknown');
    part.target = shown(target ?? '');
    const isRequest = usage.operands.some(({ role }) => ['url', 'download', 'endpoint'].includes(role));
    if (part.remote === 'reads' && target !== '' && !part.secret)
      part.kind =
        actionOf(usage, isRequest) + (target ? `${aim || !isRequest ? ' @' : ' '}${part.target}` : '');
    const method = isOnlyUse && part.remote === 'changes' && localMethod(part, usage);
    if (method) part.kind = `curl ${method} ${part.target}`;
  }
  scan.hasSwitched ||= usage.does?.includes('switches') ?? false;
}
