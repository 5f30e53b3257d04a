import { mkdirSync } from 'node:fs';
import { userInfo } from 'node:os';
import { hosts } from '@secondkey/hosts';
import { readSettings, type Secrets, setups, writeHooks } from '@secondkey/hosts/setup';
import policy from '../../../../examples/coding-agents.yaml';
import { addPrincipal, createApi, holderOf } from '../api.ts';
import { writeEnvFile } from '../env-file.ts';
import { CliError } from '../errors.ts';
import { commandLine, shellLine } from '../invocation.ts';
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

  mkdirSync(ownFile(), { recursive: true, mode: 0o700 });
  const named = namedGate();
  const isReplaced = !named && installPolicy(policy);
  const gate = named ?? (await openOwnGate(port));
  const user =
    userInfo()
      .username.replace(/[^\w.-]+/g, '-')
      .replace(/^[^a-z\d]+/i, '') || 'developer';
  const agent = { id: named ? `${setup.agent}.${user}` : setup.agent, kind: 'agent' };
  // On one's own gate, `admin` is taken.
  const person = {
    id: reviewer ?? user.replace(/^admin$/, 'developer'),
    kind: 'person',
    roles: ['developer'],
  };
  const dotenv = ownFile(`${host}.env`);
  let secrets: Secrets | undefined;
  try {
    await ensurePrincipal(gate, agent, dotenv);
    if (!named || reviewer) await ensurePrincipal(gate, person, ownFiles.reviewer());
    if (sandbox) secrets = await secretsFor(dotenv);
  } finally {
    await gate.stop?.();
  }

  const confinement = await (secrets ? turnOn(host, secrets, options.stateDir) : turnOff(host));
  const hooks = hooksFor({ ...options, dotenv, url: gate.url, canary: sandbox ? canaryOf(host) : undefined });
  writeHooks(file, hooks);
  const written = { Hook: file, ...(await setup.activate?.(hooks)) };

  const news = !named && policyNews(policy, host);
  const lines = [
    ...table([
      ...Object.entries(written),
      ...(confinement ? [['Sandbox', confinement]] : []),
      ['Gate', gate.url],
      ['Policy', named ? "the gate's own" : `${ownFiles.policy()}${isReplaced ? ', updated' : ''}`],
      ['Agent', dotenv],
      ...(!named || reviewer ? [['Reviewer', ownFiles.reviewer()]] : []),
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
    named
      ? 'To be asked in a terminal:'
      : 'Every call is denied until this runs. It keeps the gate up, and asks you:',
    `  ${commandLine(['watch'])}`,
    'Then check the whole path:',
    `  ${commandLine(['hook', 'check', '--host', host])}`,
  ];
  console.log(lines.join('\n'));
  refuseIfSkippedUntrusted(host);
}

function namedGate({ SECONDKEY_URL: url, SECONDKEY_TOKEN: adminToken } = process.env): OwnGate | undefined {
  if (!url) return undefined;
  if (adminToken) return { url, adminToken };
  throw new CliError(
    "SECONDKEY_URL names a gate, so pass an admin's --token, or unset it for a gate of your own.",
  );
}

/** Keeps the token in the file while it works. It never takes over a principal that somebody else may be using. */
async function ensurePrincipal(
  { url, adminToken }: OwnGate,
  body: { id: string },
  file: string,
): Promise<void> {
  const { SECONDKEY_URL: savedUrl, SECONDKEY_TOKEN: saved } = savedIn(file);
  if (savedUrl === url && saved && (await holderOf(url, saved))) return;
  const added = await addPrincipal(createApi(url, adminToken), body);
  if (!added) {
    throw new CliError(
      `The gate already has ${body.id}, but ${file} holds no token that works. Make one with "secondkey principals ` +
        `rotate ${body.id}", and save it there as SECONDKEY_TOKEN, with SECONDKEY_URL=${url}.`,
    );
  }
  writeEnvFile(file, { SECONDKEY_URL: url, SECONDKEY_TOKEN: added.token });
}
