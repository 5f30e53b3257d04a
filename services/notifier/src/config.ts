import { ownerRole } from '@secondkey/authority';
import type { Env } from '@secondkey/config';
import { conform, parseYaml, type Place, readText } from '@secondkey/config/files';
import { variable } from '@secondkey/config/variables';
import { defaultTenant, Duration, Name } from '@secondkey/protocol';
import { z } from 'zod';
import { accounts, type ChannelName, channels } from './channels/index.ts';

const fileMiBMax = 1;

export const Event = z.enum(['asked', 'escalated', 'reminder', 'approved', 'ended', 'unknown', 'security']);
export type Event = z.infer<typeof Event>;

const channelNames = Object.keys(channels) as ChannelName[];
const targets = Object.fromEntries(channelNames.map((name) => [name, channels[name].to.optional()]));

const RouteEntry = z.strictObject({
  id: Name,
  tenant: Name.default(defaultTenant),
  roles: z.array(Name).min(1).optional(),
  owner: Name.optional(),
  events: z.array(Event).min(1).default(['asked', 'escalated', 'reminder']),
  interval: Duration.optional(),
  ...(targets as Record<ChannelName, (typeof targets)[string]>),
});

const File = z.strictObject({
  version: z.literal(1),
  remindBefore: Duration.prefault('1h'),
  collapseAlerts: Duration.prefault('5m'),
  giveUpAfter: Duration.prefault('24h'),
  ...accounts,
  routes: z.array(RouteEntry).min(1).max(1000),
});

export type Route = z.infer<typeof RouteEntry> & { channel: ChannelName; account: unknown };
export type Config = Omit<z.infer<typeof File>, 'routes'> & { routes: Route[] };

export function loadConfig(file: string, env: Env): Config {
  return parseConfig(readText(file, "the notifier's file", fileMiBMax), file, env);
}

export function parseConfig(text: string, file: string, env: Env): Config {
  const { value, place } = parseYaml(text, file);
  const config = conform(File, fillVariables(value, place, env), place);
  const people = config.slack?.votes?.people.map(({ tenant, user }) => `${user} in the tenant ${tenant}`);
  refuseRepeats(people ?? [], place.at('slack', 'votes', 'people'));
  refuseRepeats(
    config.routes.map(({ id }) => id),
    place.at('routes'),
  );
  const routes = config.routes.map((entry, index) => toRoute(entry, config, place.at('routes', index)));
  return { ...config, routes };
}

function toRoute(entry: z.infer<typeof RouteEntry>, file: Record<string, unknown>, place: Place): Route {
  const [channel, second] = channelNames.filter((name) => entry[name]);
  if (!channel || second) throw place.error(`needs exactly one of ${channelNames.join(', ')}`);
  if (entry.roles?.includes(ownerRole))
    throw place.at('roles').error(`cannot name ${ownerRole}. Give each owner a route, with owner: ID`);
  if (entry.owner && entry.roles) throw place.at('owner').error('cannot go with roles: write two routes');
  const { accountKey } = channels[channel];
  if (accountKey && !file[accountKey]) throw place.error(`needs the top-level key ${accountKey}`);
  return { ...entry, channel, account: accountKey && file[accountKey] };
}

function refuseRepeats(names: readonly string[], place: Place): void {
  const seen = new Set<string>();
  for (const [index, name] of names.entries()) {
    if (seen.has(name)) throw place.at(index).error(`${name} is already listed above`);
    seen.add(name);
  }
}

function fillVariables(value: unknown, place: Place, env: Env): unknown {
  if (Array.isArray(value)) return value.map((item, index) => fillVariables(item, place.at(index), env));
  if (typeof value === 'object' && value !== null) {
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, fillVariables(item, place.at(key), env)]),
    );
  }
  if (typeof value !== 'string') return value;
  return value.replace(/\$\{(?:([A-Za-z_]\w*)\})?/g, (_match, name?: string) => {
    if (!name) throw place.error('write a variable as ${NAME}');
    const filled = variable(env, name);
    if (!filled) throw place.error(`the variable ${name} is not set`);
    return filled;
  });
}
