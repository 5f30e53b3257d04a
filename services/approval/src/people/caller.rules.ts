import type { Principal } from '@secondkey/protocol';
import { Refused } from '../core/refusal.rules.ts';
import { type Account, accountKey, ownerKeys } from '../core/state.rules.ts';
import type { Command, World } from '../core/world.rules.ts';

/** Who asked, as they stood when they were identified, which may be long before their command runs. */
export interface Caller {
  principal: Principal;
  /** Whether the credential that they showed still opens this account. */
  opens(account: Account): boolean;
}

/** The caller has lost something since they were identified, so their command did not run. */
export class Lapsed extends Refused {}

export const credentialLapsed = new Lapsed(
  'unauthenticated',
  'This token or session is unknown, over, replaced, disabled or not yet approved.',
);

export const ownerDisabled = new Lapsed('forbidden', "This agent's owner is disabled.");

/** The holder of a token or a session, either of which the account's next epoch calls into doubt. */
export function callerOf({ principal, epoch }: Account): Caller {
  return { principal, opens: (account) => account.epoch === epoch };
}

/** Roles only ever add authority, so while none is lost, every check that was made on the old ones stands. */
function lapseOf(caller: Caller, key: string, { accounts }: World): Lapsed | undefined {
  const account = accounts.get(key);
  if (!account || !caller.opens(account)) return credentialLapsed;
  const { kind, owner, disabled, roles } = account.principal;
  if (disabled) return new Lapsed('forbidden', `This ${kind} is disabled.`);
  if (owner !== caller.principal.owner)
    return new Lapsed(
      'forbidden',
      "This agent's owner changed while this request was under way. Send it again.",
    );
  if (ownerKeys(caller.principal).some((each) => accounts.get(each)?.principal.disabled !== false))
    return ownerDisabled;
  const lost = caller.principal.roles.find((role) => !roles.includes(role));
  return lost === undefined
    ? undefined
    : new Lapsed('forbidden', `You lost the role ${lost} while this request was under way.`);
}

/** Runs a command only if its caller still stands, in the same commit. */
export function asCaller<Result>(caller: Caller, command: Command<Result>): Command<Result | Lapsed> {
  const key = accountKey(caller.principal.tenant, caller.principal.id);
  return {
    ...command,
    accounts: [key, ...ownerKeys(caller.principal), ...(command.accounts ?? [])],
    run: (world) => lapseOf(caller, key, world) ?? command.run(world),
    isProvisional: (result) => !(result instanceof Lapsed) && (command.isProvisional?.(result) ?? false),
  };
}
