import type { JsonObject } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import { createRemoteJWKSet, jwtVerify } from 'jose';
import * as client from 'openid-client';
import type { Identity } from './identity.rules.ts';
import { faultOfAccessToken, identityIn, lacksRoles } from './claims.ts';
import { isLoopback, type OidcSettings } from './settings.ts';

const timeoutSeconds = 10;

/** What the browser keeps between leaving for the provider and coming back. */
interface Flow {
  state: string;
  nonce: string;
  verifier: string;
}

/** At `api` a token stands for a person, and at `mcp` for their agent. None is good at both. */
type Door = 'api' | 'mcp';

/** The deployment's OpenID provider. It is first contacted when needed, so its outage stops no agent. */
export function createProvider(settings: OidcSettings, mcpUrl: () => string) {
  const {
    SECONDKEY_OIDC_ISSUER: url,
    SECONDKEY_OIDC_CLIENT_ID: clientId,
    SECONDKEY_OIDC_CLIENT_SECRET: secret,
  } = settings;
  const audience = settings.SECONDKEY_OIDC_AUDIENCE ?? clientId;

  async function discover() {
    const withSecret = { basic: client.ClientSecretBasic, post: client.ClientSecretPost };
    const authentication = secret ? withSecret[settings.SECONDKEY_OIDC_CLIENT_AUTH](secret) : client.None();
    const execute = [
      client.enableNonRepudiationChecks,
      ...(isLoopback(url) ? [client.allowInsecureRequests] : []),
    ];
    const config = await client.discovery(new URL(url), clientId, undefined, authentication, {
      execute,
      timeout: timeoutSeconds,
    });
    const metadata = config.serverMetadata();
    return { config, metadata, keys: createRemoteJWKSet(new URL(metadata.jwks_uri ?? '')) };
  }
  let discovered: ReturnType<typeof discover> | undefined;
  const provider = () =>
    (discovered ??= discover().catch((error: unknown) => {
      discovered = undefined;
      throw error;
    }));

  /** Many providers put a person's details only in their userinfo answer. */
  async function withUserInfo(claims: JsonObject, accessToken: string): Promise<JsonObject> {
    const { config, metadata } = await provider();
    const isComplete = !lacksRoles(claims, settings) && settings.SECONDKEY_OIDC_NAME_CLAIM in claims;
    if (isComplete || !metadata.userinfo_endpoint) return claims;
    return { ...(await client.fetchUserInfo(config, accessToken, String(claims.sub))), ...claims };
  }

  function checkAudience(given: unknown, door: Door): void {
    const audiences = [given].flat();
    const forMcp = settings.SECONDKEY_OIDC_MCP_AUDIENCE ?? mcpUrl();
    if (door === 'mcp') {
      if (audiences.includes(forMcp)) return;
      throw new Error(
        `its audience is not ${forMcp}. Have the provider add that to the aud claim of MCP clients' access tokens, ` +
          'or set SECONDKEY_OIDC_MCP_AUDIENCE to the audience that it gives them',
      );
    }
    if (audiences.includes(forMcp) || audiences.includes(mcpUrl()))
      throw new Error("it is an MCP client's, and good only at /mcp");
    if (!audiences.includes(audience)) throw new Error('it is for another audience');
  }

  async function readAccessToken(token: string, door: Door): Promise<JsonObject> {
    const { config, metadata, keys } = await provider();
    if (token.split('.').length === 3) {
      const checks = { issuer: metadata.issuer, requiredClaims: ['exp', 'sub'], clockTolerance: 5 };
      const { payload, protectedHeader } = await jwtVerify(token, keys, checks);
      // ID tokens are addressed to a client too, and only RFC 9068's type tells the two apart for certain.
      if (
        (door === 'mcp' || audience === clientId) &&
        !/at\+jwt$/i.test(protectedHeader.typ ?? '') &&
        !['scope', 'scp'].some((name) => name in payload)
      ) {
        throw new Error('it is an ID token');
      }
      checkAudience(payload.aud, door);
      return payload;
    }
    const found = await client.tokenIntrospection(config, token);
    if (!found.active) throw new Error('it is not active');
    checkAudience(found.aud ?? found.client_id, door);
    if (!/^bearer$/i.test(found.token_type ?? '')) throw new Error('it is no bearer access token');
    return found.sub && !found.aud ? withUserInfo(found, token) : found;
  }

  return {
    /** Exactly as the provider writes it, which clients compare. */
    async issuer(): Promise<string> {
      const { metadata } = await provider().catch(() => {
        throw new Problem(503, 'unavailable', 'The provider at SECONDKEY_OIDC_ISSUER cannot be reached.', 5);
      });
      return metadata.issuer;
    },

    async begin(redirectUri: string, prompt?: 'login'): Promise<{ location: string; flow: Flow }> {
      const flow = {
        state: client.randomState(),
        nonce: client.randomNonce(),
        verifier: client.randomPKCECodeVerifier(),
      };
      const { href } = client.buildAuthorizationUrl((await provider()).config, {
        redirect_uri: redirectUri,
        scope: settings.SECONDKEY_OIDC_SCOPE,
        ...(prompt && { prompt }),
        state: flow.state,
        nonce: flow.nonce,
        code_challenge: await client.calculatePKCECodeChallenge(flow.verifier),
        code_challenge_method: 'S256',
      });
      return { location: href, flow };
    },

    async finish(callback: URL, { state, nonce, verifier }: Flow): Promise<Identity> {
      const { config } = await provider();
      const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
      const tokens = await client.authorizationCodeGrant(config, callback, checks);
      const claims = await withUserInfo({ ...tokens.claims() }, tokens.access_token);
      // Taking silence for no roles would void the votes that this person has cast.
      if (lacksRoles(claims, settings))
        throw new Problem(
          403,
          'no_roles_claim',
          `The provider sent no ${settings.SECONDKEY_OIDC_ROLES_CLAIM} claim.`,
        );
      return identityIn(claims, settings);
    },

    /** Throws the reason why a token is not taken. */
    async identify(accessToken: string, door: Door): Promise<Identity> {
      const claims = await readAccessToken(accessToken, door);
      const fault = faultOfAccessToken(claims);
      if (fault) throw new Error(fault);
      if (lacksRoles(claims, settings))
        throw new Error(
          `it has no ${settings.SECONDKEY_OIDC_ROLES_CLAIM} claim, which SECONDKEY_OIDC_ROLES_CLAIM names`,
        );
      return identityIn(claims, settings);
    },
  };
}
