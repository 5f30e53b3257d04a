import { Argument, type Command } from 'commander';
import { CliError } from '../errors.ts';
import { loadServices, type Runnable, serviceNames } from '../services.ts';

export function register(program: Command): void {
  program
    .command('serve')
    .description('run every service in one process on Postgres, or one service over Kafka')
    .addArgument(new Argument('[service]', 'run only this one').choices(serviceNames))
    .option('--allow-folder-anchors', 'accept a folder as SECONDKEY_ANCHORS, though it is not write-once')
    .action(serve);
}

async function serve(name: Runnable | undefined, { allowFolderAnchors = false }): Promise<void> {
  if (name && !process.env.SECONDKEY_KAFKA_BROKERS) {
    throw new CliError(
      'A service on its own needs Kafka. Set SECONDKEY_KAFKA_BROKERS, or leave out the name to run them all.',
    );
  }
  const { objectionsTo } = await import('../serve/objections.ts');
  const objections = objectionsTo(process.env, name ? [name] : serviceNames, allowFolderAnchors);
  if (objections.length > 0)
    throw new CliError(['These settings are for development only.', ...objections].join('\n'));

  const { startHost, stopSignal } = await import('@secondkey/runtime');
  const host = await startHost({
    services: await loadServices(name && [name]),
    env: name ? process.env : { ...process.env, SECONDKEY_KAFKA_BROKERS: undefined },
  });
  // Until now a signal simply ends the process, so a start that waits for a server can be interrupted.
  await stopSignal();
  await host.stop();
}
