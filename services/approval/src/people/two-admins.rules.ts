// Under SECONDKEY_TWO_ADMINS, what a request would take away is taken at once, and what it would add is an action.
import { isDeepStrictEqual } from 'node:util';
import { gainsOf, isSeconded, lossesOf } from '@secondkey/authority';
import { type Action, Change, changeTool, kinds, type Principal } from '@secondkey/protocol';
import { record } from '../actions/outcome.rules.ts';
import { open } from '../actions/propose.rules.ts';
import { Refused } from '../core/refusal.rules.ts';
import { type Account, accountKey, type ActionState, backlogKey, ownerKeys } from '../core/state.rules.ts';
import { type Command, emit, rowsOf, type World } from '../core/world.rules.ts';
import { permitBy, withPasskey } from './passkeys.rules.ts';
import {
  blankAccount,
  coverWithout,
  loginKey,
  mayManage,
  noSuchPrincipal,
  notAnAdmin,
  store,
  unlinked,
} from './principals.rules.ts';

export const linkMs = 3_600_000;
const waitingMax = 200;

/** It is kept in the database, so that replicas agree while they are being restarted with another value. */
export const twoAdmins = 'twoAdmins';

/** Gives whether that is a change. */
export function setTwoAdmins(isOn: boolean): Command<boolean> {
  return {
    settings: [twoAdmins],
    run(world) {
      if ((world.settings.get(twoAdmins) ?? false) === isOn) return false;
      world.settings.set(twoAdmins, isOn);
      const claims = { twoAdmins: isOn, position: world.position + 1 };
      emit(world, kinds.setting, { subject: 'settings', tenant: null, data: {}, claims });
      return true;
    },
  };
}

/** The secret that a request would hand to its caller. */
export type Handed = Pick<Change, 'tokenHash' | 'linkHash'>;

/** Runs a command that changes one principal, or opens the action `id` for whatever of it needs a second admin. */
export function withSecondAdmin(
  caller: Principal,
  id: string,
  command: Command<Principal | Refused>,
  handed: Handed = {},
): Command<Principal | ActionState | Refused> {
  const backlog = backlogKey({ tenant: caller.tenant, agent: caller.id });
  return {
    ...command,
    actions: [id],
    backlogs: [backlog],
    settings: [twoAdmins],
    run(world) {
      // A commit whose reply was lost runs its commands again.
      const opened = world.actions.get(id);
      if (opened) return opened;
      function runWhole(): Principal | Refused {
        const changed = command.run(world);
        if (!(changed instanceof Refused) && Object.keys(handed).length > 0)
          noteHolder(world, changed, caller);
        return changed;
      }
      if (!world.settings.get(twoAdmins)) return runWhole();
      const trial = { ...world, accounts: world.accounts.copy(), logins: world.logins.copy(), records: [] };
      const wanted = command.run(trial);
      if (wanted instanceof Refused) return wanted;

      const account = world.accounts.get(keyOf(wanted));
      const gains = gainsOf(account?.principal, wanted, world.now);
      const secret = keyOf(wanted) === keyOf(caller) || !(account ?? gains.add) ? {} : handed;
      const waits = Object.keys({ ...gains, ...secret }).length > 0;
      if (waits && (world.backlogs.get(backlog) ?? 0) >= waitingMax)
        return new Refused(
          'too_many_pending',
          `${waitingMax} changes of yours are waiting for another admin.`,
        );

      if (waits && account) takeAway(world, caller, account, wanted, secret);
      const changed = waits ? undefined : runWhole();
      const { login } = account?.principal ?? {};
      if (login && !isDeepStrictEqual(login, wanted.login)) world.logins.set(loginKey(login), unlinked);
      if (changed) return changed;

      const barred = gains.passkey && account?.holders && { notBy: account.holders };
      const args: Change = { tenant: wanted.tenant, id: wanted.id, ...gains, ...secret, ...barred };
      const context = { onBehalfOf: caller.id };
      return open(world, { id, tenant: caller.tenant, agent: caller.id, tool: changeTool, args, context });
    },
  };
}

const keyOf = ({ tenant, id }: Principal) => accountKey(tenant, id);

/** An admin who has held someone's token or link could have added their first passkey, and so may not approve it. */
function noteHolder(world: World, person: Principal, admin: Principal): void {
  const account = world.accounts.get(keyOf(person));
  if (!account || admin.tenant !== person.tenant || admin.id === person.id) return;
  world.accounts.set(keyOf(person), {
    ...account,
    holders: [...new Set([...(account.holders ?? []), admin.id])],
  });
}

function takeAway(
  world: World,
  admin: Principal,
  account: Account,
  wanted: Principal,
  { tokenHash }: Handed,
): void {
  const losses = lossesOf(account.principal, wanted);
  if (!losses && !tokenHash) return;
  const endsSessions = tokenHash !== undefined || losses?.disabled || losses?.login === null;
  const credentials = {
    // Nobody holds a token with this hash.
    ...(tokenHash && { tokenHash: world.random() }),
    ...(endsSessions && { epoch: account.epoch + 1 }),
    ...(losses?.roles && { rolesAt: world.now }),
  };
  store(world, { ...account, ...credentials }, losses ?? {}, { by: admin.id });
}

/** Adds to a step of the action's claim: once that is granted, the change is made and reported in the same commit. */
export function thenChange<Result>(action: Action, step: Command<Result>): Command<Result> {
  const change = Change.parse(action.args);
  const rows = {
    accounts: [
      accountKey(change.tenant, change.id),
      accountKey(action.tenant, action.agent),
      ...ownerKeys(change),
    ],
    logins: change.login ? [loginKey(change.login)] : [],
  };
  return {
    ...step,
    ...rowsOf(step, { ...step, ...rows }),
    run(world) {
      const answer = step.run(world);
      const state = world.actions.get(action.id);
      if (state?.action.status !== 'executing') return answer;
      const made = isSeconded(action.agent, state.voters) ? makeChange(world, action, change) : notAnAdmin;
      const sent = { truncated: false, attempts: [] };
      if (made instanceof Refused) {
        const result = { code: made.code, detail: made.message };
        record(world, state, null, { ...sent, outcome: 'failed', code: 'tool_refused', result });
      } else {
        const changed = { tenant: made.tenant, id: made.id, revision: made.revision };
        record(world, state, null, { ...sent, outcome: 'executed', code: null, result: made }, { changed });
      }
      return answer;
    },
  };
}

/** Anybody may ask for what `addOwnedAgent` makes. */
function mayAsk(asker: Principal, { tenant, id: _id, tokenHash: _token, ...gains }: Change): boolean {
  const isOwnAgent = tenant === asker.tenant && isDeepStrictEqual(gains, { add: 'agent', owner: asker.id });
  return isOwnAgent || mayManage(asker, tenant);
}

function makeChange(world: World, action: Action, change: Change): Principal | Refused {
  const { add, roles = [], keys = [], cover = {}, login, passkey, tokenHash, linkHash } = change;
  const asker = world.accounts.get(accountKey(action.tenant, action.agent))?.principal;
  const known = world.accounts.get(accountKey(change.tenant, change.id));
  if (!asker || !(passkey ? asker === known?.principal : mayAsk(asker, change))) return notAnAdmin;
  if (add && known) return new Refused('already_exists', `The principal ${change.id} already exists.`);
  const account = add ? blankAccount({ ...change, kind: add }, world.random()) : known;
  if (!account) return noSuchPrincipal;
  const before = account.principal;
  if (passkey && before.hasEnrolled)
    return new Refused(
      'passkey_required',
      'Another passkey has been added meanwhile, so this is not the first.',
    );

  // A role that has since been given for good does not get an end.
  const forGood = before.roles.filter((role) => !Object.hasOwn(before.cover ?? {}, role));
  const changes = {
    roles: [...new Set([...before.roles, ...roles, ...Object.keys(cover)])],
    cover: coverWithout({ ...before, cover: { ...before.cover, ...cover } }, [...forGood, ...roles]),
    keys: [...new Set([...before.keys, ...keys])],
    ...(change.enable && { disabled: false }),
    ...((change.owner ?? change.disown) && { owner: change.owner }),
    ...(login && { login }),
    ...(change.passkeyPermit && { passkeyPermit: permitBy(asker, world.now) }),
    ...(passkey && withPasskey(before, passkey)),
  };
  const credentials = {
    ...((tokenHash ?? login) && { epoch: account.epoch + 1 }),
    ...(tokenHash && { tokenHash }),
    ...(linkHash && { link: { hash: linkHash, until: world.now + linkMs } }),
    ...(roles.length > 0 && { rolesAt: world.now }),
  };
  const made = store(world, { ...account, ...credentials }, changes, { by: asker.id, approvedAs: action.id });
  if (!(made instanceof Refused) && (tokenHash ?? linkHash)) noteHolder(world, made, asker);
  return made;
}
