import { defaultTenant, type JsonObject, Name, sha256 } from '@secondkey/protocol';
import type { Identity } from './identity.rules.ts';
import type { OidcSettings } from './settings.ts';

/** As the roles claim, this leaves roles to Secondkey's own admins. */
const noClaim = 'none';

/** A claim by its whole name, which may hold dots as a URL does, or else by a dotted path. */
function claimAt(claims: JsonObject, name: string): unknown {
  const own = (value: unknown, key: string) =>
    Object.hasOwn(Object(value), key) ? (value as JsonObject)[key] : undefined;
  return own(claims, name) ?? name.split('.').reduce(own, claims);
}

export function lacksRoles(claims: JsonObject, { SECONDKEY_OIDC_ROLES_CLAIM: name }: OidcSettings): boolean {
  return name !== noClaim && claimAt(claims, name) === undefined;
}

/** Okta's ID tokens have in `sub` what its access tokens have in `uid`, so `sub` stands in for a missing claim. */
function subjectIn(claims: JsonObject, { SECONDKEY_OIDC_SUBJECT_CLAIM: name }: OidcSettings): string {
  // Entra gives one person another `sub` in each application, which would let them fill two seats.
  if (name === 'sub' && 'oid' in claims && 'tid' in claims)
    throw new Error('SECONDKEY_OIDC_SUBJECT_CLAIM must be oid for this provider');
  const subject = claimAt(claims, name) ?? claims.sub;
  if (typeof subject !== 'string' || subject === '') throw new Error('it names no subject');
  return subject;
}

/** Without a map, a group whose name could be a role's is that role. Keycloak writes a group as a path. */
function rolesOf(group: string, { SECONDKEY_OIDC_ROLE_MAP: map }: OidcSettings): string[] {
  const name = group.replace(/^\//, '');
  return [(map ? (map.get(group) ?? map.get(name)) : Name.safeParse(name).data) ?? []].flat();
}

/** Reads a person out of claims that have been verified. */
export function identityIn(claims: JsonObject, settings: OidcSettings): Identity {
  const {
    SECONDKEY_OIDC_NAME_CLAIM,
    SECONDKEY_OIDC_ROLES_CLAIM: rolesClaim,
    SECONDKEY_OIDC_TENANT_CLAIM,
  } = settings;
  const subject = subjectIn(claims, settings);
  const tenant = SECONDKEY_OIDC_TENANT_CLAIM
    ? Name.safeParse(claimAt(claims, SECONDKEY_OIDC_TENANT_CLAIM)).data
    : defaultTenant;
  if (!tenant) throw new Error(`its ${SECONDKEY_OIDC_TENANT_CLAIM} claim names no tenant`);

  const isUnverified = SECONDKEY_OIDC_NAME_CLAIM === 'email' && String(claims.email_verified) === 'false';
  const name = isUnverified ? undefined : claimAt(claims, SECONDKEY_OIDC_NAME_CLAIM);
  const groups = [claimAt(claims, rolesClaim)].flat().filter((group) => typeof group === 'string');
  const roles = groups.flatMap((group) => rolesOf(group, settings));
  return {
    login: { issuer: settings.SECONDKEY_OIDC_ISSUER, subject },
    tenant,
    isTenantClaimed: SECONDKEY_OIDC_TENANT_CLAIM !== undefined,
    unusedGroups: groups.filter((group) => rolesOf(group, settings).length === 0),
    id: Name.safeParse(name).data ?? Name.safeParse(subject).data ?? `person-${sha256(subject).slice(0, 16)}`,
    roles: rolesClaim === noClaim ? undefined : [...new Set(roles)],
    aliases: [subject, name, claims.email, claims.preferred_username].filter(
      (alias) => typeof alias === 'string',
    ),
    issuedAt: typeof claims.iat === 'number' ? claims.iat * 1000 : Date.now(),
  };
}

/** Why an access token's claims are not those of a person using this API, if they are not. */
export function faultOfAccessToken(claims: JsonObject): string | undefined {
  if ('at_hash' in claims || claims.typ === 'ID' || claims.token_use === 'id') return 'it is an ID token';
  if ('cnf' in claims) return 'it is bound to a key, and only bearer tokens are taken';
  const isClient =
    [claims.client_id, claims.azp, claims.cid, claims.oid].includes(claims.sub) ||
    String(claims.sub).endsWith('@clients') ||
    /^client.credentials$/.test(String(claims.gty)) ||
    claims.idtyp === 'app' ||
    String(claims.preferred_username).startsWith('service-account-');
  return isClient ? "it is a program's token, not a person's" : undefined;
}
