import { type Command, Option } from 'commander';
import { commaList } from '../options.ts';

const client = () => import('../client/principals.ts');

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
    principals
      .command(usage)
      .description(description)
      .option('--tenant <tenant>', 'a tenant other than your own')
      .option('--json', 'print JSON');

  report('list', 'list principals').action(async (options) => (await client()).list(options));

  report('add <id>', 'add a principal and print its token, once')
    .addOption(
      new Option('--kind <kind>', 'agents propose; people vote')
        .choices(['agent', 'person'])
        .makeOptionMandatory(),
    )
    .addOption(roles())
    .addOption(keys())
    .addOption(subject())
    .action(async (id, options) => (await client()).add(id, options));

  report('update <id>', "replace a principal's roles or keys, or disable it")
    .addOption(roles())
    .addOption(keys())
    .addOption(subject())
    .addOption(new Option('--disable', 'refuse its token and stop counting its votes').conflicts('enable'))
    .option('--enable', 'undo --disable')
    .action(async (id, options) => (await client()).update(id, options));

  report('cover <id> <role>', 'give a role that ends by itself')
    .requiredOption('--until <time>', 'a time, or the last UTC date')
    .action(async (id, role, options) => (await client()).cover(id, role, options));

  principals
    .command('new-admin <id>')
    .description('make a token for yourself, offline, and its entry for SECONDKEY_ADMINS')
    .option('--json', 'print JSON')
    .action(async (id, options) => (await client()).newAdmin(id, options));

  report('link <id>', 'print a link that signs a person in to the console, once').action(
    async (id, options) => (await client()).link(id, options),
  );

  report(
    'rotate [id]',
    "replace a principal's token, or with no id your own, and print the new one, once",
  ).action(async (id, options) => (await client()).rotate(id, options));
}
