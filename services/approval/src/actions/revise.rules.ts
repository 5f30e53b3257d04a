import { isDeepStrictEqual } from 'node:util';
import { escalatedRoles } from '@secondkey/authority';
import {
  type Action,
  isFinal,
  type Principal,
  type Status,
  type StepClaims,
  toTime,
} from '@secondkey/protocol';
import { canSee } from '../core/audience.rules.ts';
import { type ActionState, backlogKey, isInBacklog } from '../core/state.rules.ts';
import type { Unsigned, World } from '../core/world.rules.ts';
import { escalatesAt, waitedMs } from '../reviews/escalation.rules.ts';
import { storable } from './content.rules.ts';
import { leaveForLaterCalls, tookEffect } from './history.rules.ts';
import { shownMarks, trackMarks } from './marks.rules.ts';
import { messageFor } from './message.rules.ts';

export interface Revision {
  action?: Partial<Action>;
  state?: Partial<ActionState>;
  /** The authority that this step acts on, for its statement. */
  claims?: Partial<StepClaims>;
  attributes?: Unsigned['attributes'];
}

const holdsResource = (status: Status) => status === 'executing' || status === 'unknown';

/** The one way an action changes: a step, and whatever follows from its status. A command's steps share a revision. */
export function revise(world: World, before: ActionState, revision: Revision): ActionState {
  const at = toTime(world.now);
  const begun = world.unsigned.get(before.action.id);
  const earlier = begun ? [...begun.earlier, begun.last] : [];
  const position = begun?.state.changed ?? ++world.position;
  const changed = {
    ...before.action,
    ...revision.action,
    revision: begun?.last.revision ?? before.action.revision + 1,
    updatedAt: at,
  };
  const shown = shownMarks({ ...before, ...revision.state }, tookEffect(changed));
  // Here, so that a late receipt or a comment cannot bring content back.
  const action = storable({ ...changed, ...shown });
  const { id, agent, status, code, payloadHash, supersedes, timeline } = action;
  action.final = isFinal(status);
  if (action.final || status === 'unknown') action.expiresAt = null;
  if (timeline.at(-1)?.status !== status) action.timeline = [...timeline, { status, at }];
  if (status === 'executed' && before.wantsSpotCheck)
    action.spotCheck ??= { status: 'open', by: null, comment: null };
  action.message = messageFor(action, before.heldUpBy);

  const claims: StepClaims = {
    revision: action.revision,
    status,
    code,
    agent,
    payloadHash,
    position,
    ...revision.claims,
  };
  // A fresh verdict is also the recheck.
  if (earlier.some(({ evaluation }) => evaluation === claims.evaluation)) delete claims.evaluation;
  // Earlier revisions have the content.
  if (action.withheld && !before.action.withheld) claims.erased = { by: null, withheld: true };
  if (shown) claims.marks = shown.marks ?? [];
  if (supersedes) claims.supersedes = supersedes;
  if (action.undoes) claims.undoes = action.undoes;

  const after: ActionState = { ...before, ...revision.state, action, changed: position };
  if (after.claim && after.resource) trackResource(world, after.resource, action);
  trackMarks(world, before, after, tookEffect(action));
  if (action.final) leaveForLaterCalls(world, before.action, after);
  trackBacklog(world, before.action, action);
  world.actions.set(id, after);
  const attributes = begun?.attributes ?? revision.attributes;
  world.unsigned.set(id, { earlier, last: claims, state: after, attributes });
  return after;
}

/** Remembers something about an action that is no part of its snapshot, and so makes no revision. */
export function note(
  world: World,
  state: ActionState,
  changes: Partial<
    Pick<ActionState, 'emergencyReviews' | 'heldUpBy' | 'history' | 'isDelivered' | 'standsUnder'>
  >,
): void {
  const kept = { ...state, ...changes };
  if (isDeepStrictEqual(kept, state)) return;
  world.actions.set(state.action.id, kept);
  world.position++;
}

export function trackResource(world: World, key: string, { id, status }: Action): void {
  const { holder = null, freed = 0 } = world.resources.get(key) ?? {};
  if (holdsResource(status)) world.resources.set(key, { key, holder: id, freed });
  // A late receipt finds another holder, who keeps it.
  else world.resources.set(key, { key, holder: holder === id ? null : holder, freed: world.position });
}

/** An action as it stands now. Every rule reads through here, so no deadline depends on the sweeper. */
export function current(world: World, id: string): ActionState | undefined {
  const state = world.actions.get(id);
  if (!state?.action.expiresAt) return state;
  if (Date.parse(state.action.expiresAt) > world.now) {
    if (escalatesAt(state) > world.now) return state;
    const escalatedMs = waitedMs(state.action, world.now) ?? 0;
    return revise(world, state, {
      action: { escalatedTo: escalatedRoles(state.action.asks, escalatedMs) },
      state: { escalatedMs },
    });
  }
  return revise(world, state, {
    action:
      state.action.status === 'executing'
        ? { status: 'unknown', code: 'no_receipt' }
        : { status: 'expired', code: 'expired' },
  });
}

export function currentFor(world: World, caller: Principal, id: string): ActionState | undefined {
  const state = current(world, id);
  return state && canSee(caller, state.action) ? state : undefined;
}

export function trackBacklog(world: World, before: Action, after: Action): void {
  const change = Number(isInBacklog(after)) - Number(isInBacklog(before));
  if (change === 0) return;
  const key = backlogKey(after);
  const count = (world.backlogs.get(key) ?? 0) + change;
  if (count > 0) world.backlogs.set(key, count);
  else world.backlogs.delete(key);
}
