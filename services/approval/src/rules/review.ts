import {
  type Action,
  type Evaluation,
  fillSeats,
  foldPerson,
  personTag,
  reviewerRoles,
  satisfies,
  toTime,
  type Voter,
} from '@secondkey/protocol';
import { historyKeys, unlessRejected, withHistory } from './history.ts';
import { current, type Revision, revise } from './revise.ts';
import { type ActionState, accountKey } from './state.ts';
import type { Command, World } from './world.ts';

/** The first verdict stands. A repeat or a late one finds the action moved on, and changes nothing. */
export function takeVerdict(id: string, signed: Evaluation, statement: string): Command<void> {
  return {
    ...historyKeys(signed),
    actions: [id],
    run(world) {
      const state = current(world, id);
      if (state?.action.status !== 'proposed' || state.action.payloadHash !== signed.payloadHash) return;

      const { evaluation, history, tripped } = withHistory(
        world,
        state,
        unlessRejected(world, state, signed),
      );
      const {
        verdict,
        reason,
        rules,
        facts,
        policyVersion,
        toolHash,
        summary,
        asks,
        irreversible,
        undoable,
      } = evaluation;
      const { barred, run, resource, marks, repeats, eraseAfterMs, spotCheck: wantsSpotCheck } = evaluation;
      const shown = {
        verdict,
        reason,
        rules,
        facts,
        policyVersion,
        toolHash,
        summary,
        asks,
        irreversible,
        undoable,
      };
      const action = { ...state.action, ...shown, runBy: run?.by ?? null };
      const judged = {
        ...state,
        action,
        barred,
        run,
        resource,
        marks,
        repeats,
        eraseAfterMs,
        wantsSpotCheck,
        history,
      };
      const claims = { evaluation: statement, tripped };
      if (verdict === 'block') {
        revise(world, judged, { action: { status: 'blocked', code: evaluation.code }, claims });
        return;
      }

      const deadline = Math.min(
        world.now + (evaluation.expiresInMs ?? 0),
        state.edited?.deadline ?? Infinity,
      );
      judged.action.expiresAt = toTime(deadline);
      // An editor's passkey has signed for the old payload, not for this one.
      const editor = evaluation.editorMayApprove && !needsPasskey(action) ? state.edited?.editor : undefined;
      if (editor && isReviewer(editor, action) && !isBarred(editor, judged))
        approve(world, judged, editor, null, claims);
      else sealOrWait(world, judged, claims);
    },
  };
}

export function isReviewer({ roles }: Pick<Voter, 'roles'>, { asks, escalatedTo }: Action): boolean {
  return [...reviewerRoles(asks), ...escalatedTo].some((role) => roles.includes(role));
}

export function needsPasskey({ asks }: Pick<Action, 'asks'>): boolean {
  return asks.some(({ stepUp }) => stepUp);
}

/** How and when an action's wait for people ended, once it has. */
export function reviewOf({ timeline }: Action) {
  const index = timeline.findIndex(({ status }) => status === 'pending');
  const [asked, ended] = [timeline[index], timeline[index + 1]];
  if (!asked || !ended) return undefined;
  return {
    ending: ended.status,
    at: Date.parse(ended.at),
    tookMs: Date.parse(ended.at) - Date.parse(asked.at),
  };
}

export function isBarred({ id }: Pick<Voter, 'id'>, { action, barred }: ActionState): boolean {
  return barred.includes(personTag(action.id, id));
}

/** An agent may name a person by their subject, email address or user name as well as by their id. */
export function isOnOwnBehalf(
  world: World,
  { id }: Pick<Voter, 'id'>,
  { action: { tenant, context } }: ActionState,
): boolean {
  const account = world.accounts.get(accountKey(tenant, id));
  const names = [account?.aliases ?? [], account?.principal.login?.subject ?? []].flat().map(foldPerson);
  return context.onBehalfOf !== undefined && names.includes(foldPerson(context.onBehalfOf));
}

export function approve(
  world: World,
  state: ActionState,
  voter: Voter,
  comment: string | null,
  claims?: Revision['claims'],
): ActionState {
  const { action, voters } = state;
  const { id: by, roles, at, passkey, via } = voter;
  const vote = {
    by,
    decision: 'approve' as const,
    roles,
    payloadHash: action.payloadHash,
    comment,
    at,
    passkey,
    via,
  };
  const voted = {
    ...state,
    action: { ...action, votes: [...action.votes, vote] },
    voters: [...voters, voter],
  };
  return sealOrWait(world, voted, { ...claims, vote: { ...voter, decision: 'approve' } });
}

/** The only way to `approved`, and it leads there only from `proposed` and `pending`: one seal at most. */
function sealOrWait(world: World, state: ActionState, claims: Revision['claims']): ActionState {
  const { action, voters, barred, run } = state;
  const { id, verdict, asks, toolHash, policyVersion } = action;
  const seats = fillSeats(asks, voters);
  if (!verdict || !toolHash || !policyVersion || !run || !satisfies(id, { verdict, asks, barred }, voters)) {
    return revise(world, state, { action: { status: 'pending', seats }, claims });
  }
  const seal = { toolHash, policyVersion, voters, expiresAt: toTime(world.now + run.withinMs) };
  return revise(world, state, {
    action: { status: 'approved', seats, expiresAt: seal.expiresAt },
    state: { seal },
    claims: { ...claims, seal },
  });
}
