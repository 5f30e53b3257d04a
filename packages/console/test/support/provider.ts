import { createHash, generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';
import { afterAll, beforeAll } from 'vitest';
import { type Env, TestGate, unique } from '../../../../test/support/index.ts';
import { originOf, Visitor } from './session.ts';

export interface Account {
  sub: string;
  email: string;
  email_verified?: boolean;
  groups: string[];
}

/** What an access token is for. Without it, the token is opaque and has no audience. */
export interface Resource {
  audience: string;
  format: 'jwt' | 'opaque';
}

export const clientId = 'secondkey';
const secret = unique('secret');
const scope = 'openid profile email';
const lifetimes = ['AccessToken', 'ClientCredentials', 'Grant', 'IdToken', 'Interaction', 'Session'];

/** A real OpenID provider, with two clients: the gate, and a team's own `frontend`. */
export class IdentityProvider {
  /** The query of each authorization request. */
  readonly requests: Env[] = [];
  readonly #accounts = new Map<string, Account>();
  readonly #server = createServer();
  #atKeyboard = '';
  #gateOrigin = () => '';
  #provider?: Provider;

  get issuer(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  async start(gateOrigin: () => string): Promise<void> {
    this.#gateOrigin = gateOrigin;
    this.#server.on('request', (request, response) => void this.#handle(request, response));
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
  }

  async stop(): Promise<void> {
    this.#server.close().closeAllConnections();
    await once(this.#server, 'close');
  }

  /** Adds or changes an account, and makes it the one that signs in next. */
  expect(changes: Partial<Account> = {}): Account {
    const sub = changes.sub ?? unique('subject');
    const account = {
      sub,
      email: `${sub}@example.com`,
      email_verified: true,
      groups: ['support'],
      ...changes,
    };
    this.#accounts.set(sub, account);
    this.#atKeyboard = sub;
    return account;
  }

  /** Takes the expected account through the code flow. */
  async userTokens(client: string, resource?: Resource): Promise<Env> {
    const verifier = randomBytes(32).toString('base64url');
    const shared = { redirect_uri: this.#redirectUri, ...indicator(resource) };
    const query = new URLSearchParams({
      ...shared,
      client_id: client,
      response_type: 'code',
      scope,
      code_challenge: createHash('sha256').update(verifier).digest('base64url'),
      code_challenge_method: 'S256',
    });
    const back = await new Visitor(this.issuer).follow(`/auth?${query}`, (url) => url.origin !== this.issuer);
    const code = back.searchParams.get('code') ?? '';
    return this.#token(client, {
      ...shared,
      grant_type: 'authorization_code',
      code,
      code_verifier: verifier,
    });
  }

  machineTokens(client: string, resource?: Resource): Promise<Env> {
    return this.#token(client, { grant_type: 'client_credentials', ...indicator(resource) });
  }

  get #redirectUri(): string {
    return `${this.#gateOrigin()}/auth/oidc/callback`;
  }

  async #token(client: string, form: Env): Promise<Env> {
    const response = await fetch(`${this.issuer}/token`, {
      method: 'POST',
      headers: { authorization: `Basic ${btoa(`${client}:${secret}`)}` },
      body: new URLSearchParams(form),
    });
    if (!response.ok) throw new Error(`The provider refused: ${await response.text()}`);
    return (await response.json()) as Env;
  }

  async #handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // Made on first use, because the redirect URI holds the gate's port.
    const provider = (this.#provider ??= this.#configure());
    const { pathname, searchParams } = new URL(request.url ?? '', this.issuer);
    if (pathname === '/auth') this.requests.push(Object.fromEntries(searchParams));
    if (!pathname.startsWith('/interaction/')) return provider.callback()(request, response);

    // In place of the provider's sample pages, which load fonts from the internet.
    const { params } = await provider.interactionDetails(request, response);
    const accountId = this.#atKeyboard;
    const grant = new provider.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    if (params.resource) grant.addResourceScope(params.resource, params.scope);
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  }

  #configure(): Provider {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    return new Provider(this.issuer, {
      clients: [clientId, 'frontend'].map((id) => ({
        client_id: id,
        client_secret: secret,
        redirect_uris: [this.#redirectUri],
        grant_types: ['authorization_code', 'client_credentials'],
      })),
      jwks: { keys: [privateKey.export({ format: 'jwk' })] },
      cookies: { keys: [secret] },
      ttl: Object.fromEntries(lifetimes.map((name) => [name, 600])),
      pkce: { required: () => true },
      claims: { email: ['email', 'email_verified'], profile: ['groups', 'org'] },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => this.#accounts.get(sub) }),
      // A machine's token gets a reviewer's role too, so that only its kind can keep it from voting.
      extraTokenClaims: (_, { accountId }) => {
        const { sub: _sub, ...claims } = this.#accounts.get(accountId) ?? { sub: '', groups: ['support'] };
        return claims;
      },
      features: {
        devInteractions: { enabled: false },
        clientCredentials: { enabled: true },
        introspection: { enabled: true, allowedPolicy: () => true },
        resourceIndicators: {
          getResourceServerInfo: (_, resource) => {
            const [, accessTokenFormat, ...audience] = resource.split(':');
            return { scope, audience: audience.join(':'), accessTokenFormat };
          },
        },
      },
    });
  }
}

const indicator = (resource?: Resource) =>
  resource && { resource: `urn:${resource.format}:${resource.audience}` };

/** One provider for the file, and a gate that trusts it and reads roles from `groups`. */
export function useGateWithProvider(settings: Env = {}) {
  const provider = new IdentityProvider();
  const gate = new TestGate('dev');
  beforeAll(async () => {
    await provider.start(() => originOf(gate));
    Object.assign(gate.env, {
      SECONDKEY_OIDC_ISSUER: provider.issuer,
      SECONDKEY_OIDC_CLIENT_ID: clientId,
      SECONDKEY_OIDC_CLIENT_SECRET: secret,
      SECONDKEY_OIDC_ROLES_CLAIM: 'groups',
      ...settings,
    });
    await gate.open();
  }, 120_000);
  afterAll(() => Promise.all([gate.close(), provider.stop()]));
  return { gate, provider };
}
