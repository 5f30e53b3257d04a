import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, win32 } from 'node:path';
import { ConfigError, type Env } from '@secondkey/config';

/** Env files, keys, and the folder in which the CLI keeps both. */
const secretName = /(^|[/.])env$|(^|\/)\.env\.|\.(key|pem)$|(^|\/)\.secondkey$/;

/** The policy's path in a container, where `mount` is its folder or the file itself. `env` is the host's. */
export function mountedPolicy(mount: string, env: Env): string {
  if (statSync(mount).isFile()) {
    console.warn(
      'Only the policy file is mounted, so its lock file and a save by rename are not seen. ' +
        'Give it a folder of its own, and name that in SECONDKEY_POLICY_DIR.',
    );
    return mount;
  }
  const folder = env.SECONDKEY_POLICY_DIR || env.SECONDKEY_POLICY || 'examples';
  const secret = readdirSync(mount, { recursive: true, encoding: 'utf8' }).find((path) =>
    secretName.test(path),
  );
  if (secret) {
    throw new ConfigError(
      `${folder} holds ${secret}, which the containers could read. Give the policy a folder of its own.`,
    );
  }
  // The host may be Windows, whose reading of a path takes either separator.
  const name = win32.basename(
    env.SECONDKEY_POLICY || (env.SECONDKEY_POLICY_DIR ? 'secondkey.yaml' : 'refunds.yaml'),
  );
  if (!existsSync(join(mount, name)))
    throw new ConfigError(`${folder} has no ${name}. Name the policy in SECONDKEY_POLICY.`);
  return join(mount, name);
}
