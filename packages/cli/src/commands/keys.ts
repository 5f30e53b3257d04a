import { Argument, type Command } from 'commander';
import { type Runnable, serviceNames } from '../services.ts';

const rotation = () => import('../keys/rotation.ts');
const service = () => new Argument('<service>', 'whose key').choices(serviceNames);

export function register(program: Command): void {
  const keys = program
    .command('keys')
    .description("rotate a service's key in SECONDKEY_KEYS with no downtime: add, use, retire");
  keys
    .command('list')
    .description('show each key, and where its rotation stands')
    .option('--json', 'print JSON')
    .action(async (format: { json?: boolean }) => (await rotation()).list(format));
  keys
    .command('add')
    .description('make a new key, and have every service believe it')
    .addArgument(service())
    .action(async (name: Runnable) => (await rotation()).add(name));
  keys
    .command('use')
    .description('sign with the new key, once the audit log has introduced it')
    .addArgument(service())
    .action(async (name: Runnable) => (await rotation()).use(name));
  keys
    .command('retire')
    .description('refuse whatever the old key signs from now on')
    .addArgument(service())
    .option('--stolen', 'refuse its earlier records too, even those still on their way')
    .action(async (name: Runnable, options: { stolen?: boolean }) =>
      (await rotation()).retire(name, options),
    );
}
