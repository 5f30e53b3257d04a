// After a restore. The commands that adopt what the log says sign nothing, and must all run before any that does.
import {
  countRun,
  leaveMarks,
  markKeys,
  renewMarks,
  scopeOf,
  settleHistory,
  unsettled,
} from '@secondkey/authority';
import {
  type Action,
  type ActionClaims,
  type Emergency,
  type Halt,
  isFinal,
  type Marking,
  type Principal,
  type Statement,
  stepsOf,
} from '@secondkey/protocol';
import type { Carried } from '../actions/carried.rules.ts';
import { withoutContent } from '../actions/content.rules.ts';
import { historyKeys, leaveForLaterCalls, tookEffect } from '../actions/history.rules.ts';
import { ownMarking, trackMarks } from '../actions/marks.rules.ts';
import { messageFor } from '../actions/message.rules.ts';
import { blankState } from '../actions/propose.rules.ts';
import { revise, trackBacklog, trackResource } from '../actions/revise.rules.ts';
import { accountKey, type ActionState, backlogKey } from '../core/state.rules.ts';
import type { Command } from '../core/world.rules.ts';
import { keepEmergency, noteReview } from '../emergencies/emergency.rules.ts';
import { forgetCall } from '../evidence/erase.rules.ts';
import { placeHalt } from '../halts/halts.rules.ts';
import { blankAccount, loginKey } from '../people/principals.rules.ts';
import { twoAdmins } from '../people/two-admins.rules.ts';

/** Who a restore's halts are by. */
const by = 'recovery';

type LoggedRevision = Statement<ActionClaims> & { jws: string };

interface LoggedAction {
  last: LoggedRevision;
  /** In order, with the last. */
  revisions: LoggedRevision[];
  /** Both are gone if the action was erased. */
  snapshot: Action | undefined;
  verdict: Carried | undefined;
}

/** The marks that the log says an action left. An erased one names no run, so its marks count in each of its agent's. */
function loggedMarking({ last, revisions, snapshot, verdict }: LoggedAction): Marking | undefined {
  const names = revisions.findLast(({ claims }) => claims.marks)?.claims.marks;
  if (!names) return verdict && ownMarking(verdict);
  const scope = scopeOf(snapshot ?? { tenant: last.tenant ?? '', agent: last.claims.agent, context: {} });
  return { scope, leaves: names.map((name) => ({ name, hashes: snapshot?.markHashes ?? [] })) };
}

/** Takes the log's word for an action of which it has a later revision. */
export function adoptAction(logged: LoggedAction): Command<void> {
  const { last, revisions, snapshot, verdict } = logged;
  const marking = loggedMarking(logged);
  const { subject: id, tenant, time } = last;
  const claims = revisions.flatMap((revision) => stepsOf(revision.claims));
  // A grant is always the last step of its revision.
  const grants = revisions.filter((revision) => revision.claims.grant);
  const granted = grants.at(-1);
  const grant = granted?.claims.grant;
  return {
    ...(verdict && historyKeys(verdict)),
    actions: [id],
    marks: [marking, verdict?.marking].flatMap((each) => (each ? markKeys(each.scope) : [])),
    backlogs: [backlogKey({ tenant: tenant ?? '', agent: last.claims.agent })],
    resources: verdict?.resource ? [verdict.resource] : [],
    run(world) {
      const { revision, status, code, agent, payloadHash, position = 0 } = last.claims;
      const nameless = { id, tenant: tenant ?? '', agent, tool: 'erased', args: {}, context: {} };
      const before = world.actions.get(id) ?? {
        ...blankState(world, nameless),
        created: claims[0]?.position ?? 0,
      };
      const ended = {
        revision,
        status,
        code,
        payloadHash,
        final: isFinal(status),
        expiresAt: null,
        erasedAt: time,
      };
      const action = snapshot ?? withoutContent({ ...before.action, ...ended, updatedAt: time });
      world.position = Math.max(world.position + 1, position);

      const after: ActionState = {
        ...before,
        ...(verdict && {
          barred: verdict.barred,
          run: verdict.run,
          resource: before.claim ? before.resource : verdict.resource,
          marks: verdict.marks,
          repeats: verdict.repeats,
          eraseAfterMs: verdict.eraseAfterMs,
          wantsSpotCheck: verdict.spotCheck,
          history: settleHistory(world, verdict.history, world.now, before.history),
        }),
        action: snapshot ?? { ...action, message: messageFor(action) },
        changed: world.position,
        marking,
        seal: claims.find(({ seal }) => seal)?.seal ?? null,
        claim: grant
          ? { nonceHash: grant.claim, round: grant.round, since: Date.parse(grants[0]?.time ?? time) }
          : null,
        grant: granted?.jws ?? '',
        receipts: claims.flatMap(({ receipt }) => (receipt ? (receipt.id ?? receipt.outcome) : [])),
      };
      if (verdict && granted) {
        const asGranted = { ...after.history, tripped: granted.claims.tripped ?? [] };
        after.history = countRun(world, verdict.history, Date.parse(granted.time), asGranted);
      }
      if (after.claim && after.resource) trackResource(world, after.resource, action);
      if (verdict?.marking) renewMarks(world, verdict.marking.scope, Date.parse(time));
      trackMarks(world, before, after, tookEffect(action));
      if (action.final) leaveForLaterCalls(world, before.action, after);
      trackBacklog(world, before.action, action);
      // Whatever values it had left by the time of the backup are under the run that was known then.
      const erased = !snapshot && forgetCall(world, { ...after, marking: before.marking });
      world.actions.set(id, { ...after, ...erased });
    },
  };
}

/** The log holds no tokens and does not say when one was replaced, so a principal that has changed loses its own. */
export function adoptPrincipal(
  principal: Principal,
  known: Principal | undefined,
  at: number,
  tokenHash?: string,
): Command<void> {
  const key = accountKey(principal.tenant, principal.id);
  return {
    accounts: [key],
    logins: known?.login ? [loginKey(known.login)] : [],
    run(world) {
      const account = world.accounts.get(key) ?? blankAccount(principal, '');
      if (account.principal.login) {
        const login = loginKey(account.principal.login);
        if ((world.logins.get(login) ?? key) === key) world.logins.delete(login);
      }
      if (principal.login) world.logins.set(loginKey(principal.login), key);
      const credentials = { tokenHash: tokenHash ?? world.random(), epoch: account.epoch + 1, rolesAt: at };
      world.accounts.set(key, { ...account, ...credentials, principal });
      world.position++;
    },
  };
}

export function adoptHalt({ lifted, ...halt }: Halt & { lifted: boolean }): Command<void> {
  return {
    run(world) {
      if (lifted) world.halts.delete(halt.id);
      else world.halts.set(halt.id, halt);
      world.position++;
    },
  };
}

export function adoptEmergency(emergency: Emergency): Command<void> {
  const key = accountKey(emergency.tenant, emergency.by);
  return {
    emergencies: [key],
    run(world) {
      const known = world.emergencies.get(key)?.find(({ action }) => action === emergency.action);
      if (emergency.revision <= (known?.revision ?? 0)) return;
      keepEmergency(world, emergency);
      world.position++;
    },
  };
}

/** Run it once the action has been adopted. */
export function adoptEmergencyReview({ action, reviews }: Emergency, comment: string | null): Command<void> {
  return {
    actions: [action],
    run(world) {
      const [state, review] = [world.actions.get(action), reviews.at(-1)];
      if (!state || !review) return;
      const { id: by, at, flagged } = review;
      noteReview(world, state, { by, at, flagged, comment: state.action.erasedAt ? null : comment });
    },
  };
}

export function adoptSetting(setting: { twoAdmins: boolean; position: number }): Command<void> {
  return {
    run(world) {
      world.settings.set(twoAdmins, setting.twoAdmins);
      world.position = Math.max(world.position + 1, setting.position);
    },
  };
}

/** No evidence is sure to be complete, so an action that it leaves open may have gone further, and goes no further. */
export function endOpen(id: string): Command<Action | undefined> {
  return {
    actions: [id],
    run(world) {
      const state = world.actions.get(id);
      if (!state || state.action.final || state.action.status === 'unknown') return undefined;
      if (state.claim)
        return revise(world, state, { action: { status: 'unknown', code: 'restored' } }).action;
      // It leaves its marks and keeps what it has drawn on a limit, as it may have run.
      if (state.marking) leaveMarks(world, state.marking, state.action, world.now);
      const ending = { status: 'cancelled', code: 'restored' } as const;
      return revise(world, state, { action: ending, state: { history: unsettled } }).action;
    },
  };
}

export function haltRestored(tenant: string): Command<Halt> {
  return {
    run(world) {
      const standing = world.halts.values().find((halt) => halt.tenant === tenant && halt.by === by);
      return standing ?? placeHalt(world, tenant, by, { reason: 'The database was restored.' });
    },
  };
}
