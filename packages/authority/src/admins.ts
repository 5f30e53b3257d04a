// What needs two admins. The approval service holds it back, and the verifier finds any that it did not.
import {
  canonicalJson,
  type Change,
  type Gains,
  hasPermit,
  type Principal,
  type Voter,
} from '@secondkey/protocol';

const differs = (one: unknown, other: unknown) => canonicalJson(one ?? null) !== canonicalJson(other ?? null);

/** What a revision adds to the one before. An agent that is new and has no role or owner gains nothing by it. */
export function gainsOf(before: Principal | undefined, after: Principal, at: number): Gains {
  if (!before && after.kind === 'agent' && after.roles.length === 0 && !after.owner) return {};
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
    ...(after.owner !== before?.owner && (after.owner ? { owner: after.owner } : { disown: true })),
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

/** The changes that take from a principal all that it is to lose. Undefined if that is nothing. */
export function lossesOf(before: Principal, wanted: Principal): Partial<Principal> | undefined {
  const left = {
    roles: before.roles.filter((role) => wanted.roles.includes(role)),
    keys: before.keys.filter((key) => wanted.keys.includes(key)),
    login: differs(before.login, wanted.login) ? null : before.login,
    disabled: before.disabled || wanted.disabled,
  };
  const lost = Object.entries(left).filter(([name, value]) =>
    differs(value, before[name as keyof typeof left]),
  );
  return lost.length > 0 ? Object.fromEntries(lost) : undefined;
}

/** Whether an admin other than the asker approved, so that the policy service's key cannot stand in for one. */
export function isSeconded(asker: string, voters: readonly Voter[]): boolean {
  return voters.some(({ id, roles }) => id !== asker && roles.includes('admin'));
}
