import {
  type Action,
  type Emergency,
  type Principal,
  rolesAt,
  type ShownEmergency,
} from '@secondkey/protocol';
import { canSee } from '../core/audience.rules.ts';
import { accountKey, type ActionState } from '../core/state.rules.ts';
import type { Reads } from '../reads.ts';
import { isOwed, mayReview, reviewedBy } from './emergency.rules.ts';

/** Those of the emergencies whose actions this person can see, each with its call and its comments. */
export async function show(
  reads: Reads,
  person: Principal,
  emergencies: Emergency[],
): Promise<ShownEmergency[]> {
  if (emergencies.length === 0) return [];
  const account = await reads.account(accountKey(person.tenant, person.id));
  // Cover may have ended since the account was last written.
  const principal = { ...person, roles: rolesAt(person, Date.now()) };
  const shown = emergencies.map(async (emergency) => {
    const state = await reads.action(emergency.action);
    if (!account || !state || !canSee(person, state.action)) return [];
    const { agent, tool, summary, status, votes } = state.action;
    const commentOf = (id: string, time: string) =>
      state.emergencyReviews?.find(({ by, at }) => by === id && at === time)?.comment ?? null;
    return {
      ...emergency,
      call: { agent, tool, summary, status },
      reason: votes.findLast((vote) => vote.by === emergency.by && vote.emergency)?.comment ?? null,
      reviews: emergency.reviews.map((review) => ({ ...review, comment: commentOf(review.id, review.at) })),
      mayReview: mayReview({ ...account, principal }, state, emergency, Date.now()),
    };
  });
  return (await Promise.all(shown)).flat();
}

/** The reviews that this person can give, the soonest due first. */
export async function owedBy(reads: Reads, person: Principal): Promise<ShownEmergency[]> {
  const all = await reads.emergencies(person.tenant);
  const seated = all.filter((each) => isOwed(each) && reviewedBy(person, each, Date.now()));
  const owed = (await show(reads, person, seated)).filter((each) => each.mayReview);
  return owed.sort((a, b) => a.dueAt.localeCompare(b.dueAt));
}

export const withEmergencyReviews = (caller: Principal, { action, emergencyReviews }: ActionState): Action =>
  emergencyReviews && caller.kind === 'person' ? { ...action, emergencyReviews } : action;
