import type { Env } from '@secondkey/config';
import { conform, parseYaml, type Place, readText } from '@secondkey/config/files';
import { variable } from '@secondkey/config/variables';
import { defaultTenant, Duration, Name } from '@secondkey/protocol';
import { z } from 'zod';

const fileMiBMax = 1;

export const Event = z.enum(['asked', 'escalated', 'reminder', 'approved', 'ended', 'unknown', 'security']);
export type Event = z.infer<typeof Event>;

const Secret = z.string().regex(/^[!-~]+$/, 'expected printable ASCII with no spaces');
const SlackId = z.string().regex(/^[A-Z][A-Z0-9]+$/, 'expected a Slack id such as C0123ABCD, not a name');

const Url = z.url({ protocol: /^https?$/, abort: true }).refine((text) => {
  const { protocol, hostname, username, password } = new URL(text);
  const isPrivate = protocol === 'https:' || ['localhost', '127.0.0.1', '[::1]'].includes(hostname);
  return isPrivate && !username && !password;
}, 'expected https (or http on loopback), with no user or password');

const Slack = z.strictObject({
  token: Secret,
  apiUrl: Url.optional(),
  votes: z
    .strictObject({
      signingSecret: Secret,
      workspace: z.union([SlackId, z.array(SlackId).min(1)]),
      people: z.array(z.strictObject({ user: SlackId, person: Name, tenant: Name.default(defaultTenant) })),
    })
    .optional(),
});
export type Slack = z.infer<typeof Slack>;

const Smtp = z.strictObject({
  host: Secret,
  port: z.int().min(1).max(65_535).default(587),
  tls: z.enum(['starttls', 'implicit', 'none']).default('starttls'),
  login: z.strictObject({ user: z.string().min(1), password: z.string().min(1) }).optional(),
  from: z.email(),
});
export type Smtp = z.infer<typeof Smtp>;

const Knock = z.strictObject({ apiKey: Secret, apiUrl: Url.default('https://api.knock.app') });
export type Knock = z.infer<typeof Knock>;

const Webhook = z.strictObject({
  url: Url,
  secret: z
    .string()
    .regex(/^whsec_[A-Za-z0-9+/]{32,86}={0,2}$/, 'expected whsec_ and base64 of 24 to 64 bytes'),
});
export type Webhook = z.infer<typeof Webhook>;

const Workflow = z.strictObject({ workflow: Name, recipients: z.array(z.string().min(1)).min(1).max(1000) });
export type Workflow = z.infer<typeof Workflow>;

const RouteEntry = z.strictObject({
  id: Name,
  tenant: Name.default(defaultTenant),
  roles: z.array(Name).min(1).optional(),
  events: z.array(Event).min(1).default(['asked', 'escalated', 'reminder']),
  interval: Duration.optional(),
  slack: SlackId.optional(),
  email: z.email().optional(),
  webhook: Webhook.optional(),
  knock: Workflow.optional(),
});

const File = z.strictObject({
  version: z.literal(1),
  remindBefore: Duration.prefault('1h'),
  collapseAlerts: Duration.prefault('5m'),
  giveUpAfter: Duration.prefault('24h'),
  slack: Slack.optional(),
  smtp: Smtp.optional(),
  knock: Knock.optional(),
  routes: z.array(RouteEntry).min(1).max(1000),
});

type Target =
  | { channel: 'slack'; account: Slack; to: string }
  | { channel: 'email'; account: Smtp; to: string }
  | { channel: 'webhook'; to: Webhook }
  | { channel: 'knock'; account: Knock; to: Workflow };

export type Route = Omit<z.infer<typeof RouteEntry>, Target['channel']> & Target;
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

function toRoute(entry: z.infer<typeof RouteEntry>, file: z.infer<typeof File>, place: Place): Route {
  const { slack, email, webhook, knock, ...route } = entry;
  const need = <Account>(account: Account | undefined, key: string): Account => {
    if (!account) throw place.error(`needs the top-level key ${key}`);
    return account;
  };
  const targets: Target[] = [];
  if (slack) targets.push({ channel: 'slack', account: need(file.slack, 'slack'), to: slack });
  if (email) targets.push({ channel: 'email', account: need(file.smtp, 'smtp'), to: email });
  if (webhook) targets.push({ channel: 'webhook', to: webhook });
  if (knock) targets.push({ channel: 'knock', account: need(file.knock, 'knock'), to: knock });
  const [target, second] = targets;
  if (!target || second) throw place.error('needs exactly one of slack, email, webhook and knock');
  return { ...route, ...target };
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
