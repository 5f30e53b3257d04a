import { type Env, readConfig } from '@secondkey/config';
import { Duration, Name, parseJson } from '@secondkey/protocol';
import { z } from 'zod';

const Origin = z
  .url({ protocol: /^https?$/ })
  .refine((url) => URL.parse(url)?.pathname === '/', 'expected an origin, with no path')
  .transform((url) => new URL(url).origin);

export const isLoopback = (url: string) =>
  ['localhost', '127.0.0.1', '[::1]'].includes(new URL(url).hostname);

const Config = z.object({
  SECONDKEY_PUBLIC_URL: Origin.optional(),
  SECONDKEY_CORS_ORIGINS: z
    .string()
    .transform((list) => list.trim().split(/[\s,]+/))
    .pipe(z.array(Origin))
    .default([]),
  SECONDKEY_PERSONAL_TOKENS: z.stringbool().default(true),
  SECONDKEY_SESSION_LIFETIME: Duration.prefault('12h'),
});

const RoleMap = z
  .string()
  .transform((text, context) => {
    try {
      return parseJson(text);
    } catch (error) {
      context.addIssue({
        code: 'custom',
        message: `expected JSON such as {"Support Team": "support"}: ${(error as Error).message}`,
      });
      return z.NEVER;
    }
  })
  .pipe(z.record(z.string(), z.union([Name, z.array(Name)], 'expected a role, or a list of roles')))
  .transform((map) => new Map(Object.entries(map)));

const OidcConfig = z
  .object({
    SECONDKEY_OIDC_ISSUER: z
      .url({ abort: true })
      .refine((url) => url.startsWith('https:') || isLoopback(url), 'must be https')
      .transform((url) => new URL(url).href),
    SECONDKEY_OIDC_CLIENT_ID: z.string(),
    SECONDKEY_OIDC_CLIENT_SECRET: z.string().optional(),
    SECONDKEY_OIDC_CLIENT_AUTH: z.enum(['basic', 'post']).default('basic'),
    SECONDKEY_OIDC_SUBJECT_CLAIM: z.string().default('sub'),
    SECONDKEY_OIDC_SCOPE: z.string().default('openid profile email'),
    SECONDKEY_OIDC_AUDIENCE: z.string().optional(),
    SECONDKEY_OIDC_MCP_AUDIENCE: z.string().optional(),
    SECONDKEY_OIDC_MCP_SCOPE: z.string().optional(),
    SECONDKEY_OIDC_NAME_CLAIM: z.string().default('email'),
    SECONDKEY_OIDC_ROLES_CLAIM: z.string().default('roles'),
    SECONDKEY_OIDC_ROLE_MAP: RoleMap.optional(),
    SECONDKEY_OIDC_TENANT_CLAIM: z.string().optional(),
  })
  .refine(
    ({
      SECONDKEY_OIDC_MCP_AUDIENCE: forAgents,
      SECONDKEY_OIDC_AUDIENCE: forPeople,
      SECONDKEY_OIDC_CLIENT_ID: clientId,
    }) => forAgents === undefined || (forAgents !== forPeople && forAgents !== clientId),
    {
      path: ['SECONDKEY_OIDC_MCP_AUDIENCE'],
      message: "must differ from SECONDKEY_OIDC_AUDIENCE and the client's id, or an agent's token could vote",
    },
  );
export type OidcSettings = z.infer<typeof OidcConfig>;

export function readSettings(env: Env) {
  const config = readConfig(Config, env);
  return {
    publicUrl: config.SECONDKEY_PUBLIC_URL,
    corsOrigins: config.SECONDKEY_CORS_ORIGINS,
    personalTokens: config.SECONDKEY_PERSONAL_TOKENS,
    sessionMs: config.SECONDKEY_SESSION_LIFETIME,
    oidc: env.SECONDKEY_OIDC_ISSUER ? readConfig(OidcConfig, env) : undefined,
  };
}
