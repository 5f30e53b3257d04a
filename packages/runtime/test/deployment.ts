import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { generateKey, kinds, ServiceName, sha256, signingKey, signRecord } from '@secondkey/protocol';
import { onTestFinished } from 'vitest';
import { startHost } from '../src/index.ts';

/** Keys for every service in a folder that goes when the test ends, and a way to start hosts on them. */
export function deployment(extraEnv = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'secondkey-runtime-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const trusted = {};
  for (const service of ServiceName.options) {
    const pem = generateKey();
    writeFileSync(join(dir, `${service}.key`), pem);
    trusted[service] = [signingKey(pem).publicKey];
  }
  writeFileSync(join(dir, 'trusted.json'), JSON.stringify(trusted));
  const env = {
    SECONDKEY_DEPLOYMENT: 'test',
    SECONDKEY_KEYS: dir,
    SECONDKEY_PORT: '0',
    SECONDKEY_LOG_LEVEL: 'silent',
    ...extraEnv,
  };
  async function start(services, options = {}) {
    const host = await startHost({ services, ...options, env: { ...env, ...options.env } });
    onTestFinished(() => host.stop());
    return host;
  }
  return { dir, env, start };
}

export function textRecord(author, text) {
  const version = sha256(text);
  return signRecord(author, kinds.policy, {
    subject: version,
    tenant: null,
    at: 0,
    data: { text },
    claims: { version },
  });
}
