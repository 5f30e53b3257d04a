import type { ListedPrincipal, Principal } from '@secondkey/protocol';
import { accountKey, ownerKeys } from '../core/state.rules.ts';
import type { Reads } from '../reads.ts';
import { hasEnded } from './principals.rules.ts';

/** Adds why an agent that is not itself disabled cannot call, if that is so. */
export async function withWhyStopped(reads: Reads, principal: Principal): Promise<ListedPrincipal> {
  const { tenant, id, kind, disabled, keys } = principal;
  if (kind !== 'agent' || disabled) return principal;
  const [account, owner] = await Promise.all(
    [accountKey(tenant, id), ...ownerKeys(principal)].map((key) => reads.account(key)),
  );
  if (owner?.principal.disabled)
    return { ...principal, stopped: `Its owner, ${principal.owner}, is disabled.` };
  if (!account || !hasEnded(account.tokenHash) || keys.length > 0) return principal;
  return {
    ...principal,
    stopped: `Its token and any signing keys ended when its owner changed. For a new token: secondkey principals rotate ${id}`,
  };
}
