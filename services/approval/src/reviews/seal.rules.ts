import { fillSeats, satisfies } from '@secondkey/authority';
import { type Action, toTime, type Vote, type Voter } from '@secondkey/protocol';
import { type Revision, revise } from '../actions/revise.rules.ts';
import type { ActionState } from '../core/state.rules.ts';
import type { World } from '../core/world.rules.ts';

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
export function sealOrWait(world: World, state: ActionState, claims: Revision['claims']): ActionState {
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
  const seal = { toolHash, policyVersion, voters, expiresAt: toTime(world.now + run.withinMs) };
  return revise(world, state, {
    action: { status: 'approved', seats, expiresAt: seal.expiresAt },
    state: { seal },
    claims: { ...claims, seal },
  });
}
