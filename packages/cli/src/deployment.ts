import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { makeFolder, readText, replaceFile, writePrivate } from '@secondkey/config/text-files';
import { generateKey, randomHex, ServiceName, sha256, signingKey } from '@secondkey/protocol';
import { logOrigin, verifierKey } from '@secondkey/verifier';

type Deployment = Record<
  `SECONDKEY_${'DEPLOYMENT' | 'KEYS' | 'ADMIN_TOKEN_HASH' | 'TOKEN' | 'AUDIT_KEY'}`,
  string
>;

/** How `serve` knows what `dev` made. A PEM reader skips text before the key. */
export const developmentMarks = { key: 'For development only.', token: 'sk2_dev_' };

/** Makes whichever of a deployment's name, keys and first admin token are missing from `dir`. */
export async function ensureDeployment(dir: string, { development = false } = {}): Promise<Deployment> {
  const keys = resolve(dir, 'keys');
  makeFolder(keys, 0o700);
  // Not in a project's own root, where it would hide the project too.
  if (resolve(dir) !== process.cwd()) keep(join(dir, '.gitignore'), () => '*');

  const name = keep(join(dir, 'deployment'), () => `secondkey-${randomHex().slice(0, 12)}`);
  const marks = development ? developmentMarks : { key: '', token: 'sk2_' };
  const token = keep(join(dir, 'admin-token'), () => marks.token + randomBytes(32).toString('base64url'));
  const publicKey = (service: ServiceName) =>
    signingKey(keep(join(keys, `${service}.key`), () => `${marks.key}\n${generateKey()}`)).publicKey;

  const trusted = Object.fromEntries(ServiceName.options.map((service) => [service, [publicKey(service)]]));
  const trustedFile = join(keys, 'trusted.json');
  if (!existsSync(trustedFile)) replaceFile(trustedFile, `${JSON.stringify(trusted, null, 2)}\n`);

  return {
    SECONDKEY_DEPLOYMENT: name,
    SECONDKEY_KEYS: keys,
    SECONDKEY_ADMIN_TOKEN_HASH: sha256(token),
    SECONDKEY_TOKEN: token,
    SECONDKEY_AUDIT_KEY: verifierKey(logOrigin(name), publicKey('audit')),
  };
}

/** The text of a private file, which is made the first time that it is asked for. */
export function keep(path: string, make: () => string): string {
  if (!existsSync(path)) writePrivate(path, `${make().trim()}\n`);
  return readText(path).trim();
}
