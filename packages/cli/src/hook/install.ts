import { makeFolder } from '@secondkey/config/text-files';
import { type HostName, hosts } from '@secondkey/hosts';
import { readSettings, type Secrets, setups, writeHooks } from '@secondkey/hosts/setup';
import { randomHex } from '@secondkey/protocol';
import policy from '../../../../examples/coding-agents.yaml';
import { addPrincipal, createApi, holderOf } from '../api.ts';
import { writeEnvFile } from '../env-file.ts';
import { CliError } from '../errors.ts';
import { commandLine, shellLine } from '../invocation.ts';
import { thisMachine } from '../login/machine.ts';
import { enrolledAgent } from '../login/saved.ts';
import { table } from '../terminal/text.ts';
import { type OwnGate, openOwnGate, ownFile, ownFiles, savedIn } from './own-gate.ts';
import { installPolicy, policyNews } from './own-policy.ts';
import { canaryOf, refuseUnprovable, turnOff, turnOn } from './sandbox/index.ts';
import { secretsFor } from './sandbox/secrets.ts';
import { hooksFor, refuseIfSkippedUntrusted, type SettingsOptions } from './settings.ts';

export interface InstallOptions extends SettingsOptions {
  port?: number;
  reviewer?: string;
  sandbox?: boolean;
}

export async function install({ port, reviewer, sandbox, ...options }: InstallOptions): Promise<void> {
  const { host } = options;
  const setup = setups[host];
  const file = setup.settingsFile();
  // Whatever is wrong with these is said before anything is written.
  readSettings(file);
  hooksFor({ ...options, url: 'http://127.0.0.1' });
  if (sandbox) refuseUnprovable(options);

  makeFolder(ownFile(), 0o700);
  const agent = enrolledAgent();
  const prepared = agent
    ? await useEnrolled(agent, { reviewer, sandbox })
    : await addPrincipals(host, { port, reviewer, sandbox });
  const { url, dotenv, secrets, isOwn, isReplaced } = prepared;
  const hasReviewer = isOwn || reviewer !== undefined;

  const confinement = await (secrets ? turnOn(host, secrets, options.stateDir) : turnOff(host));
  const hooks = hooksFor({ ...options, dotenv, url, canary: sandbox ? canaryOf(host) : undefined });
  writeHooks(file, hooks);
  const written = { Hook: file, ...(await setup.activate?.(hooks)) };

  const news = isOwn && policyNews(policy, host);
  const lines = [
    ...table([
      ...Object.entries(written),
      ...(confinement ? [['Sandbox', confinement]] : []),
      ['Gate', url],
      ['Policy', !isOwn ? "the gate's own" : `${ownFiles.policy()}${isReplaced ? ', updated' : ''}`],
      ['Agent', dotenv],
      ...(hasReviewer ? [['Reviewer', ownFiles.reviewer()]] : []),
    ]),
    '',
    ...(news ? [news, ''] : []),
    ...(options.http
      ? [
          `${hosts[host].title} needs the agent's token. Add to your shell's profile:`,
          `  export ${setup.posting?.tokenVariable}=$(${shellLine('.', dotenv)}; echo "$SECONDKEY_TOKEN")`,
          '',
        ]
      : []),
    isOwn
      ? 'Every call is denied until this runs. It keeps the gate up, and asks you:'
      : `To be asked in ${hasReviewer ? 'a terminal' : 'the console'}:`,
    `  ${hasReviewer ? commandLine(['watch']) : url}`,
    'Then check the whole path:',
    `  ${commandLine(['hook', 'check', '--host', host])}`,
  ];
  console.log(lines.join('\n'));
  refuseIfSkippedUntrusted(host);
}

interface Prepared {
  url: string;
  /** The file with the agent's token. */
  dotenv: string;
  secrets: Secrets | undefined;
  isOwn?: boolean;
  /** Whether the policy of one's own gate was updated. */
  isReplaced?: boolean;
}

type Wishes = Pick<InstallOptions, 'port' | 'reviewer' | 'sandbox'>;

async function useEnrolled(
  { url, token }: { url: string; token: string },
  { reviewer, sandbox }: Wishes,
): Promise<Prepared> {
  const dotenv = ownFiles.agent();
  if (reviewer)
    throw new CliError(
      `Leave out --reviewer: the agent in ${dotenv} has an owner, who decides in the console.`,
    );
  if (!(await holderOf(url, token)))
    throw new CliError(`The agent in ${dotenv} no longer works. Run: ${commandLine(['login', url])}`);
  return { url, dotenv, secrets: sandbox ? await secretsFor(dotenv) : undefined };
}

/** As an admin: of the gate that the environment names, or else of one's own. */
async function addPrincipals(host: HostName, { port, reviewer, sandbox }: Wishes): Promise<Prepared> {
  const named = namedGate();
  const isReplaced = !named && installPolicy(policy);
  const gate = named ?? (await openOwnGate(port));
  const [{ user }, { agent }] = [thisMachine(), setups[host]];
  // Two people of a team may have one login name.
  const agentIds = named ? [`${agent}.${user}`, `${agent}.${user}.${randomHex().slice(0, 8)}`] : [agent];
  // On one's own gate, `admin` is taken.
  const personId = reviewer ?? user.replace(/^admin$/, 'developer');
  const dotenv = ownFile(`${host}.env`);
  try {
    await ensurePrincipal(gate, agentIds, { kind: 'agent' }, dotenv);
    if (!named || reviewer)
      await ensurePrincipal(gate, [personId], { kind: 'person', roles: ['developer'] }, ownFiles.reviewer());
    const secrets = sandbox ? await secretsFor(dotenv) : undefined;
    return { url: gate.url, dotenv, secrets, isOwn: !named, isReplaced };
  } finally {
    await gate.stop?.();
  }
}

function namedGate({ SECONDKEY_URL: url, SECONDKEY_TOKEN: adminToken } = process.env): OwnGate | undefined {
  if (!url) return undefined;
  if (adminToken) return { url, adminToken };
  throw new CliError(
    `SECONDKEY_URL names a gate. Unset it for a gate of your own, or first run: ${commandLine(['login', url])}`,
  );
}

/** Keeps the token in the file while it works. It never takes over a principal that somebody else may be using. */
async function ensurePrincipal(
  { url, adminToken }: OwnGate,
  ids: string[],
  body: object,
  file: string,
): Promise<void> {
  const { SECONDKEY_URL: savedUrl, SECONDKEY_TOKEN: saved } = savedIn(file);
  if (savedUrl === url && saved && (await holderOf(url, saved))) return;
  for (const id of ids) {
    const added = await addPrincipal(createApi(url, adminToken), { id, ...body });
    if (added) return writeEnvFile(file, { SECONDKEY_URL: url, SECONDKEY_TOKEN: added.token });
  }
  throw new CliError(
    `The gate already has ${ids[0]}, but ${file} holds no token that works. If that is yours, make one with "secondkey ` +
      `principals rotate ${ids[0]}", and save it there as SECONDKEY_TOKEN, with SECONDKEY_URL=${url}.`,
  );
}
