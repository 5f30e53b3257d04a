import { readText } from '@secondkey/config/text-files';
import { Action, ListedPrincipal, Name, type Principal, showHidden } from '@secondkey/protocol';
import { z } from 'zod';
import { apiFromEnv, pageOf, route } from '../api.ts';
import { CliError } from '../errors.ts';
import { type Format, print, table } from '../terminal/text.ts';
import { readObject } from './json-input.ts';

const pageSize = 200;

/** With two admins, the answer may be the action that waits for the second. */
const Changed = z.union([ListedPrincipal, Action]);
const WithToken = Changed.and(z.object({ token: z.string() }));
const Link = z.union([Action.extend({ url: z.url() }), z.object({ url: z.url(), expiresAt: z.string() })]);

interface Scope extends Format {
  tenant?: string;
}

interface AddOptions extends Scope {
  kind: Principal['kind'];
  owner?: string;
  roles?: string[];
  keys?: string[];
  subject?: string;
}

interface UpdateOptions extends Omit<AddOptions, 'kind'> {
  disable?: boolean;
  enable?: boolean;
}

export async function allPrincipals(tenant: string | undefined): Promise<ListedPrincipal[]> {
  const api = apiFromEnv();
  const items: ListedPrincipal[] = [];
  let cursor: string | undefined;
  do {
    const page = await api.get('/v1/principals', pageOf(ListedPrincipal), {
      query: { tenant, cursor, limit: pageSize },
    });
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return items;
}

export async function list({ tenant, ...format }: Scope): Promise<void> {
  print(format, { items: await allPrincipals(tenant) }, ({ items }) => [
    ...table([[...headings, 'LAST CALL'], ...items.map((each) => [...rowOf(each), lastCallOf(each)])]),
    ...whyStopped(items),
  ]);
}

export async function add(
  id: string,
  { kind, owner, roles, keys, subject, tenant, ...format }: AddOptions,
): Promise<void> {
  const body = { id, kind, owner, roles, keys: keys?.map(readKey), subject, tenant };
  print(format, await apiFromEnv().post('/v1/principals', WithToken, { body }), describeWithToken);
}

export async function update(id: string, options: UpdateOptions): Promise<void> {
  const { owner, roles, keys, subject, disable, enable, tenant } = options;
  if (owner === undefined && !roles && !keys && subject === undefined && !disable && !enable) {
    throw new CliError(
      'Say what to change, with --owner, --roles, --keys, --subject, --disable or --enable.',
    );
  }
  const body = {
    owner: owner === '' ? null : owner,
    roles,
    keys: keys?.map(readKey),
    subject: subject === '' ? null : subject,
    disabled: enable ? false : disable,
  };
  const changed = await apiFromEnv().patch(route`/v1/principals/${id}`, Changed, {
    query: { tenant },
    body,
  });
  print(options, changed, describeChanged);
}

export async function cover(id: string, role: string, options: Scope & { until: string }): Promise<void> {
  const request = { query: { tenant: options.tenant }, body: { role, until: options.until } };
  const changed = await apiFromEnv().post(route`/v1/principals/${id}/cover`, Changed, request);
  print(options, changed, describeChanged);
}

/** Needs no gate, so that each admin can make their own token and hand over only its hash. */
export async function newAdmin(id: string, format: Format): Promise<void> {
  if (!Name.safeParse(id).success)
    throw new CliError('Use up to 128 letters, digits and _.@:+|- for the id.');
  const { newToken } = await import('@secondkey/approval');
  print(format, { id, ...newToken() }, ({ token, tokenHash }) => [
    `Your token, shown once: ${token}`,
    `Have this added to SECONDKEY_ADMINS: ${id}=${tokenHash}`,
  ]);
}

export async function rotate(id: string | undefined, { tenant, ...format }: Scope): Promise<void> {
  const path = id === undefined ? '/v1/me/token' : route`/v1/principals/${id}/token`;
  print(format, await apiFromEnv().post(path, WithToken, { query: { tenant } }), describeWithToken);
}

export async function link(id: string, { tenant, ...format }: Scope): Promise<void> {
  const made = await apiFromEnv().post(route`/v1/principals/${id}/sign-in-link`, Link, { query: { tenant } });
  print(format, made, (each) => [
    ...('payloadHash' in each ? describeChanged(each) : []),
    showHidden(each.url),
  ]);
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

const headings = ['ID', 'KIND', 'ROLES', 'KEYS', 'STATE', 'OWNER'];

function rowOf({
  id,
  kind,
  owner = '-',
  roles,
  cover = {},
  keys,
  disabled,
  stopped,
}: ListedPrincipal): string[] {
  const held = roles.map((role) => (Object.hasOwn(cover, role) ? `${role} (until ${cover[role]})` : role));
  const state = disabled ? 'disabled' : stopped ? 'stopped' : 'enabled';
  return [id, kind, held.join(',') || '-', String(keys.length), state, owner];
}

function whyStopped(principals: ListedPrincipal[]): string[] {
  const lines = principals.flatMap(({ id, stopped }) => (stopped ? showHidden(`${id}: ${stopped}`) : []));
  return lines.length > 0 ? ['', ...lines] : [];
}

const lastCallOf = ({ kind, lastCallAt = 'never' }: ListedPrincipal) => (kind === 'agent' ? lastCallAt : '-');

function describeChanged(changed: z.infer<typeof Changed>): string[] {
  if (!('payloadHash' in changed)) return [...table([headings, rowOf(changed)]), ...whyStopped([changed])];
  return [
    showHidden(`This waits for a second admin. ${changed.summary ?? ''}`),
    `They approve it in the console, or with: secondkey actions approve ${changed.id}`,
  ];
}

function describeWithToken(changed: z.infer<typeof WithToken>): string[] {
  return [...describeChanged(changed), '', `Token, shown once: ${showHidden(changed.token)}`];
}
