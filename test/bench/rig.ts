import { cpus, totalmem } from 'node:os';
import { obtainServers } from '../../infra/testing/servers.ts';
import { withPostgres } from '../support/index.ts';
import { startShop } from './shop.ts';

/** Gives `work` real servers and a shop, and stops them however it ends. */
export async function withRig(work) {
  const [servers, shop] = await Promise.all([obtainServers(), startShop()]);
  const stop = () => servers.stop().finally(shop.stop);
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.once(signal, () => void stop().finally(() => process.exit(1)));
  try {
    const [settings] = await withPostgres(servers.env.SECONDKEY_DATABASE_URL, (sql) =>
      sql(
        "SELECT current_setting('fsync') AS fsync, current_setting('synchronous_commit') AS commit, current_setting('server_version') AS version",
      ),
    );
    if (settings.fsync !== 'on' || settings.commit !== 'on')
      throw new Error('Postgres must have fsync and synchronous_commit on');
    console.log(
      `${cpus().length} cores (${cpus()[0].model}), ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.versions.node}, Postgres ${settings.version}, fsync on\n`,
    );
    await work(servers.env, shop);
  } finally {
    await stop();
  }
}
