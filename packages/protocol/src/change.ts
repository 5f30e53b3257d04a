// What needs two admins. The approval service holds it back, and the verifier finds any that it did not.
import { z } from 'zod';
import { sha256 } from './hash.ts';
import { canonicalJson } from './json.ts';
import { Hash, Name, Time } from './names.ts';
import { Passkey } from './passkey.ts';
import { hasPermit, Login, Principal } from './principal.ts';

/** The built-in tool. No policy file defines it, and no agent can propose it. */
export const changeTool = 'secondkey.change_principal';
export const changeToolHash = sha256(`${changeTool}.v1`);

/** The power that a principal gains. */
const Gains = z
  .strictObject({
    add: Principal.shape.kind,
    enable: z.literal(true),
    roles: z.array(Name),
    cover: z.record(Name, Time),
    keys: Principal.shape.keys,
    login: Login,
    passkey: Passkey,
    passkeyPermit: z.literal(true),
  })
  .partial();
type Gains = z.infer<typeof Gains>;

/** The built-in tool's arguments. A token or a sign-in link goes by its hash. */
export const Change = Gains.extend({
  tenant: Name,
  id: Name,
  tokenHash: Hash.optional(),
  linkHash: Hash.optional(),
  /** Admins who may not approve it. */
  notBy: z.array(Name).optional(),
});
export type Change = z.infer<typeof Change>;

const differs = (one: unknown, other: unknown) => canonicalJson(one ?? null) !== canonicalJson(other ?? null);

/** What a revision adds to the one before. An agent that is new and has no role gains nothing by it. */
export function gainsOf(before: Principal | undefined, after: Principal, at: number): Gains {
  if (!before && after.kind === 'agent' && after.roles.length === 0) return {};
  const isCover = ({ cover = {} }: Principal, role: string) => Object.hasOwn(cover, role);
  const endOf = (principal: Principal | undefined, role: string) => {
    if (!principal?.roles.includes(role)) return 0;
    return isCover(principal, role) ? Date.parse(principal.cover?.[role] ?? '') : Infinity;
  };
  const longer = after.roles.filter((role) => endOf(after, role) > endOf(before, role));
  const roles = longer.filter((role) => !isCover(after, role));
  const cover = Object.entries(after.cover ?? {}).filter(([role]) => longer.includes(role));
  const keys = after.keys.filter((key) => !before?.keys.includes(key));
  // A later passkey is vouched for by an earlier one, or by a permit that two admins gave.
  const [passkey] = before && !before.hasEnrolled && !hasPermit(before, at) ? after.passkeys : [];
  return {
    ...(!before && { add: after.kind }),
    ...(before?.disabled && !after.disabled && { enable: true }),
    ...(roles.length > 0 && { roles }),
    ...(cover.length > 0 && { cover: Object.fromEntries(cover) }),
    ...(keys.length > 0 && { keys }),
    ...(after.login && differs(after.login, before?.login) && { login: after.login }),
    ...(passkey && { passkey }),
    ...(after.passkeyPermit &&
      differs(after.passkeyPermit, before?.passkeyPermit) && { passkeyPermit: true }),
  };
}

/** Whether a change asked for all of these gains. It may have asked for more, which the principal had by then. */
export function asksFor(change: Change, { roles = [], keys = [], cover = {}, ...rest }: Gains): boolean {
  return (
    roles.every((role) => change.roles?.includes(role)) &&
    keys.every((key) => change.keys?.includes(key)) &&
    Object.entries(cover).every(([role, until]) => change.cover?.[role] === until) &&
    Object.entries(rest).every(([name, value]) => !differs(value, change[name as keyof typeof rest]))
  );
}

/** The line that the second admin reads. */
export function describeChange(change: Change): string {
  const { tenant, id, add, enable, roles = [], cover = {}, keys = [], login, passkey } = change;
  const gains = [
    add && `add as ${add === 'agent' ? 'an agent' : 'a person'}`,
    enable && 'enable',
    roles.length > 0 && `give the ${roles.length > 1 ? 'roles' : 'role'} ${roles.join(', ')}`,
    ...Object.entries(cover).map(([role, until]) => `give the role ${role} until ${until}`),
    change.tokenHash && 'issue a token, which the asker holds',
    change.linkHash && 'issue a sign-in link, which the asker holds',
    keys.length > 0 && `add ${keys.length > 1 ? 'signing keys' : 'a signing key'}`,
    login && 'link to a subject at the identity provider',
    passkey && 'add a first passkey',
    change.notBy && `not to be approved by ${change.notBy.join(' or ')}, who could sign in as them`,
    change.passkeyPermit && 'permit a new passkey',
  ];
  return `${id} in ${tenant}: ${gains.filter(Boolean).join('; ')}`;
}
