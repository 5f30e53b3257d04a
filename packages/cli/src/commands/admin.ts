import { type Command, Option } from 'commander';
import { commaList, reporting } from '../options.ts';

const principalsClient = () => import('../client/principals.ts');
const reviewersClient = () => import('../client/reviewers.ts');
const haltsClient = () => import('../client/halts.ts');

const roles = () =>
  new Option('--roles <roles>', 'all of its roles, with commas between').argParser(commaList);
const keys = () =>
  new Option(
    '--keys <keys>',
    'all of its Ed25519 public keys: base64url, or @FILE with PEM or a JWK',
  ).argParser(commaList);

const subject = () => new Option('--subject <subject>', 'who the person is at the identity provider');

export function register(program: Command): void {
  const principals = program.command('principals').description('manage agents and people, as an admin');
  const report = (usage: string, description: string) =>
    reporting(principals, usage, description).option('--tenant <tenant>', 'a tenant other than your own');

  report('list', 'list principals').action(async (options) => (await principalsClient()).list(options));

  report('add <id>', 'add a principal and print its token, once')
    .addOption(
      new Option('--kind <kind>', 'agents propose; people vote')
        .choices(['agent', 'person'])
        .makeOptionMandatory(),
    )
    .option('--owner <person>', 'whose agent it is')
    .addOption(roles())
    .addOption(keys())
    .addOption(subject())
    .action(async (id, options) => (await principalsClient()).add(id, options));

  report('update <id>', "replace a principal's owner, roles or keys, or disable it")
    .option('--owner <person>', 'whose agent it is, or "" for nobody')
    .addOption(roles())
    .addOption(keys())
    .addOption(subject())
    .addOption(
      new Option('--disable', 'refuse its token, and stop its votes and its agents').conflicts('enable'),
    )
    .option('--enable', 'undo --disable')
    .action(async (id, options) => (await principalsClient()).update(id, options));

  report('cover <id> <role>', 'give a role that ends by itself')
    .requiredOption('--until <time>', 'a time, or the last UTC date')
    .action(async (id, role, options) => (await principalsClient()).cover(id, role, options));

  reporting(
    principals,
    'new-admin <id>',
    'make a token for yourself, offline, and its entry for SECONDKEY_ADMINS',
  ).action(async (id, options) => (await principalsClient()).newAdmin(id, options));

  report('link <id>', 'print a link that signs a person in to the console, once').action(
    async (id, options) => (await principalsClient()).link(id, options),
  );

  report(
    'rotate [id]',
    "replace a principal's token, or with no id your own, and print the new one, once",
  ).action(async (id, options) => (await principalsClient()).rotate(id, options));

  const reviewers = program
    .command('reviewers')
    .description('keep the file of reviewers whose passkeys the executor checks, as an admin');
  const onFile = (usage: string, description: string) =>
    reviewers
      .command(usage)
      .description(description)
      .option('--file <file>', 'the file (default: SECONDKEY_REVIEWERS, or reviewers.yaml)')
      .option('--tenant <tenant>', 'a tenant other than your own');

  onFile('pin [ids...]', "write these people's roles and passkeys to the file, or everybody's").action(
    async (ids, options) => (await reviewersClient()).pin(ids, options),
  );
  onFile('diff', 'show how the gate differs from the file. Exits 1 if it does').action(async (options) =>
    (await reviewersClient()).diff(options),
  );

  reporting(program, 'halt', 'stop calls from running until the halt is lifted, as an admin')
    .argument('[reason]', 'why, for the log and for whoever lifts it')
    .option('--tool <tool>', "only calls of this tool, or of a pattern such as 'files__*'")
    .option('--agent <agent>', 'only calls by this agent, or by a pattern of ids')
    .addOption(new Option('--list', 'list the halts in force').conflicts(['tool', 'agent']))
    .action(async (reason, options) => (await haltsClient()).halt(reason, options));

  reporting(program, 'resume <id>', 'lift a halt, as an admin').action(async (id, options) =>
    (await haltsClient()).resume(id, options),
  );
}
