import { isOverdue, skipsOf, withReview } from '@secondkey/authority';
import {
  type Emergency,
  type EmergencyEvent,
  type EmergencyReview,
  isFlagged,
  kinds,
  type Principal,
  toTime,
  type Voter,
} from '@secondkey/protocol';
import { noSuchAction, Refused } from '../core/refusal.rules.ts';
import { hasConflict } from '../reviews/review.rules.ts';
import { currentFor, note } from '../actions/revise.rules.ts';
import { type Account, type ActionState, accountKey } from '../core/state.rules.ts';
import { type Command, emit, type World } from '../core/world.rules.ts';

/** Of one person's emergencies, this many may await their review, and this many acknowledged ones are kept to show. */
const keptMax = 100;

export const isOwed = ({ status }: Emergency) => status !== 'reviewed';

/** Notes the review that an emergency vote leaves owing, and gives the vote with the seats that it skips. */
export function declare(
  world: World,
  state: ActionState,
  voter: Voter,
  comment: string | undefined,
): Voter | Refused {
  const { action, voters } = state;
  if (!comment?.trim())
    return new Refused('invalid_request', 'comment: an emergency approval needs a written reason');
  const own = world.emergencies.get(accountKey(action.tenant, voter.id)) ?? [];
  const owed = own.filter(isOwed);
  const late = owed.find((each) => isOverdue(each, world.now)) ?? owed[keptMax - 1];
  if (late)
    return new Refused(
      'review_overdue',
      `Your emergency approval of ${late.action} has to be reviewed first.`,
    );

  const skips = skipsOf(action.asks, voters, voter);
  if (skips.length === 0)
    return new Refused('not_an_emergency', 'This would skip no seat that you may stand for.');
  const times = action.asks.flatMap(({ rule, emergency }) =>
    emergency && skips.some((seat) => seat.rule === rule) ? emergency.reviewWithinMs : [],
  );
  // Someone whose vote has lapsed can declare again. That buys no time and wipes no review.
  const first = own.find((each) => each.action === action.id);
  const dueAt = first && isOwed(first) ? Date.parse(first.dueAt) : Infinity;
  let emergency: Emergency = {
    action: action.id,
    tenant: action.tenant,
    by: voter.id,
    ...(action.owner && { owner: action.owner }),
    at: first?.at ?? voter.at,
    dueAt: toTime(Math.min(dueAt, world.now + Math.min(...times))),
    revision: first?.revision ?? 0,
    status: 'open',
    seats: skips.map((skip) => ({ ...skip, filledBy: null })),
    // Also those whose approval has lapsed, who would still be reviewing their own call.
    voters: [...new Set(action.votes.map(({ by }) => by).filter((by) => by !== voter.id)), voter.id],
    reviews: [],
  };
  for (const review of first?.reviews ?? []) emergency = withReview(emergency, review) ?? emergency;
  reviseEmergency(world, emergency, 'declared');
  return { ...voter, skips };
}

/** The keys of those who have approved this action in an emergency. */
export const declarersOf = ({ action: { tenant, votes } }: ActionState) =>
  votes.flatMap(({ by, emergency }) => (emergency ? accountKey(tenant, by) : []));

export function reviewEmergency(
  { tenant, id: reviewer }: Principal,
  id: string,
  declarers: string[],
  { decision, comment }: { decision: 'acknowledge' | 'flag'; comment?: string },
): Command<Emergency[] | Refused> {
  const key = accountKey(tenant, reviewer);
  return {
    actions: [id],
    accounts: [key],
    emergencies: declarers,
    run(world) {
      const account = world.accounts.get(key);
      const state = account && currentFor(world, account.principal, id);
      if (!state) return noSuchAction;
      const person = account.principal;
      const all = () =>
        declarers.flatMap((each) => world.emergencies.get(each) ?? []).filter(({ action }) => action === id);
      const flagged = decision === 'flag';
      const reviewed = all().flatMap((each) => reviewedBy(person, each, world.now, flagged) ?? []);
      const own = all().flatMap(({ reviews }) => reviews.filter((review) => review.id === person.id));
      if (reviewed.length === 0 && own.length > 0)
        return own.some((review) => review.flagged === flagged)
          ? all()
          : new Refused(
              'not_pending',
              `You have already ${flagged ? 'acknowledged' : 'flagged'} it, and a review stands.`,
            );
      if (!all().some(isOwed)) return new Refused('not_pending', 'No review of an emergency is owed here.');
      if (isUnfit(account, state))
        return new Refused(
          'conflict_of_interest',
          'You cannot review a call that is on your behalf or that you edited.',
        );
      if (reviewed.length === 0)
        return new Refused(
          'not_a_reviewer',
          'Only someone who did not approve it, in a seat that was skipped, can review it.',
        );

      // Erasing an action leaves no words of it, and no later record may add any.
      const words = comment?.trim() && !state.action.erasedAt ? comment : null;
      for (const emergency of reviewed)
        reviseEmergency(world, emergency, flagged ? 'flagged' : 'acknowledged', words);
      noteReview(world, state, { by: person.id, at: toTime(world.now), flagged, comment: words });
      return all();
    },
  };
}

const isUnfit = (account: Account, state: ActionState) =>
  account.principal.kind !== 'person' || hasConflict(account.principal, account, state);

/** The emergency with this person's review, if that fills a seat. */
export function reviewedBy(
  { id, roles, revision: standing }: Principal,
  emergency: Emergency,
  now: number,
  flagged = false,
): Emergency | undefined {
  if (emergency.reviews.some((review) => review.id === id)) return undefined;
  return withReview(emergency, { id, roles, standing, at: toTime(now), flagged });
}

/** Whether `reviewEmergency` would take this person's review of it. */
export const mayReview = (account: Account, state: ActionState, emergency: Emergency, now: number) =>
  !isUnfit(account, state) && reviewedBy(account.principal, emergency, now) !== undefined;

/** Keeps a review with its action, once. */
export function noteReview(world: World, state: ActionState, review: EmergencyReview): void {
  const others = state.emergencyReviews?.filter(({ by, at }) => by !== review.by || at !== review.at) ?? [];
  const all = [...others, review].sort((a, b) => a.at.localeCompare(b.at));
  note(world, state, { emergencyReviews: all });
}

export const isFallingDue = ({ status, dueAt }: Emergency, now: number) =>
  status === 'open' && Date.parse(dueAt) <= now;

/** The sweeper's step, which raises the alert. */
export function markOverdue(key: string): Command<void> {
  return {
    emergencies: [key],
    run(world) {
      for (const emergency of world.emergencies.get(key) ?? [])
        if (isFallingDue(emergency, world.now))
          reviseEmergency(world, { ...emergency, status: 'overdue' }, 'overdue');
    },
  };
}

export function keepEmergency(world: World, emergency: Emergency): void {
  const key = accountKey(emergency.tenant, emergency.by);
  const others = world.emergencies.get(key)?.filter(({ action }) => action !== emergency.action) ?? [];
  const all = [...others, emergency];
  const acknowledged = all.filter((each) => !isOwed(each) && !isFlagged(each));
  const dropped = new Set(acknowledged.slice(0, -keptMax));
  world.emergencies.set(
    key,
    all.filter((each) => !dropped.has(each)),
  );
}

function reviseEmergency(
  world: World,
  changed: Emergency,
  event: EmergencyEvent,
  comment: string | null = null,
): void {
  const emergency = { ...changed, revision: changed.revision + 1 };
  keepEmergency(world, emergency);
  const { action: subject, tenant } = emergency;
  emit(world, kinds.emergency, { subject, tenant, data: { comment }, claims: { ...emergency, event } });
}
