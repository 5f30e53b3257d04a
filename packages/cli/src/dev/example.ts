import { Action, randomHex } from '@secondkey/protocol';
import { z } from 'zod';
import { orderIds } from '../../../../examples/shop/index.ts';
import {
  addPrincipal,
  type Api,
  createApi,
  holderOf,
  pageOf,
  refusedWith,
  route,
  signInLink,
  Token,
} from '../api.ts';
import type { ClientEnv } from './embedded-gate.ts';

export { default as examplePolicy } from '../../../../examples/refunds.yaml';

/** The example's principals, by the variable that holds each one's token. */
const principals = {
  SUPPORT_AGENT_TOKEN: { id: 'support-agent', kind: 'agent' },
  SUPPORT_LEAD_TOKEN: { id: 'support-lead', kind: 'person', roles: ['support'] },
  FINANCE_LEAD_TOKEN: { id: 'finance-lead', kind: 'person', roles: ['finance'] },
} as const;

export type ExampleTokens = Record<keyof typeof principals, string>;

const refundDollars = 42;
const verdictWaitSeconds = 10;

const Order = z.object({ paid: z.number(), refunded: z.number() });

const Waiting = z.object({ items: z.array(z.object({ about: z.object({ id: z.string() }) })) });

/** Those of the example's principals for whom a change waits for a second admin. */
export async function waitingForAdmin(admin: Api): Promise<Set<string>> {
  const answer = await admin.get('/v1/waiting-changes', Waiting).catch(refusedWith('unauthenticated'));
  const ids = Object.values(principals).map(({ id }) => id);
  return new Set(ids.filter((id) => answer?.items.some(({ about }) => about.id === id)));
}

/** Adds the principals that are missing. One whose token is no longer in `saved` gets a new token. */
export async function ensurePrincipals(
  { SECONDKEY_URL: url, SECONDKEY_TOKEN: adminToken }: ClientEnv,
  saved: NodeJS.Dict<string> = {},
): Promise<ExampleTokens> {
  const admin = createApi(url, adminToken);
  const waiting = await waitingForAdmin(admin);

  async function tokenFor(variable: keyof ExampleTokens): Promise<string> {
    const body = principals[variable];
    const known = saved[variable];
    if (known && (waiting.has(body.id) || (await holderOf(url, known)))) return known;
    const added = await addPrincipal(admin, body);
    return (added ?? (await admin.post(route`/v1/principals/${body.id}/token`, Token))).token;
  }

  return {
    SUPPORT_AGENT_TOKEN: await tokenFor('SUPPORT_AGENT_TOKEN'),
    SUPPORT_LEAD_TOKEN: await tokenFor('SUPPORT_LEAD_TOKEN'),
    FINANCE_LEAD_TOKEN: await tokenFor('FINANCE_LEAD_TOKEN'),
  };
}

/** The refund that waits for a person, proposed now if none does. Undefined if it cannot be had. */
export async function ensureWaitingRefund(agent: Api, shopUrl: string): Promise<Action | undefined> {
  const query = { status: 'pending', tool: 'issue_refund', limit: 1 };
  // A disabled agent is the user's doing, and no reason not to start.
  const page = await agent
    .get('/v1/actions', pageOf(Action), { query })
    .catch(refusedWith('unauthenticated'));
  if (!page) return undefined;
  const waiting = page.items.find(({ expiresAt }) => expiresAt && Date.parse(expiresAt) > Date.now());
  if (waiting) return waiting;

  const orderId = await refundableOrder(shopUrl);
  if (!orderId) return undefined;
  const proposed = await agent.post('/v1/actions', Action, {
    query: { wait: verdictWaitSeconds, until: 'pending' },
    headers: { 'idempotency-key': `example-${randomHex()}` },
    body: {
      tool: 'issue_refund',
      args: { orderId, amount: refundDollars, reason: 'Arrived damaged' },
      context: { userRequest: 'The lamp arrived with a cracked shade. Can I have some of my money back?' },
    },
  });
  return proposed.status === 'pending' ? proposed : undefined;
}

async function refundableOrder(shopUrl: string): Promise<string | undefined> {
  for (const id of orderIds) {
    const answer = await fetch(`${shopUrl}/orders/${id}`, { signal: AbortSignal.timeout(2000) })
      .then((response) => response.json())
      .catch(() => undefined);
    const order = Order.safeParse(answer).data;
    if (order && order.paid - order.refunded >= refundDollars) return id;
  }
  return undefined;
}

/** A one-time link into the console for each of these people, unless links are switched off. */
export async function signInLinks(
  client: ClientEnv,
  pages: Record<string, string>,
): Promise<Map<string, string>> {
  const admin = createApi(client.SECONDKEY_URL, client.SECONDKEY_TOKEN);
  const links = new Map<string, string>();
  for (const [id, next] of Object.entries(pages)) {
    const link = await signInLink(admin, id, next);
    if (link) links.set(id, link.url);
  }
  return links;
}
