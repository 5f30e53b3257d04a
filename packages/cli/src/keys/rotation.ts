import { existsSync, renameSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { replaceFile, writePrivate } from '@secondkey/config/text-files';
import { generateKey, kinds, ServiceName, toTime } from '@secondkey/protocol';
import { type KeySet, keysReloadMs, lockFolder, readKey, readKeySet } from '@secondkey/runtime';
import { CliError, exitCodes } from '../errors.ts';
import { type Format, print, table } from '../terminal/text.ts';
import { newestFirst } from './log.ts';

/** By now, every process that can see a changed file has loaded it. */
const settleMs = 3 * keysReloadMs;
/** As long as a topic may keep a record. */
const inFlightMsMax = 30 * 86_400_000;
/** How far back to look for a copy that still signs with the old key. */
const lookBackMs = 60_000;

const refusal = (message: string) => new CliError(message, exitCodes.refused);
const settledSince = (at: number) => setTimeout(Math.min(Math.max(at + settleMs - Date.now(), 0), settleMs));

function keysFolder(): string {
  const folder = process.env.SECONDKEY_KEYS;
  if (!folder) throw new CliError('Set SECONDKEY_KEYS to the folder of keys, or pass --dotenv FILE.');
  return folder;
}

/** The files alone say where a rotation stands, so a step that was cut short can be repeated. */
function standing(folder: string, service: ServiceName) {
  const set = readKeySet(folder);
  const keyFile = join(folder, `${service}.key`);
  const nextFile = join(folder, `${service}.next.key`);
  const [inUse, next] = [keyFile, nextFile].map((file) =>
    existsSync(file) ? readKey(file).publicKey : undefined,
  );
  const trusted = set.keys[service] ?? [];
  return {
    set,
    keyFile,
    nextFile,
    trusted,
    inUse,
    added: trusted.find((key) => key === next),
    // Keys are listed oldest first. A later one may be a rotation that began in another copy of the folder.
    old: trusted.slice(0, Math.max(trusted.indexOf(inUse ?? ''), 0)),
  };
}

type Standing = ReturnType<typeof standing>;

async function step(service: ServiceName, take: (now: Standing, folder: string) => Promise<string>) {
  const folder = keysFolder();
  const unlock = await lockFolder(folder);
  try {
    const now = standing(folder, service);
    if (!now.trusted.includes(now.inUse ?? ''))
      throw new CliError(`${now.keyFile} is missing, or is not in trusted.json.`);
    console.log(await take(now, folder));
  } finally {
    unlock();
  }
}

function save(folder: string, { keys, retired }: KeySet): void {
  replaceFile(join(folder, 'trusted.json'), `${JSON.stringify({ ...keys, retired }, null, 2)}\n`);
}

export function list(format: Format): void {
  const folder = keysFolder();
  const keys = ServiceName.options.flatMap((service) => {
    const { set, trusted, inUse, added, old } = standing(folder, service);
    const stateOf = (key: string) => {
      if (key === inUse) return 'in use';
      if (key === added) return 'added';
      return old.includes(key) ? 'to retire' : 'trusted';
    };
    return [
      ...set.retired.flatMap((each) =>
        each.service === service ? [{ service, key: each.key, state: 'retired' }] : [],
      ),
      ...trusted.map((key) => ({ service, key, state: stateOf(key) })),
    ];
  });
  print(format, keys, () => table(keys.map(({ service, key, state }) => [service, key, state])));
}

export function add(service: ServiceName): Promise<void> {
  return step(service, async ({ set, nextFile, trusted, added, old }, folder) => {
    if (added) throw refusal(`${service} has a new key already. Next: keys use ${service}`);
    if (old.length > 0) throw refusal(`The last rotation is not finished. Next: keys retire ${service}`);
    writePrivate(nextFile, generateKey());
    const { publicKey } = readKey(nextFile);
    save(folder, { ...set, keys: { ...set.keys, [service]: [...trusted, publicKey] } });
    const readers = service === 'approval' ? ', and the new key to every reader of decisions' : '';
    return `Added ${publicKey}.\nGive trusted.json to every service${readers}. Next: keys use ${service}`;
  });
}

export function use(service: ServiceName): Promise<void> {
  return step(service, async ({ keyFile, nextFile, added }) => {
    if (!added) throw refusal(`${service} has no new key. First: keys add ${service}`);
    await settledSince(statSync(nextFile).mtimeMs);
    if (!(await introducedKeys(service)).includes(added)) {
      throw refusal(
        'The audit log has not introduced the new key. Does the audit service have trusted.json?',
      );
    }
    // `retire` counts from this time.
    utimesSync(nextFile, new Date(), new Date());
    renameSync(nextFile, keyFile);
    return `${keyFile} now holds ${added}.\nGive it to every copy of ${service}. Next: keys retire ${service}`;
  });
}

export function retire(service: ServiceName, { stolen }: { stolen?: boolean }): Promise<void> {
  return step(service, async ({ set, keyFile, trusted, added, old }, folder) => {
    if (old.length === 0)
      throw refusal(`${service} signs with its oldest key. First: keys ${added ? 'use' : 'add'} ${service}`);
    const usedAt = statSync(keyFile).mtimeMs;
    await settledSince(usedAt);
    // A thief who goes on signing must not be able to put this off.
    if (!stolen && (await hasSigned(old, Math.max(usedAt + 2 * keysReloadMs, Date.now() - lookBackMs)))) {
      throw refusal(
        `A copy of ${service} still signs with the old key. Give it ${service}.key, and try again in a minute.`,
      );
    }
    const now = Date.now();
    const times = { at: toTime(now), until: toTime(stolen ? now : now + inFlightMsMax) };
    save(folder, {
      keys: { ...set.keys, [service]: trusted.filter((key) => !old.includes(key)) },
      retired: [...set.retired, ...old.map((key) => ({ service, key, ...times }))],
    });
    return `Retired ${old.join(', ')}.\nGive trusted.json to every service.`;
  });
}

async function introducedKeys(service: ServiceName): Promise<string[]> {
  for await (const { statement } of newestFirst()) {
    if (statement.type === kinds.keys.type)
      return kinds.keys.claims.parse(statement.claims).keys[service] ?? [];
  }
  return [];
}

async function hasSigned(keys: string[], since: number): Promise<boolean> {
  for await (const { loggedAt, key, statement } of newestFirst()) {
    if (loggedAt < since) break;
    if (keys.includes(key) && Date.parse(statement.time) >= since) return true;
  }
  return false;
}
