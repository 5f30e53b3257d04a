// A person signs in from an MCP client. The provider's token then stands for an agent that they own, and never for them.
import { type Action, type Principal, sha256 } from '@secondkey/protocol';
import { faultLogger, Problem } from '@secondkey/runtime';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { problemFor, unlessRefused } from '../core/api.ts';
import { Refused } from '../core/refusal.rules.ts';
import { type Account, accountKey } from '../core/state.rules.ts';
import type { Parts } from '../parts.ts';
import { asCaller, callerOf, ownerDisabled } from '../people/caller.rules.ts';
import { addOwnedAgent, loginKey } from '../people/principals.rules.ts';
import { withSecondAdmin } from '../people/two-admins.rules.ts';
import { type Auth, bearerIn, newToken, unauthenticated } from './auth.ts';
import { type Identity, noRole } from './identity.rules.ts';

export const mcpPath = '/mcp';
const metadataPath = '/.well-known/oauth-protected-resource';

/** One for each person, and not for each client: a client that registers again would escape its limits and its halt. */
const agentIdFor = ({ id }: Principal) =>
  `${id.replace(/@.*/, '').slice(0, 48)}.mcp.${sha256(id).slice(0, 12)}`;

const scopeOf = ({ settings: { oidc } }: Auth) =>
  oidc?.SECONDKEY_OIDC_MCP_SCOPE ?? oidc?.SECONDKEY_OIDC_SCOPE ?? '';

/** RFC 9728. Some clients look only at the root. */
export function serveResourceMetadata(http: FastifyInstance, auth: Auth): void {
  const { provider } = auth;
  if (!provider) return;
  for (const path of [metadataPath + mcpPath, metadataPath]) {
    http.get(path, { schema: { hide: true } }, async () => ({
      resource: auth.origin() + mcpPath,
      resource_name: 'Secondkey',
      authorization_servers: [await provider.issuer()],
      scopes_supported: scopeOf(auth).trim().split(/\s+/),
      bearer_methods_supported: ['header'],
    }));
  }
}

/** Tells a client that got a 401 where to sign in. Few show a body, so the reason goes here too. */
export function challenge(reply: FastifyReply, auth: Auth, reason: string): void {
  if (!auth.provider) return;
  const hasTried = reply.request.headers.authorization !== undefined;
  const parameters = Object.entries({
    resource_metadata: auth.origin() + metadataPath + mcpPath,
    scope: scopeOf(auth),
    ...(hasTried && { error: 'invalid_token', error_description: reason }),
  }).map(([name, value]) => `${name}="${value.replace(/[^ -~]|["\\]/g, "'")}"`);
  reply.header('www-authenticate', `Bearer ${parameters.join(', ')}`);
  reply.header('access-control-expose-headers', 'www-authenticate');
}

/** Gives the function that finds the agent for an Authorization header, unless that holds a token of our own. */
export function createMcpSignIn({ context, commit, reads }: Parts, auth: Auth) {
  const onRefusal = faultLogger(context.log, `refused an access token at ${mcpPath}`);

  /** A token for another application may list other roles, and losing one voids votes. So it changes none. */
  async function personFor(identity: Identity): Promise<Account> {
    if (identity.roles?.length === 0) throw problemFor(noRole);
    const key = await reads.login(loginKey(identity.login));
    const known = key === undefined ? undefined : (await reads.account(key))?.principal;
    const stays = known?.roles.length && (!identity.isTenantClaimed || known.tenant === identity.tenant);
    const person = await auth.byIdentity(stays ? { ...identity, roles: undefined } : identity);
    if (person.principal.disabled) throw problemFor(ownerDisabled);
    return person;
  }

  /** Makes the agent, or gives the action in which a second admin decides. Only one that has lapsed is asked again. */
  async function askFor(person: Account, id: string): Promise<Action | undefined> {
    const { principal } = person;
    for (let round = 0; ; round++) {
      // The hash of the person's token is in it so that nobody else can work it out.
      const actionId = `act_${sha256(JSON.stringify([id, person.tokenHash, round])).slice(0, 32)}`;
      const asked = (await reads.action(actionId))?.action;
      if (asked?.status === 'expired' || asked?.status === 'cancelled') continue;
      if (asked) return asked;
      const adding = withSecondAdmin(principal, actionId, addOwnedAgent(principal, id, newToken().tokenHash));
      const made = await commit(asCaller(callerOf(person), adding));
      if (made instanceof Refused && made.code === 'already_exists') return undefined;
      const kept = unlessRefused(made);
      return 'action' in kept ? kept.action : undefined;
    }
  }

  async function agentOf(person: Account): Promise<Account> {
    const { tenant, id: owner } = person.principal;
    const id = agentIdFor(person.principal);
    const find = () => reads.account(accountKey(tenant, id));
    const known = await find();
    const held = known ? undefined : await askFor(person, id);
    const agent = known ?? (await find());
    if (!agent) {
      const why = held?.final
        ? `Your agent was not added, as ${held.id} is ${held.status}. Admins can add ${id}, with you as its owner.`
        : `Your agent waits for an admin's approval at ${auth.origin()}/actions/${held?.id}. Then connect again.`;
      throw new Problem(403, 'forbidden', why);
    }
    if (agent.principal.owner !== owner)
      throw new Problem(403, 'forbidden', `${id} is not an agent of yours. Ask an admin.`);
    if (agent.principal.disabled) throw new Problem(403, 'forbidden', `Your agent ${id} is disabled.`);
    return agent;
  }

  return async (authorization: string): Promise<Account | undefined> => {
    const token = bearerIn(authorization);
    if (!auth.provider || !token || (await auth.isOwnToken(token))) return undefined;
    // An outage is no reason to sign in again, so it is not answered as a bad token.
    await auth.provider.issuer();
    const identity = await auth.provider.identify(token, 'mcp').catch((error: Error) => {
      onRefusal(new Error(error.message));
      throw unauthenticated(`This is no access token that ${mcpPath} takes: ${error.message}.`);
    });
    return agentOf(await personFor(identity));
  };
}
