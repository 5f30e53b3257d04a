import { join, resolve } from 'node:path';
import { type Action, showHidden } from '@secondkey/protocol';
import { devDir } from '../env-file.ts';
import { commandLine } from '../invocation.ts';
import { table } from '../terminal/text.ts';
import type { ExampleTokens } from './example.ts';

interface Seeded {
  tokens: ExampleTokens;
  refund: Action | undefined;
  /** Set under that setting, with those of the example whose token is yet to be approved. */
  twoAdmins?: { waiting: string[] };
}

export interface Prepared {
  /** One-time links into the console, by person. */
  links: Map<string, string>;
  seeded?: Seeded;
}

interface Running extends Prepared {
  url: string;
  dir: string;
  policyFile: string;
  shopUrl: string | undefined;
}

/** What `dev` prints once it is ready. Every command in it runs as it stands. */
export function welcome({ url, dir, policyFile, shopUrl, links, seeded }: Running): string {
  const envFile = join(dir, 'env');
  const dotenv = resolve(dir) === resolve(devDir) ? [] : ['--dotenv', envFile];
  const command = (...args: string[]) => `  ${commandLine([...dotenv, ...args])}`;
  const { SECONDKEY_URL: otherUrl = url } = process.env;

  return [
    `Secondkey is ready at ${url}`,
    `  Policy    ${policyFile}`,
    `  Settings  ${envFile}`,
    `  Anchors   in a folder under ${dir}, which is not write-once`,
    ...(shopUrl ? [`  Shop      ${shopUrl}/ledger`] : []),
    '',
    ...(otherUrl && otherUrl !== url ? ['Unset SECONDKEY_URL first: it names another gate.', ''] : []),
    ...(seeded?.refund
      ? howToDecide(seeded.refund, seeded.tokens, command)
      : [
          ...(seeded ? ['No refund is waiting: the example agent could not propose one.'] : []),
          'In another terminal, in this folder:',
          command('actions', 'list'),
        ]),
    '',
    seeded?.refund && !seeded.twoAdmins
      ? 'Or decide it in the browser. Each link signs you in once, as that person:'
      : 'The console. The link signs you in once:',
    ...table([...links].map(([id, link]) => [`  ${id}`, link])),
    ...(seeded?.twoAdmins ? howToSignIn(seeded.twoAdmins.waiting, envFile) : []),
    '',
    'Ctrl-C stops it. The data is kept.',
  ].join('\n');
}

function howToSignIn(waiting: string[], envFile: string): string[] {
  return [
    'With two admins, a link for anyone else would wait for the second.',
    `Sign in as support-lead or finance-lead with their token from ${envFile}.`,
    ...(waiting.length > 0
      ? [`A change to ${waiting.join(' and ')} waits for a second admin, whom SECONDKEY_ADMINS can name.`]
      : []),
  ];
}

function howToDecide(
  refund: Action,
  tokens: ExampleTokens,
  command: (...args: string[]) => string,
): string[] {
  const decide = (verb: string, ...rest: string[]) =>
    command('actions', verb, refund.id, ...rest, '--token', tokens.SUPPORT_LEAD_TOKEN);
  return [
    `A refund is waiting for a person: ${showHidden(refund.summary ?? refund.tool)}`,
    '',
    'In another terminal, in this folder, read it:',
    command('actions', 'show', refund.id),
    '',
    'Then, as support-lead, approve it:',
    decide('approve', '--wait', '10'),
    'or change the amount:',
    decide('edit', '--set', 'amount=30', '--wait', '10'),
    'or reject it:',
    decide('reject', '--comment', 'Ask for a photo first'),
    '',
    'Then check the evidence:',
    command('audit', 'verify'),
  ];
}
