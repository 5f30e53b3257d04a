import {
  applyHistory,
  blockAsRejected,
  drawAgain,
  keepPrecedent,
  markKeys,
  rejectionOf,
  renewMarks,
  runsKey,
  settleHistory,
} from '@secondkey/authority';
import type { Action, Evaluation, Tests } from '@secondkey/protocol';
import type { ActionState } from '../core/state.rules.ts';
import type { Command, World } from '../core/world.rules.ts';
import { markedByOf } from './marks.rules.ts';

/** The rows that settling an evaluation reads. */
export function historyKeys({
  history,
  repeats,
  marking,
}: Tests & Pick<Evaluation, 'repeats'>): Partial<Command<never>> {
  const keysOf = (kind: string) =>
    history.flatMap(({ test }) => (test.kind === kind && 'key' in test ? test.key : []));
  return {
    allowances: keysOf('over').flatMap((key) => [key, runsKey(key)]),
    seen: keysOf('firstSeen'),
    marks: marking ? markKeys(marking.scope) : [],
    rejections: repeats ? [repeats.key] : [],
  };
}

/** Settles the history rules, and gives the evaluation that results. After an attempt it is too late to settle any. */
export function withHistory(world: World, state: ActionState, evaluation: Evaluation, called = false) {
  const history = called ? state.history : settleHistory(world, evaluation.history, world.now, state.history);
  const tripped = history.tripped.length > 0 ? history.tripped : undefined;
  if (evaluation.marking) renewMarks(world, evaluation.marking.scope, world.now);
  const markedBy = markedByOf(world, evaluation, history.tripped);
  return { history, tripped, markedBy, evaluation: applyHistory(evaluation, history.tripped) };
}

/** Blocks an agent's call that a person has just rejected. A reviewer's own edit or rollback is not one. */
export function unlessRejected(world: World, { action }: ActionState, evaluation: Evaluation): Evaluation {
  const rejection = rejectionOf(world, evaluation, world.now);
  if (!rejection || action.edit || action.undoes) return evaluation;
  return blockAsRejected(evaluation, rejection.comment);
}

/** A late receipt outweighs a person's word that a call took no effect. */
export const tookEffect = ({ status, receipt }: Action) =>
  status === 'executed' || receipt?.outcome === 'executed';

/** What a revision of an action that has ended leaves for later calls. */
export function leaveForLaterCalls(
  world: World,
  before: Action,
  { action, history, marks: firstSeen, repeats }: ActionState,
): void {
  if (before.final && tookEffect(before) === tookEffect(action)) return;
  const comment = action.votes.at(-1)?.comment ?? null;
  const ending = { status: action.status, tookEffect: tookEffect(action), comment };
  keepPrecedent(world, { firstSeen, repeats, shares: history.shares }, ending, world.now);
  if (before.final) drawAgain(world, history.shares);
}
