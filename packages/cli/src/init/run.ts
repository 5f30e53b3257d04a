import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ensureDeployment } from '../deployment.ts';
import { writeEnvFile } from '../env-file.ts';
import { CliError } from '../errors.ts';
import { commandLine, shellLine } from '../invocation.ts';
import { editorSchemas } from '../policy/schemas.ts';
import { table } from '../terminal/text.ts';
import starterPolicy from './starter.yaml';

export async function runInit(dir: string): Promise<void> {
  const home = join(dir, '.secondkey');
  const policyFile = join(dir, 'secondkey.yaml');
  const schemaFile = join(dir, 'secondkey.schema.json');
  const keysDir = join(home, 'keys');
  const envFile = join(home, 'env');
  if (existsSync(envFile) && !existsSync(keysDir)) {
    throw new CliError(
      `${envFile} is there without ${keysDir}. New keys would not match it. Restore them, or remove it.`,
    );
  }
  const state = (path: string) => (existsSync(path) ? 'kept' : 'wrote');
  const report = table([
    [state(policyFile), policyFile, 'the policy'],
    [state(schemaFile), schemaFile, 'its JSON Schema, for editors'],
    [state(keysDir), keysDir, "each service's key, for `serve`"],
    [state(envFile), envFile, "settings for `serve`, with the first admin's token"],
  ]);

  await mkdir(dir, { recursive: true });
  const deployment = await ensureDeployment(home);
  await writeNew(policyFile, starterPolicy);
  await writeNew(schemaFile, `${JSON.stringify(editorSchemas['policy.json'], null, 2)}\n`);
  if (!existsSync(envFile)) {
    writeEnvFile(envFile, {
      ...deployment,
      SECONDKEY_POLICY: resolve(policyFile),
      SECONDKEY_URL: 'http://127.0.0.1:8700',
      SECONDKEY_ANCHORS: resolve(home, 'anchors-not-write-once'),
    });
  }
  console.log([...report, '', ...nextSteps(resolve(dir))].join('\n'));
}

async function writeNew(path: string, text: string): Promise<void> {
  if (!existsSync(path)) await writeFile(path, text, { flag: 'wx' });
}

function nextSteps(dir: string): string[] {
  const command = (...args: string[]) => `  ${commandLine(args, dir)}`;
  const call = JSON.stringify({ orderId: 'A-1001', amount: 42 });
  return [
    'Try it on the embedded database:',
    ...(dir === process.cwd() ? [] : [`  ${shellLine('cd', dir)}`]),
    command('dev'),
    '',
    'In another terminal, in that folder, add an agent and a reviewer. Each prints its token:',
    command('principals', 'add', 'support-agent', '--kind', 'agent'),
    command('principals', 'add', 'support-lead', '--kind', 'person', '--roles', 'support'),
    '',
    'Propose a call with the first token, and approve it with the second:',
    command('actions', 'propose', 'issue_refund', '--args', call, '--token', 'AGENT_TOKEN'),
    command('actions', 'approve', 'ACTION_ID', '--token', 'REVIEWER_TOKEN'),
    '',
    'To run on Postgres, add SECONDKEY_DATABASE_URL to .secondkey/env. Point SECONDKEY_ANCHORS at a bucket',
    'to make the anchors write-once, and leave out --allow-folder-anchors. Then:',
    command('--dotenv', '.secondkey/env', 'setup'),
    command('--dotenv', '.secondkey/env', 'serve', '--allow-folder-anchors'),
    '',
    'As it stands, one admin can approve anything. Before it guards money, set SECONDKEY_TWO_ADMINS=true, and',
    'point SECONDKEY_REVIEWERS at a file of the passkeys that may approve. These make a second admin and that file:',
    command('principals', 'new-admin', 'second-admin'),
    command('reviewers', 'pin'),
  ];
}
