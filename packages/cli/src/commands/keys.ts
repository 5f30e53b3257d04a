import { Argument, type Command } from 'commander';
import { reporting } from '../options.ts';
import { serviceNames } from '../services.ts';

const rotation = () => import('../keys/rotation.ts');

export function register(program: Command): void {
  const keys = program
    .command('keys')
    .description("rotate a service's key in SECONDKEY_KEYS with no downtime: add, use, retire");
  reporting(keys, 'list', 'show each key, and where its rotation stands').action(
    async (format: { json?: boolean }) => (await rotation()).list(format),
  );
  const step = (name: string, description: string) =>
    keys
      .command(name)
      .description(description)
      .addArgument(new Argument('<service>', 'whose key').choices(serviceNames));
  step('add', 'make a new key, and have every service believe it').action(async (name) =>
    (await rotation()).add(name),
  );
  step('use', 'sign with the new key, once the audit log has introduced it').action(async (name) =>
    (await rotation()).use(name),
  );
  step('retire', 'refuse whatever the old key signs from now on')
    .option('--stolen', 'refuse its earlier records too, even those still on their way')
    .action(async (name, options) => (await rotation()).retire(name, options));
}
