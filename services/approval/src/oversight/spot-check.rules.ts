import { isOwner } from '@secondkey/authority';
import type { Principal } from '@secondkey/protocol';
import { noSuchAction, Refused } from '../core/refusal.rules.ts';
import { hasConflict, isReviewer } from '../reviews/review.rules.ts';
import { currentFor, revise } from '../actions/revise.rules.ts';
import { type Account, type ActionState, accountKey } from '../core/state.rules.ts';
import type { Command } from '../core/world.rules.ts';

const statusAfter = { acknowledge: 'acknowledged', flag: 'flagged' } as const;

export const mayCheck = (person: Principal, account: Account | undefined, state: ActionState) =>
  person.kind === 'person' &&
  (isOwner(person, state.action) ? isReviewer(person, state.action) : person.roles.length > 0) &&
  !hasConflict(person, account, state);

/** A look, afterwards, at a call that ran unreviewed. A flag can follow an acknowledgement, and stands. */
export function spotCheck(
  person: Principal,
  id: string,
  { decision, comment }: { decision: keyof typeof statusAfter; comment?: string },
): Command<ActionState | Refused> {
  return {
    actions: [id],
    accounts: [accountKey(person.tenant, person.id)],
    run(world) {
      const state = currentFor(world, person, id);
      if (!state) return noSuchAction;
      if (!mayCheck(person, world.accounts.get(accountKey(person.tenant, person.id)), state)) {
        return new Refused(
          'forbidden',
          'Only a person with a role can check a call, and not one made on their behalf or by their agent.',
        );
      }
      const [before, status] = [state.action.spotCheck?.status, statusAfter[decision]];
      if (before === status) return state;
      if (!before || before === 'flagged')
        return new Refused('not_pending', 'This action has no open spot check.');
      return revise(world, state, {
        action: { spotCheck: { status, by: person.id, comment: comment || null } },
        claims: { spotCheck: { status, by: person.id } },
      });
    },
  };
}
