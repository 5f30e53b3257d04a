import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateKey, signingKey, verifyRecord } from '@secondkey/protocol';
import { expect, test } from 'vitest';
import { loadIdentity } from '../src/identity.ts';
import { deployment, textRecord } from './deployment.ts';

function rotating() {
  const { dir, env } = deployment();
  const first = JSON.parse(readFileSync(join(dir, 'trusted.json'), 'utf8'));
  const pem = generateKey();
  const write = (name, text) => writeFileSync(join(dir, name), text);
  const identity = loadIdentity(env, 'policy');
  return {
    identity,
    old: identity.author.key.publicKey,
    fresh: signingKey(pem).publicKey,
    record: textRecord({ ...identity.author, key: signingKey(pem) }, 'text'),
    write,
    useFresh: () => write('policy.key', pem),
    trust: (change) => write('trusted.json', JSON.stringify({ ...first, ...change })),
  };
}

test('a record with an unknown key is judged by the file as it is now, and waits while that is unreadable', async () => {
  const { identity, old, fresh, record, trust, write } = rotating();
  write('trusted.json', '{"pol');
  await expect(identity.catchUpWith(record)).rejects.toThrow('trusted.json');
  expect(identity.author.key.publicKey).toBe(old);
  trust({ policy: [old, fresh] });
  await identity.catchUpWith(record);
  expect(verifyRecord(record, identity.trust).ok).toBe(true);
});

test('a new key is used only once it is trusted and the service has prepared for it', async () => {
  const { identity, old, fresh, record, trust, useFresh } = rotating();
  useFresh();
  await identity.reload();
  trust({ policy: [old, fresh] });
  identity.keys.beforeChange(() => Promise.reject(new Error('not yet')));
  await expect(identity.reload()).rejects.toThrow('not yet');
  expect([identity.author.key.publicKey, verifyRecord(record, identity.trust).ok]).toEqual([old, false]);
  identity.keys.beforeChange(async () => {});
  await identity.reload();
  expect(identity.author.key.publicKey).toBe(fresh);
});

test('a service whose key is no longer trusted signs nothing', async () => {
  const { identity, fresh, trust } = rotating();
  trust({ policy: [fresh] });
  await identity.reload();
  expect(() => textRecord(identity.author, 'text')).toThrow('nobody would believe');
});
