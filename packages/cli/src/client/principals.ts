import { Principal, showHidden } from '@secondkey/protocol';
import { z } from 'zod';
import { apiFromEnv, pageOf, route } from '../api.ts';
import { CliError } from '../errors.ts';
import { readText } from '../files.ts';
import { type Format, print, table } from '../terminal/text.ts';
import { readObject } from './json-input.ts';

const pageSize = 200;

const WithToken = Principal.extend({ token: z.string() });
const Link = z.object({ url: z.url(), expiresAt: z.string() });

interface Scope extends Format {
  tenant?: string;
}

interface AddOptions extends Scope {
  kind: Principal['kind'];
  roles?: string[];
  keys?: string[];
  subject?: string;
}

interface UpdateOptions extends Omit<AddOptions, 'kind'> {
  disable?: boolean;
  enable?: boolean;
}

export async function list({ tenant, ...format }: Scope): Promise<void> {
  const api = apiFromEnv();
  const items: Principal[] = [];
  let cursor: string | undefined;
  do {
    const page = await api.get('/v1/principals', pageOf(Principal), {
      query: { tenant, cursor, limit: pageSize },
    });
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  print(format, { items }, () => describe(items));
}

export async function add(
  id: string,
  { kind, roles, keys, subject, tenant, ...format }: AddOptions,
): Promise<void> {
  const body = { id, kind, roles, keys: keys?.map(readKey), subject, tenant };
  print(format, await apiFromEnv().post('/v1/principals', WithToken, { body }), describeWithToken);
}

export async function update(id: string, options: UpdateOptions): Promise<void> {
  const { roles, keys, subject, disable, enable, tenant } = options;
  if (!roles && !keys && subject === undefined && !disable && !enable) {
    throw new CliError('Say what to change, with --roles, --keys, --subject, --disable or --enable.');
  }
  const body = {
    roles,
    keys: keys?.map(readKey),
    subject: subject === '' ? null : subject,
    disabled: enable ? false : disable,
  };
  const changed = await apiFromEnv().patch(route`/v1/principals/${id}`, Principal, {
    query: { tenant },
    body,
  });
  print(options, changed, () => describe([changed]));
}

export async function rotate(id: string, { tenant, ...format }: Scope): Promise<void> {
  const rotated = await apiFromEnv().post(route`/v1/principals/${id}/token`, WithToken, {
    query: { tenant },
  });
  print(format, rotated, describeWithToken);
}

export async function link(id: string, { tenant, ...format }: Scope): Promise<void> {
  const made = await apiFromEnv().post(route`/v1/principals/${id}/sign-in-link`, Link, { query: { tenant } });
  print(format, made, ({ url }) => [showHidden(url)]);
}

function readKey(key: string): string | object {
  const text = key.startsWith('@') ? readText(key.slice(1)).trim() : key;
  const read = text.startsWith('{') ? readObject('--keys', text) : text;
  // The gate would refuse it too, but by then it would have left this machine.
  if (typeof read === 'string' ? read.includes('PRIVATE KEY') : 'd' in read) {
    throw new CliError('--keys: that is a private key. Give the public one.');
  }
  return read;
}

function describe(principals: readonly Principal[]): string[] {
  return table([
    ['ID', 'KIND', 'ROLES', 'KEYS', 'STATE'],
    ...principals.map(({ id, kind, roles, keys, disabled }) => [
      id,
      kind,
      roles.join(',') || '-',
      String(keys.length),
      disabled ? 'disabled' : 'enabled',
    ]),
  ]);
}

function describeWithToken(principal: z.infer<typeof WithToken>): string[] {
  return [...describe([principal]), '', `Token, shown once: ${showHidden(principal.token)}`];
}
