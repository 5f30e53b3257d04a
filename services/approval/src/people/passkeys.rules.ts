import { type Assertion, mayEnrol, type Passkey, type Principal, toTime } from '@secondkey/protocol';
import { manage, noSuchPrincipal, store } from './principals.rules.ts';
import { Refused } from '../core/refusal.rules.ts';
import { accountKey } from '../core/state.rules.ts';
import type { Command } from '../core/world.rules.ts';

const passkeysMax = 16;
const permitMs = 24 * 3_600_000;

export const permitBy = ({ id }: Principal, now: number) => ({ by: id, until: toTime(now + permitMs) });

export const withPasskey = ({ passkeys }: Principal, added: Passkey) => ({
  passkeys: [...passkeys, added],
  passkeyPermit: null,
  hasEnrolled: true,
});

/** `person` is the revision for which the passkey was created. */
export function enrol(
  person: Principal,
  passkey: Passkey,
  endorsement?: Assertion,
): Command<Principal | Refused> {
  const key = accountKey(person.tenant, person.id);
  return {
    accounts: [key],
    run(world) {
      const account = world.accounts.get(key);
      if (account?.principal.revision !== person.revision) {
        return new Refused('passkey_invalid', 'Your account changed meanwhile. Add the passkey again.');
      }
      const { principal } = account;
      if (principal.passkeys.some(({ id }) => id === passkey.id))
        return new Refused('already_exists', 'You have this passkey already.');
      if (principal.passkeys.length >= passkeysMax)
        return new Refused('invalid_request', `A person can have ${passkeysMax} passkeys.`);
      if (!mayEnrol(principal, passkey, endorsement, world.now)) {
        const advice = 'Confirm it with a passkey that you have, or ask an admin for a permit.';
        return new Refused('passkey_required', `This is not your first passkey. ${advice}`);
      }
      return store(world, account, withPasskey(principal, passkey), { by: person.id, endorsement });
    },
  };
}

/** Lets a person who has lost their passkeys add one more. */
export function permitPasskey(admin: Principal, tenant: string, id: string) {
  return changeAsOtherAdmin(admin, tenant, id, (_person, now) => ({
    passkeyPermit: permitBy(admin, now),
  }));
}

export function removePasskey(admin: Principal, tenant: string, id: string, passkey: string) {
  return changeAsOtherAdmin(admin, tenant, id, ({ passkeys }) => ({
    passkeys: passkeys.filter((each) => each.id !== passkey),
  }));
}

/** Whoever has taken over an admin's session must not be able to get round that admin's own passkey. */
function changeAsOtherAdmin(
  admin: Principal,
  tenant: string,
  id: string,
  change: (person: Principal, now: number) => Partial<Principal>,
): Command<Principal | Refused> {
  return manage(admin, tenant, id, (world, account) => {
    if (accountKey(tenant, id) === accountKey(admin.tenant, admin.id))
      return new Refused('forbidden', 'Ask another admin to do this for you.');
    if (account.principal.kind !== 'person') return noSuchPrincipal;
    return store(world, account, change(account.principal, world.now), { by: admin.id });
  });
}
