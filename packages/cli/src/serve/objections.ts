import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unescape } from 'node:querystring';
import type { Env } from '@secondkey/config';
import { sha256 } from '@secondkey/protocol';
import { developmentMarks } from '../deployment.ts';

/** What images and tutorials ship with. */
const wellKnown = new Set([
  'admin',
  'admin-secret',
  'changeit',
  'changeme',
  'example',
  'kafka',
  'minio',
  'minio123',
  'minioadmin',
  'mysecretpassword',
  'password',
  'postgres',
  'root',
  'secondkey',
  'secret',
  'test',
  '123456',
]);

type Login = [variable: string, user: string | undefined, password: string | undefined];

function logins(env: Env): Login[] {
  const databases = Object.entries(env).flatMap(([name, url = '']): Login[] => {
    if (!/^SECONDKEY_(\w+_)?DATABASE_URL$/.test(name) || !URL.canParse(url)) return [];
    const { username, password, searchParams } = new URL(url);
    // The driver's own order.
    const used = searchParams.get('password') || unescape(password) || env.PGPASSWORD;
    return [[name, searchParams.get('user') || unescape(username), used]];
  });
  return [
    ...databases,
    ['AWS_SECRET_ACCESS_KEY', env.AWS_ACCESS_KEY_ID, env.AWS_SECRET_ACCESS_KEY],
    ['SECONDKEY_KAFKA_PASSWORD', env.SECONDKEY_KAFKA_USERNAME, env.SECONDKEY_KAFKA_PASSWORD],
  ];
}

/** Why these settings are for development only, a line each. */
export function objectionsTo(env: Env, services: readonly string[], allowFolderAnchors: boolean): string[] {
  const { SECONDKEY_KEYS: keys, SECONDKEY_TOKEN: token, SECONDKEY_ANCHORS: anchors } = env;
  const objections = logins(env)
    .filter(([, user, password]) => password && (password === user || wellKnown.has(password.toLowerCase())))
    .map(([name]) => `${name} holds a well-known password, or the user's name as one. Change it.`);

  for (const file of keys ? services.map((service) => join(keys, `${service}.key`)) : []) {
    if (existsSync(file) && readFileSync(file, 'utf8').includes(developmentMarks.key))
      objections.push(`${file} was made by dev or demo. Make keys with init.`);
  }

  const adminHash = env.SECONDKEY_ADMIN_TOKEN_HASH;
  if (token?.startsWith(developmentMarks.token) && sha256(token) === adminHash)
    objections.push("The admin's token was made by dev or demo. Make one with init.");
  if ([...wellKnown].some((word) => [word, `sk2_${word}`].some((guess) => sha256(guess) === adminHash)))
    objections.push('SECONDKEY_ADMIN_TOKEN_HASH is that of a well-known password. Make a token with init.');

  if (services.includes('audit') && anchors && !anchors.includes('://') && !allowFolderAnchors) {
    objections.push(
      'SECONDKEY_ANCHORS is a folder, which is not write-once. Use s3://bucket, or pass --allow-folder-anchors.',
    );
  }
  return objections;
}
