// From a verdict and its votes to a seal.
import { fillSeats, satisfies } from '@secondkey/authority';
import {
  type Action,
  type Evaluation,
  hashFacts,
  keysOf,
  toTime,
  type Vote,
  type Voter,
} from '@secondkey/protocol';
import { withholding } from '../actions/content.rules.ts';
import { historyKeys, unlessRejected, withHistory } from '../actions/history.rules.ts';
import { ownMarking } from '../actions/marks.rules.ts';
import { current, type Revision, revise } from '../actions/revise.rules.ts';
import { type ActionState, accountKey } from '../core/state.rules.ts';
import type { Command, World } from '../core/world.rules.ts';
import { recall, useRemembered } from '../remembered/remembered.rules.ts';
import { isBarred, needsPasskey, unlessLapsed, whyStranded } from './review.rules.ts';

/** The first verdict stands. A repeat or a late one finds the action moved on, and changes nothing. */
export function takeVerdict(
  id: string,
  signed: Evaluation,
  statement: string,
  remembered?: Pick<Command<never>, 'memories' | 'accounts'>,
): Command<void> {
  return {
    actions: [id],
    ...remembered,
    ...historyKeys(signed),
    // Read now, in a round trip that is made anyway, so that the claim finds it in memory.
    resources: signed.resource ? [signed.resource] : [],
    run(world) {
      const state = current(world, id);
      if (state?.action.status !== 'proposed' || state.action.payloadHash !== signed.payloadHash) return;

      const { evaluation, history, tripped, markedBy } = withHistory(
        world,
        state,
        unlessRejected(world, state, signed),
      );
      const { verdict, run } = evaluation;
      const { barred, resource, marks, repeats, eraseAfterMs, spotCheck: wantsSpotCheck } = evaluation;
      const action = {
        ...state.action,
        ...shownOf(evaluation, state.action),
        runBy: run?.by ?? null,
        markedBy,
      };
      const judged = {
        ...state,
        action,
        barred,
        run,
        resource,
        marks,
        marking: ownMarking(evaluation),
        repeats,
        eraseAfterMs,
        wantsSpotCheck,
        history,
      };
      const claims = { evaluation: statement, tripped };
      if (verdict === 'block') {
        revise(world, judged, {
          action: { status: 'blocked', code: evaluation.code, ...withholding(evaluation) },
          claims,
        });
        return;
      }

      // Its agent may have been stopped while it waited for this verdict.
      const stranded = verdict === 'ask' && whyStranded(world, action);
      if (stranded) return void revise(world, judged, { action: { status: 'blocked', ...stranded }, claims });

      const deadline = Math.min(
        world.now + (evaluation.expiresInMs ?? 0),
        state.edited?.deadline ?? Infinity,
      );
      judged.action.expiresAt = toTime(deadline);
      // An editor's passkey has signed for the old payload, not for this one.
      const { editor: cast } = (evaluation.editorMayApprove && !needsPasskey(action) && state.edited) || {};
      const editor =
        cast && unlessLapsed(cast, world.accounts.get(accountKey(action.tenant, cast.id)), action, world.now);
      if (editor && !isBarred(editor, judged)) {
        if (!evaluation.moved) return void approve(world, judged, editor, null, claims);
        // The editor has not seen these facts, and may approve once they have.
        action.moved = evaluation.moved;
      }

      const recalled = recall(world, judged);
      const { voters, coveredBy } = useRemembered(world, judged, recalled) ?? {};
      const missing = action.rememberable?.filter(({ key }) => !recalled.some((kept) => kept.key === key));
      const shown = { ...action, coveredBy, rememberable: missing?.length ? missing : undefined };
      sealOrWait(
        world,
        { ...judged, action: shown, ...(voters && { voters, wantsSpotCheck: true }) },
        claims,
      );
    },
  };
}

function shownOf(evaluation: Evaluation, { edit, undoes, moved }: Action): Partial<Action> {
  const { verdict, reason, rules, facts, policyVersion, toolHash, summary, asks } = evaluation;
  const { irreversible, undoable, evaluatedAt, isRead, analysis, rememberable = [] } = evaluation;
  const offers = rememberable.filter(({ key }) =>
    asks.some(({ remember }) => keysOf(remember).includes(key)),
  );
  return {
    verdict,
    reason,
    rules,
    facts,
    // They may have moved on since the claim.
    moved: moved && (evaluation.moved ?? moved),
    seen: undefined,
    policyVersion,
    toolHash,
    summary,
    asks,
    irreversible,
    undoable,
    evaluatedAt,
    isRead,
    analysis,
    observed: evaluation.observed,
    mode: evaluation.mode,
    rememberable: offers.length > 0 && !edit && !undoes ? offers : undefined,
  };
}

export function votesWith(
  { votes, payloadHash }: Action,
  { id: by, roles, at, passkey, via, emergency }: Voter,
  decision: Vote['decision'],
  comment: string | null,
  more?: Pick<Vote, 'rememberedAs' | 'assertion'>,
): Vote[] {
  return [...votes, { by, decision, roles, payloadHash, comment, at, passkey, via, emergency, ...more }];
}

export function approve(
  world: World,
  state: ActionState,
  voter: Voter,
  comment: string | null,
  claims?: Revision['claims'],
): ActionState {
  const { action, voters } = state;
  const voted = {
    ...state,
    action: {
      ...action,
      votes: votesWith(action, voter, 'approve', comment, {
        rememberedAs: claims?.remembers?.map(({ id }) => id),
        assertion: claims?.assertion,
      }),
    },
    voters: [...voters.filter(({ id }) => id !== voter.id), voter],
  };
  return sealOrWait(world, voted, { ...claims, vote: { ...voter, decision: 'approve' } });
}

/** The only way to `approved`, and it leads there only from `proposed` and `pending`: one seal at most. */
function sealOrWait(world: World, state: ActionState, claims: Revision['claims']): ActionState {
  const { action, voters, barred, run } = state;
  const { id, verdict, asks, toolHash, policyVersion } = action;
  const seats = fillSeats(asks, voters, world.now);
  if (
    !verdict ||
    !toolHash ||
    !policyVersion ||
    !run ||
    !satisfies(id, { verdict, asks, barred }, voters, world.now)
  ) {
    return revise(world, state, { action: { status: 'pending', seats }, claims });
  }
  const factsHash = hashFacts(action, action.facts);
  const seal = { toolHash, policyVersion, factsHash, voters, expiresAt: toTime(world.now + run.withinMs) };
  return revise(world, state, {
    action: { status: 'approved', seats, expiresAt: seal.expiresAt },
    state: { seal },
    claims: { ...claims, seal },
  });
}
