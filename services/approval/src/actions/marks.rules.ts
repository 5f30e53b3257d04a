// What an action's revisions do to the marks of its run.
import { confirmMarks, hashesOf, leaveMarks, leftFor, withResult } from '@secondkey/authority';
import type { Action, Evaluation, Mark, MarkedBy, Marking } from '@secondkey/protocol';
import type { ActionState } from '../core/state.rules.ts';
import type { World } from '../core/world.rules.ts';

/** The earlier calls whose marks have tripped one of these rules. */
export function markedByOf(world: World, { history }: Evaluation, tripped: readonly string[]) {
  const left = history.flatMap(({ ref, test }) =>
    test.kind === 'marks' && tripped.includes(ref) ? leftFor(world, test, world.now) : [],
  );
  const distinct: MarkedBy[] = [
    ...new Map(left.map((each) => [`${each.mark} ${each.action}`, each])).values(),
  ];
  return distinct.length > 0 ? distinct : undefined;
}

/** An action keeps its marking only if it leaves marks, since the run's rows are then loaded with it. */
export const ownMarking = ({ marking }: Pick<Evaluation, 'marking'>) =>
  marking?.leaves.length ? marking : undefined;

const inDoubt = ({ name }: Mark): Mark => ({ name, hashes: [] });

/**
 * Where policy has changed since the verdict, the marks of both count for `after`, and today's for `without`.
 * The first grant fixes which marks await the result, so one that a later round adds stays in doubt.
 */
export function markingAtGrant(state: ActionState, recheck: Evaluation): Marking | undefined {
  const { marking: first, claim } = state;
  const now = ownMarking(recheck);
  if (!first) return now;
  const isLate = ({ name, awaitsResult }: Mark) => claim && awaitsResult && !awaitedBy(state).includes(name);
  const leaves = now?.leaves.map((mark) => (isLate(mark) ? inDoubt(mark) : mark)) ?? [];
  const dropped = first.leaves.filter(({ name }) => !leaves.some((mark) => mark.name === name));
  return { ...first, leaves: [...leaves, ...dropped.map(inDoubt)] };
}

/** The marks that policy has yet to work out from the call's result. */
export const awaitedBy = ({ marking }: ActionState) =>
  marking?.leaves.flatMap(({ name, awaitsResult }) => (awaitsResult ? name : [])) ?? [];

export const markingWith = ({ marking }: ActionState, found: readonly Mark[] | undefined) =>
  marking && withResult(marking, found);

/** What an action says of its marks: their names from its grant on, and their hashes once it has taken effect. */
export function shownMarks(
  { marking, claim }: ActionState,
  hasExecuted: boolean,
): Pick<Action, 'marks' | 'markHashes'> | undefined {
  if (!marking || !claim) return undefined;
  const names = [...new Set(marking.leaves.map(({ name }) => name))];
  const hashes = hasExecuted && marking.scope.run ? hashesOf(marking.leaves) : [];
  return { marks: names.length > 0 ? names : undefined, markHashes: hashes.length > 0 ? hashes : undefined };
}

/** Brings the run's marks up to a revision. */
export function trackMarks(
  world: World,
  before: ActionState,
  { action, marking, claim }: ActionState,
  hasExecuted: boolean,
): void {
  if (!marking || !claim) return;
  if (claim !== before.claim) leaveMarks(world, marking, action, world.now);
  if (hasExecuted && (action.status !== before.action.status || action.receipt !== before.action.receipt))
    confirmMarks(world, marking, action.id, world.now);
}
